// The state that scripts, rules and scenes start from: as forms, and as text.
// There is one panel, which follows the person from bench to bench.

import { DocPane } from "./docpane.js";
import { current, update, watch } from "./docs.js";
import { button, byId, count, fill, h } from "./dom.js";
import { drawField } from "./fields.js";
import { benches, Tabs } from "./tabs.js";

/** @typedef {import("./fields.js").Field} Field */
/** @typedef {Record<string, any>} Values */

/** A longer list shows only its end. The text has all of it. */
const maxRows = 100;

const panel = byId("state-panel", HTMLElement);
const tabs = new Tabs(byId("state-tabs", HTMLElement));
export const statePane = new DocPane("state", "state-text");

/**
 * The state that the forms show and change.
 * @type {Values}
 */
let state = {};

/** @param {string} text */
export function setStateText(text) {
  update(current("state"), { text });
}

function commit() {
  update(current("state"), { text: `${JSON.stringify(state, undefined, 2)}\n` }, panel);
}

/**
 * Draws a list whose rows can be edited, added and removed.
 * @param {string} noun
 * @param {Field[]} fields
 * @param {Values[]} rows
 * @param {Values} fresh a new row
 * @param {(rows: Values[]) => void} store puts the rows in the state
 */
function rowList(noun, fields, rows, fresh, store) {
  const element = h("div", { class: "row-list" });
  const changed = () => {
    store(rows);
    commit();
  };
  const add = button(`+ Add ${noun}`, () => {
    rows.push({ ...fresh });
    changed();
    drawRows();
    /** @type {HTMLElement | null | undefined} */ (add.previousElementSibling?.querySelector("input, textarea, select"))?.focus();
  }, { class: "quiet add" });
  /** @param {Values} row */
  const drawRow = (row) => h("div", { class: "row" },
    fields.map((field) => drawField(field, row[field.key], (value) => {
      row[field.key] = value;
      changed();
    })),
    button("×", () => {
      rows.splice(rows.indexOf(row), 1);
      changed();
      drawRows();
      add.focus();
    }, { class: "icon", "aria-label": `Remove this ${noun}` }));
  const drawRows = () => fill(element,
    rows.length > maxRows && h("p", { class: "hint" }, `${count(rows.length - maxRows, "earlier item")} can be edited under Text.`),
    rows.slice(-maxRows).map(drawRow), add);
  drawRows();
  return element;
}

/**
 * @param {"vars" | "globals"} key
 * @param {string} noun
 */
function variables(key, noun) {
  const rows = Object.entries(state[key] ?? {}).map(([name, value]) => ({ name, value }));
  /** @type {Field[]} */
  const fields = [{ key: "name", label: "Name", type: "line" }, { key: "value", label: "Value", type: "code" }];
  return rowList(noun, fields, rows, { name: "", value: "" }, (edited) => {
    state[key] = Object.fromEntries(edited.filter(({ name }) => name).map(({ name, value }) => [name, value]));
  });
}

function chat() {
  /** @type {Field[]} */
  const fields = [
    { key: "role", label: "Role", type: "one", choices: [["user", "User"], ["char", "Character"]] },
    { key: "data", label: "Message", type: "text" },
  ];
  return rowList("message", fields, state.chat ?? [], { role: "user", data: "" }, (rows) => (state.chat = rows));
}

/**
 * @param {string} key
 * @param {string} noun
 * @param {Omit<Field, "key" | "label">} field
 * @param {unknown} fresh
 */
function answers(key, noun, field, fresh) {
  const rows = (state.answers?.[key] ?? []).map((/** @type {any} */ answer) => ({ answer: answer?.fail ?? answer, fails: answer?.fail !== undefined }));
  /** @type {Field[]} */
  const fields = [{ key: "answer", label: noun, ...field }];
  if (key === "llm") fields.push({ key: "fails", label: "Fails", type: "switch" });
  return rowList(noun, fields, rows, { answer: fresh }, (edited) => {
    state.answers = { ...state.answers, [key]: edited.map(({ answer, fails }) => (fails ? { fail: answer } : answer)) };
  });
}

function requests() {
  const rows = Object.entries(state.answers?.request ?? {}).map(([url, answer]) => ({ url, ...answer }));
  /** @type {Field[]} */
  const fields = [{ key: "url", label: "URL", type: "line" }, { key: "status", label: "Status", type: "number" }, { key: "data", label: "Body", type: "text" }];
  return rowList("web response", fields, rows, { url: "https://", status: 200, data: "" }, (edited) => {
    state.answers = { ...state.answers, request: Object.fromEntries(edited.map(({ url, ...answer }) => [url, answer])) };
  });
}

/**
 * @param {string | undefined} parent the key that holds the field, if any
 * @param {Field} field
 */
function single(parent, field) {
  return drawField(field, (parent ? state[parent] : state)?.[field.key], (value) => {
    (parent ? (state[parent] ??= {}) : state)[field.key] = value;
    commit();
  });
}

/** @type {Record<string, () => HTMLElement[]>} */
const forms = {
  "state-vars": () => [variables("vars", "variable"), variables("globals", "global variable")],
  "state-chat": () => [chat()],
  "state-answers": () => [
    h("p", { class: "hint" }, "A script never reaches a model, a person or a network. It gets these, in order."),
    answers("llm", "model reply", { type: "text" }, ""),
    answers("input", "typed answer", { type: "text" }, ""),
    answers("select", "chosen option", { type: "number" }, 0),
    answers("confirm", "confirmation", { type: "one", choices: [[true, "Yes"], [false, "No"]] }, true),
    requests(),
  ],
  "state-card": () => [h("div", { class: "form" },
    single("character", { key: "name", label: "Character", type: "line" }),
    single("persona", { key: "name", label: "User", type: "line" }),
    single("character", { key: "firstMessage", label: "Greeting", type: "text" }),
    single("character", { key: "defaultVars", label: "Default variables", type: "code" }),
    single(undefined, { key: "seed", label: "Random seed", type: "line" }),
    single(undefined, { key: "lowLevel", label: "Low-level access", type: "switch" }))],
};

function draw() {
  const form = forms[tabs.panel.id];
  if (!form) return;
  try {
    state = JSON.parse(current("state").text.trim() || "{}");
    fill(tabs.panel, form());
  } catch {
    fill(tabs.panel, h("p", { class: "empty" }, "The forms need a state in JSON. Edit this one under Text."));
  }
}

tabs.watch(draw);
watch("state", ({ source }) => {
  if (source !== panel) draw();
  for (const name of document.querySelectorAll(".state-slot > summary small")) name.textContent = current("state").text && current("state").name;
});
benches.watch((bench) => bench.querySelector(".state-slot")?.append(panel));
