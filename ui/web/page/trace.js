// The steps of a regex run, and what the chosen one matched and changed.

import { button, byId, count, fill, h } from "./dom.js";
import { excerpt, groupClass, markMatches } from "./matches.js";
import { diffView, listSection, problem, section, tag } from "./results.js";

const list = byId("trace-steps", HTMLElement);
const detail = byId("trace-detail", HTMLElement);

/** @typedef {TraceStep & {name: string, row: number}} Step */

/** @type {Step[]} */
let steps = [];
/**
 * The row of the rule that the person chose; macros have -1.
 * @type {{row: number, phase?: string} | undefined}
 */
let choice;

/** @param {Outcome} outcome */
export function statusTag({ status, matches, reason }) {
  const words = { applied: count(matches, "match", "matches"), "no-match": "no match", skipped: `skipped: ${reason}`, error: "error" };
  return tag(words[status], status);
}

/** @param {number} nanos */
function duration(nanos) {
  // A browser's clock ticks no finer than this.
  return nanos < 100_000 ? "<0.1 ms" : `${(nanos / 1e6).toFixed(1)} ms`;
}

/** @param {Match} match */
function drawMatch({ start, end, text, groups = [] }) {
  return h("div", { class: "match" },
    h("span", { class: "hint" }, `${start}–${end}`), h("mark", {}, text),
    groups.map((group, i) => [
      h("span", { class: "hint" }, group.name ? `$<${group.name}>` : `$${i + 1}`),
      group.start < 0 ? h("i", { class: "hint" }, "no part in the match") : h("span", { class: groupClass(i) }, group.text),
    ]).flat());
}

/**
 * @param {string} pattern
 * @param {number} [caret] where its syntax error lies
 */
function markCaret(pattern, caret) {
  if (caret === undefined) return [pattern];
  return [pattern.slice(0, caret), h("span", { class: "caret" }, pattern[caret] ?? " "), pattern.slice(caret + 1)];
}

/** @param {Step} step */
function drawDetail({ pattern, caret, flags = "", error, further, clipped, before = "", found = [], matches, diff }) {
  return [
    pattern !== undefined && h("div", { class: "value" }, "/", markCaret(pattern, caret), `/${flags}`),
    error && problem(error),
    further && h("p", { class: "warned" }, "Only the first match counts, because the rule lacks the g flag. There are more."),
    clipped && h("p", { class: "hint" }, "The trace had no room left for this step's text."),
    found.length > 0 && section("In the text that it got", h("div", { class: "value text" }, markMatches(before, found, excerpt))),
    diff && section("Change", diffView(diff)),
    listSection(found.length < matches ? `The first ${found.length} matches` : "Matches", found, drawMatch),
  ];
}

function draw() {
  const chosen = steps.find(({ row, phase }) => row === choice?.row && phase === (choice.phase ?? phase))
    ?? steps.find(({ status }) => status === "error") ?? steps.find(({ found }) => found) ?? steps.at(0);
  fill(list, steps.map((step, i) => {
    const item = button("", () => {
      choose(step.row, step.phase);
      list.querySelectorAll("button").item(i).focus();
    }, { class: "item", "aria-current": String(step === chosen) });
    fill(item, h("span", {}, step.name), step.rule >= 0 && statusTag(step), step.phase && h("small", {}, duration(step.nanos ?? 0)));
    return h("li", {}, step.phase !== steps[i - 1]?.phase && h("h3", {}, step.phase || "Did not run"), item);
  }));
  fill(detail, chosen ? drawDetail(chosen) : h("p", { class: "empty" }, "After a run, each rule's matches, change and time show here."));
}

/**
 * Shows a rule's step, now and after later runs.
 * @param {number} row
 * @param {string} [phase]
 */
export function choose(row, phase) {
  choice = { row, phase };
  draw();
}

/** @param {RegexResult} [result] */
export function showTrace(result) {
  const { rules = [], trace = [] } = result ?? {};
  /** @param {TraceStep} step */
  const named = (step) => {
    const { name, row } = rules[step.rule] ?? { name: "Macros", row: -1 };
    return { ...step, row, name: name || `Rule ${row + 1}` };
  };
  const traced = new Set(trace.map(({ rule }) => rule));
  const idle = rules.map((outcome, rule) => ({ ...outcome, rule, phase: "" })).filter(({ rule }) => !traced.has(rule));
  steps = [...trace, ...idle].map(named);
  if (!result) choice = undefined;
  draw();
}
