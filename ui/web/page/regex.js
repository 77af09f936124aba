// The regex bench. Once the person has run a set, every edit runs it again.

import { DocPane } from "./docpane.js";
import { current, watch } from "./docs.js";
import { byId, fill, integerOf, valueOf } from "./dom.js";
import { markMatches, placeInSample } from "./matches.js";
import { Preview } from "./preview.js";
import { changeList, failure, problem, warningList } from "./results.js";
import { onRuleOpened, showStatuses } from "./rulelist.js";
import { Runner } from "./runner.js";
import { statePane } from "./state.js";
import { Stream } from "./stream.js";
import { benches } from "./tabs.js";
import { choose, showTrace } from "./trace.js";

const rules = new DocPane("rules", "regex-rules");
const sample = byId("regex-text", HTMLTextAreaElement);
const backdrop = byId("regex-marks", HTMLElement);
const output = byId("regex-output", HTMLElement);
const notes = byId("regex-notes", HTMLElement);
const preview = new Preview(byId("regex-preview", HTMLElement), "The output, rendered");

/** Milliseconds by which the trace follows the output, which is then painted sooner. */
const detailDelay = 30;

/** The set that the person has run. No other runs by itself. */
let live = /** @type {import("./docs.js").Doc | undefined} */ (undefined);

const stream = new Stream(sample, refresh);

/** @type {Runner<RegexResult>} */
const runner = new Runner("regex", {
  input() {
    const input = {
      rules: rules.input(),
      state: statePane.input(),
      text: stream.text(),
      phase: valueOf("regex-phase"),
      role: valueOf("regex-role"),
      placement: valueOf("regex-placement"),
      depth: integerOf("regex-depth"),
      index: integerOf("regex-index"),
      edit: valueOf("regex-edit") !== "",
    };
    live = current("rules");
    return input;
  },
  show(result, { text }) {
    show(result, text);
  },
  fail(message) {
    show();
    fill(notes, problem(message));
  },
});

/**
 * @param {RegexResult} [result]
 * @param {string} [text] what it ran on
 */
function show(result, text = "") {
  output.textContent = result?.output ?? "";
  void preview.show((parse) => [parse(result?.html ?? "")]);
  const broken = result?.rules.filter(({ status, error }) => status === "error" && !result.error?.message.endsWith(error));
  fill(notes,
    failure(result?.error),
    broken?.slice(0, 5).map(({ name, row, error }) => problem(`${name || `Rule ${row + 1}`}: ${error}`)),
    warningList("Warnings", result?.warnings),
    changeList(result?.changes));
  setTimeout(() => {
    showStatuses(result?.rules ?? []);
    showTrace(result);
    if (sample.value.startsWith(text)) markSample(markMatches(text, placeInSample(text, result?.trace ?? [])), text.length);
  }, detailDelay);
}

/**
 * Paints behind the sample.
 * @param {import("./dom.js").Child[]} marked its start
 * @param {number} length how much of it that is
 */
function markSample(marked, length) {
  // The last line feed gives the backdrop the empty line that a textarea shows.
  fill(backdrop, marked, length > 0 && stream.unsent(length), "\n");
  // Scrolling now would lay the page out one more time.
  requestAnimationFrame(followScroll);
}

function followScroll() {
  backdrop.scrollTop = sample.scrollTop;
}

function refresh() {
  if (live === current("rules")) runner.refresh();
}

sample.onscroll = followScroll;
sample.addEventListener("input", () => {
  markSample([], 0);
  refresh();
});
byId("regex-options", HTMLElement).addEventListener("input", refresh);
onRuleOpened(choose);
watch("rules", ({ switched }) => {
  if (!switched) return refresh();
  live = undefined;
  runner.cancel();
  show();
});
watch("state", ({ switched }) => {
  // A state that was opened has macros of its own, which nobody has asked to run.
  if (switched) live = undefined;
  else if (benches.panel.id === "regex") refresh();
});
benches.watch(({ id }) => {
  if (id === "regex") byId("regex-json", HTMLDetailsElement).open = true;
});
