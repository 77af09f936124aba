// The current rules as a list to edit, switch off and reorder. The JSON text is
// the document, and each control here makes one small edit to it.

import { current, update, watch } from "./docs.js";
import { button, byId, fill, h } from "./dom.js";
import { checkbox, drawField } from "./fields.js";
import { remove, set, swap } from "./jsonedit.js";
import { keep } from "./keep.js";
import { findRules, ruleForms } from "./ruleforms.js";
import { statusTag } from "./trace.js";

/** @typedef {import("./ruleforms.js").Rule} Rule */
/** @typedef {NonNullable<ReturnType<typeof findRules>>} Found */

const list = byId("rule-list", HTMLElement);

/**
 * The phase that each rule had before it was switched off, by its pattern.
 * RisuAI has no switch apart from the phase.
 * @type {Map<string, Rule>}
 */
const lastOn = new Map(keep("rules-off", () => [...lastOn]));
/** The row whose form is open, or -1. */
let opened = -1;
/** @type {RuleReport[]} */
let reports = [];
/** @type {(row: number) => void} */
let onOpen = () => {};

/** @param {string} text */
function commit(text) {
  update(current("rules"), { text }, list);
}

/**
 * Sets some keys of one rule.
 * @param {Found} found
 * @param {number} row
 * @param {Rule} values
 */
function setKeys({ path, rules }, row, values) {
  Object.assign(rules[row], values);
  const rulePath = path ? [...path, row] : [];
  commit(Object.entries(values).reduce((text, [key, value]) => set(text, [...rulePath, key], value), current("rules").text));
}

/**
 * Changes the list itself, then redraws it and puts the focus on a control.
 * @param {Found} found
 * @param {(text: string, path: string[]) => string} edit
 * @param {string} focus a selector
 */
function rearrange({ path }, edit, focus) {
  const { text } = current("rules");
  reports = [];
  commit(edit(path ? text : `[${text.trim()}]\n`, path ?? []));
  draw();
  /** @type {HTMLElement | null} */ (list.querySelector(`${focus}:enabled`) ?? list.querySelector(".add"))?.focus();
}

/**
 * @param {Found} found
 * @param {number} row
 * @param {-1 | 1} by
 */
function move(found, row, by) {
  const { orderKey } = found.form;
  const pair = [row, row + by];
  if (pair.includes(opened)) opened = 2 * row + by - opened;
  rearrange(found, (text, path) => {
    const swapped = swap(text, path, Math.min(...pair));
    if (!orderKey) return swapped;
    return pair.reduce((edited, at) => set(edited, [...path, at, orderKey], found.rules[at][orderKey] ?? at), swapped);
  }, `[data-row="${row + by}"] .${by < 0 ? "up" : "down"}`);
}

/**
 * @param {Found} found
 * @param {number} row
 */
function drawForm(found, row) {
  const rule = found.rules[row];
  const erase = () => {
    if (!confirm(`Delete the rule “${rule[found.form.fields[0].key] ?? ""}”?`)) return;
    opened = -1;
    rearrange(found, (text, path) => remove(text, path, row), ".add");
  };
  return h("div", { class: "form" },
    found.form.fields.map((field) => drawField(field, rule[field.key], (value) => {
      setKeys(found, row, { [field.key]: value });
      list.querySelector(`[data-row="${row}"] .rule-head`)?.replaceWith(drawHead(found, row));
    })),
    button("Delete rule", erase, { class: "quiet danger" }));
}

/**
 * @param {Found} found
 * @param {number} row
 */
function drawHead(found, row) {
  const { form, rules } = found;
  const rule = rules[row];
  const [name, pattern] = form.fields.slice(0, 2).map(({ key }) => String(rule[key] ?? "").slice(0, 400));
  const label = name || `Rule ${row + 1}`;
  const toggle = checkbox(form.isOn(rule), (on) => {
    if (!on) lastOn.set(pattern, { type: rule.type });
    setKeys(found, row, form.switched(on, lastOn.get(pattern)));
    if (row === opened) list.querySelector(".form")?.replaceWith(drawForm(found, row));
  }, { class: "switch", "aria-label": `${label} is on` });
  const title = button("", () => {
    opened = opened === row ? -1 : row;
    draw();
    /** @type {HTMLElement | null} */ (list.querySelector(`[data-row="${row}"] .rule-title`))?.focus();
    onOpen(row);
  }, { class: "rule-title", "aria-expanded": String(row === opened) });
  fill(title, h("span", {}, label), h("code", {}, pattern));
  return h("div", { class: "rule-head" }, toggle, title, drawStatus(row),
    button("↑", () => move(found, row, -1), { class: "icon up", "aria-label": `Move ${label} up`, disabled: row === 0 }),
    button("↓", () => move(found, row, 1), { class: "icon down", "aria-label": `Move ${label} down`, disabled: row === rules.length - 1 }));
}

/** @param {number} row */
function drawStatus(row) {
  const report = reports.find((rule) => rule.row === row);
  return h("span", { class: "rule-status" }, report && statusTag(report));
}

/** @param {Found} found */
function addRule(found) {
  opened = found.rules.length;
  rearrange(found, (text, path) => set(text, [...path, opened], found.form.fresh(found.rules)), ".form input");
}

function drawEmpty() {
  const starters = ruleForms.map((form) => button(form.app, () => {
    commit(form.empty);
    addRule(/** @type {Found} */ (findRules(form.empty)));
  }));
  return h("div", { class: "empty" }, h("p", {}, "Drop a card or a rules file here, paste JSON below, or start a rule for"), h("div", { class: "row" }, starters));
}

function draw() {
  const { text } = current("rules");
  if (!text.trim()) return fill(list, drawEmpty());
  /** @type {Found | undefined} */
  let found;
  try {
    found = findRules(text);
  } catch {
    return fill(list, h("p", { class: "empty" }, "The JSON below is not complete. Run it to see where it breaks."));
  }
  if (!found) return fill(list, h("p", { class: "empty" }, "The list shows rules files only. To edit a card's rules here, open the card."));
  fill(list,
    h("ol", {}, found.rules.map((_, row) => h("li", { "data-row": row }, drawHead(found, row), row === opened && drawForm(found, row)))),
    button(`+ Add a ${found.form.app} rule`, () => addRule(found), { class: "quiet add", "data-testid": "rule-add" }));
}

/**
 * Shows what each rule did in the last run.
 * @param {RuleReport[]} rules
 */
export function showStatuses(rules) {
  reports = rules;
  list.querySelectorAll(".rule-status").forEach((status, row) => status.replaceWith(drawStatus(row)));
}

/** @param {(row: number) => void} listener hears of each rule that the person opens */
export function onRuleOpened(listener) {
  onOpen = listener;
}

watch("rules", ({ switched, source }) => {
  if (switched) [opened, reports] = [-1, []];
  if (source !== list) draw();
});
