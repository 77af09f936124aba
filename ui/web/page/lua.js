// The Lua bench.

import { DocPane } from "./docpane.js";
import { current, watch } from "./docs.js";
import { button, byId, count, fill, h, integerOf, valueOf } from "./dom.js";
import { chosenEvent, guessEvents, listEvents, takesData } from "./events.js";
import * as results from "./results.js";
import { Runner } from "./runner.js";
import { setStateText, statePane } from "./state.js";

/** How long after the last edit the event picker is filled again, in milliseconds. */
const pickerDelay = 250;

const script = new DocPane("lua", "lua-source");
const { editor } = script;
const output = byId("lua-result", HTMLElement);
let pickerTimer = 0;
/** @type {string | undefined} */
let shownText;

/** @type {Runner<LuaResult>} */
const runner = new Runner("lua", {
  input: () => ({
    script: script.input(),
    state: statePane.input(),
    event: chosenEvent(),
    data: takesData() ? valueOf("lua-data") : "",
    index: takesData() ? integerOf("lua-index") : undefined,
  }),
  show(result, input) {
    fill(output, draw(result, input.event));
    if (input.script.text !== current("lua").text) return;
    editor.mark(results.marksOf(result));
    clearTimeout(pickerTimer);
    listEvents([...guessEvents(input.script.text), ...result.handlers, ...(result.functions ?? [])]);
  },
  fail: (message) => fill(output, results.problem(message)),
});

/** @param {LuaResult} result */
function drawChanges({ changes, nextState }) {
  const carry = button("Use for the next run", () => {
    setStateText(nextState);
    carry.replaceWith(h("small", { role: "status" }, "The next run starts from this state."));
  }, { "data-testid": "lua-carry" });
  const list = results.changeList(changes);
  list?.querySelector("h3")?.append(carry);
  return list;
}

/** @param {LuaResult} result */
function drawCalls({ calls = [], moreCalls = 0 }) {
  const list = results.listSection("", calls, ({ name, args, result, line }) => [
    results.longText(`${name}(${args.join(", ")})${result ? ` → ${result}` : ""}`), results.lineLink(line, editor)]);
  return list && h("details", {}, h("summary", {}, count(calls.length + moreCalls, "host call")), list,
    moreCalls > 0 && h("p", { class: "hint" }, `The last ${count(moreCalls, "call")} were not recorded.`));
}

/**
 * @param {LuaResult} result
 * @param {string} event
 */
function draw(result, event) {
  return [
    results.failure(result.error, editor),
    (result.ok || result.value !== null) && results.valueSection(result.value),
    result.stopped && h("p", { class: "warned" }, "The script raised the stop flag."),
    !event && result.ok && result.handlers.length > 0 && h("p", { class: "hint" }, "Only the top level ran. Pick an event to call a handler."),
    results.warningList("Had no effect", result.warnings, editor),
    drawChanges(result),
    results.logList(result.log),
    results.alertList(result.alerts),
    ...results.modelCalls(result.llm),
    drawCalls(result),
  ];
}

watch("lua", ({ switched }) => {
  const { text } = current("lua");
  if (switched) {
    runner.cancel();
    fill(output);
    clearTimeout(pickerTimer);
    // After a reload, the event that was chosen stays.
    listEvents(guessEvents(text), shownText === undefined ? chosenEvent() : "");
  } else if (text !== shownText) {
    clearTimeout(pickerTimer);
    pickerTimer = setTimeout(() => listEvents(guessEvents(text)), pickerDelay);
  }
  shownText = text;
});
