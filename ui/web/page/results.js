// The parts that results are drawn from. All that they are given stays text.

import { button, count, h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./editor.js").Editor} Editor */

/** A list shows this many items at a time, and a text this many characters. */
const pageSize = 200;
const textSize = 50_000;

/** @type {Record<string, string>} */
const failureTitles = {
  syntax: "Syntax error",
  runtime: "Error",
  timeout: "Timeout",
  memory: "Out of memory",
  limit: "Past a limit",
  rule: "Rule error",
  step: "Impossible step",
  worker: "The Worker failed",
};

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function section(title, ...content) {
  return h("section", { class: "block" }, h("h3", {}, title), ...content);
}

/**
 * A section with a row for each item, or nothing if there are none.
 * @template T
 * @param {string} title
 * @param {T[] | undefined} items
 * @param {(item: T) => Child | Child[]} draw
 */
export function listSection(title, items, draw) {
  if (!items?.length) return undefined;
  const list = h("ul", { class: "lines" });
  const showMore = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + pageSize).map((item) => h("li", {}, draw(item))));
    more.textContent = `Show more (${count(items.length - list.children.length, "item")} left)`;
    more.hidden = list.children.length === items.length;
  };
  const more = button("", showMore, { class: "quiet" });
  showMore();
  return section(title, list, more);
}

/**
 * A text of any length. The rest of a long one shows on request.
 * @param {string} text
 */
export function longText(text) {
  const element = h("span", { class: "text" }, text.slice(0, textSize));
  const showAll = () => (element.textContent = text);
  if (text.length > textSize) element.append(button(`Show all ${count(text.length, "character")}`, showAll, { class: "quiet" }));
  return element;
}

/** @param {string} text */
export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

/**
 * @param {number | undefined} line
 * @param {Editor} [editor] that holds the line
 */
export function lineLink(line, editor) {
  if (!line) return undefined;
  return editor ? button(`line ${line}`, () => editor.goTo(line), { class: "link" }) : tag(`line ${line}`);
}

/**
 * Says why there is no result.
 * @param {string} message
 */
export function problem(message) {
  return h("div", { class: "failure", role: "alert" }, longText(message));
}

/**
 * @param {Failure | undefined} error
 * @param {Editor} [editor]
 */
export function failure(error, editor) {
  if (!error) return undefined;
  return h("div", { class: "failure", role: "alert" },
    h("div", { class: "title" }, h("strong", {}, failureTitles[error.kind] ?? error.kind), lineLink(error.line, editor)),
    longText(error.message),
    error.stack?.slice(0, 20).map((frame) => h("div", { class: "frame" }, `in ${frame.function}`, lineLink(frame.line, editor))),
    error.kind === "timeout" && h("p", { class: "hint" }, "The page runs several times slower than the terminal, where a heavy run may still finish."));
}

/**
 * The editor's marks for a result.
 * @param {{error?: Failure, warnings: Warning[]}} result
 * @returns {import("./editor.js").Mark[]}
 */
export function marksOf({ error, warnings }) {
  return [...(error ? [{ ...error, severity: "error" }] : []), ...warnings.map((warning) => ({ ...warning, severity: "warning" }))];
}

/**
 * @param {string} title
 * @param {Warning[] | undefined} items
 * @param {Editor} [editor]
 */
export function warningList(title, items, editor) {
  return listSection(title, items, ({ message, line }) => h("div", { class: "warned" }, longText(message), lineLink(line, editor)));
}

/** @param {unknown} value */
export function valueSection(value) {
  const text = typeof value === "string" && value !== "" ? value : JSON.stringify(value ?? null, undefined, 2);
  return section("Value", h("div", { class: "value" }, longText(value === null || value === undefined ? "nil" : text)));
}

/** @param {string[] | undefined} lines */
export const logList = (lines) => listSection("Log", lines, longText);

/** @param {Alert[] | undefined} alerts */
export const alertList = (alerts) => listSection("Alerts", alerts, ({ kind, text }) => [tag(kind), longText(text)]);

/**
 * @param {string} title
 * @param {PromptMessage[] | undefined} messages
 */
export const promptList = (title, messages) => listSection(title, messages, ({ role, content }) => [tag(role), longText(content)]);

/** @param {ModelCall[]} calls */
export const modelCalls = (calls) => calls.slice(0, pageSize).map(({ model, messages }) => promptList(`Call of the ${model} model`, messages));

/** @param {DiffLine[]} lines */
export function diffView(lines) {
  return h("div", { class: "diff" }, lines.map(({ op, parts = [], hidden = 0 }) =>
    h(op === "added" ? "ins" : op === "removed" ? "del" : "div", { class: op },
      op === "gap" ? `⋯ ${count(hidden, "line")}` : parts.map(({ text, changed }) => (changed ? h("b", {}, text) : text)))));
}

/** @param {Change[] | undefined} changes */
export function changeList(changes) {
  return listSection("State changes", changes, ({ path, lines }) => h("div", { class: "change" }, h("code", {}, path), diffView(lines)));
}
