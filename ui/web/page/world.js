// The object sandbox's bench.

import { DocPane } from "./docpane.js";
import { current, watch } from "./docs.js";
import { byId, count, fill, h } from "./dom.js";
import * as results from "./results.js";
import { Runner } from "./runner.js";
import { statePane } from "./state.js";

const script = new DocPane("luau", "world-source");
const world = new DocPane("world", "world-text");
const output = byId("world-result", HTMLElement);

/** @type {[Exclude<keyof Audit, "omitted">, string][]} */
const lists = [
  ["changed", "Changed"], ["created", "Created"], ["calls", "Calls"], ["connections", "Connections"],
  ["callbacks", "Callbacks"], ["touched", "Touched"],
];

/** @param {AuditEntry} entry */
function drawEntry({ path, class: className, line, module, member, value, route, rule, times }) {
  return [
    h("div", { class: "audit" },
      h("code", {}, route || !member ? path : `${path}.${member}`),
      h("span", { class: "hint" }, className),
      value && results.longText(value),
      route && results.tag(member ? `${route} ${member}` : route, "warning"),
      times !== undefined && results.tag(count(times, "time")),
      rule && h("span", { class: "hint wide" }, rule)),
    module ? results.tag(`${module}:${line}`) : results.lineLink(line, script.editor),
  ];
}

/** @param {WorldResult} result */
function draw({ ok, value, log, clock, audit, warnings, error }) {
  return [
    results.failure(error, script.editor),
    (ok || value !== null) && results.valueSection(value),
    results.listSection("Refused", audit?.refusals, drawEntry),
    results.warningList("Warnings", warnings, script.editor),
    results.logList(log),
    ...lists.map(([key, title]) => results.listSection(title, audit?.[key], drawEntry)),
    audit?.omitted !== undefined && h("p", { class: "hint" }, `The audit had no room for ${count(audit.omitted, "entry", "entries")}.`),
    clock > 0 && h("p", { class: "hint" }, `The virtual clock ended at ${count(clock, "second")}.`),
  ];
}

/** @type {Runner<WorldResult>} */
const runner = new Runner("world", {
  input: () => ({ script: script.input(), world: world.input(), state: statePane.input() }),
  show(result, input) {
    fill(output, draw(result));
    if (input.script.text !== current("luau").text) return;
    const refusals = (result.audit?.refusals ?? []).filter(({ module }) => !module);
    script.editor.mark([...results.marksOf(result), ...refusals.map(({ line, path }) => ({ line, severity: "warning", message: `refused: ${path}` }))]);
  },
  fail: (message) => fill(output, results.problem(message)),
});

watch("luau", ({ switched }) => {
  if (!switched) return;
  runner.cancel();
  fill(output);
});
