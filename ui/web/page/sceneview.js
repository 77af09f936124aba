// Draws a played scene: the chat as its reader sees it, and what each step did.

import { byId, count, fill, h } from "./dom.js";
import { Preview } from "./preview.js";
import * as results from "./results.js";

/** The chat shows this many of its newest messages. */
const maxMessages = 200;

const list = byId("scene-result", HTMLElement);
const notes = byId("scene-notes", HTMLElement);
/** @type {(step: SceneStep) => void} */
let listener = () => {};
const chat = new Preview(byId("scene-chat", HTMLElement), "The chat", (step) => listener(step));

/** @param {(step: SceneStep) => void} heard is called for each press of a card's button */
export function onCardButton(heard) {
  listener = heard;
}

/** @param {SceneOutcome} outcome */
function faults({ errors = [] }) {
  return errors.map((fault) => results.failure({ ...fault, message: `${[fault.file, fault.during].filter(Boolean).join(", ")}: ${fault.message}` }));
}

/** @param {StepResult} step */
function drawStep(step) {
  const parts = [
    ...faults(step),
    results.warningList("Had no effect", step.warnings),
    results.changeList(step.changes),
    results.logList(step.log),
    results.alertList(step.alerts),
    results.promptList("Prompt sent", step.prompt),
    ...results.modelCalls(step.llm),
  ].filter(Boolean);
  return parts.length > 0 ? parts : [h("p", { class: "hint" }, "Nothing changed.")];
}

/**
 * @param {StepResult} step
 * @param {boolean} open
 */
function stepItem(step, open) {
  const body = h("div", { class: "result" }, open && drawStep(step));
  const item = h("details", { open },
    h("summary", {},
      h("span", {}, step.action),
      step.stopped && results.tag("stopped", "warning"),
      step.sent && results.tag("sent"),
      step.ok ? results.tag(count(step.changes.length, "change"), step.changes.length > 0 ? "applied" : "") : results.tag("failed", "error")),
    body);
  item.ontoggle = () => body.hasChildNodes() || fill(body, drawStep(step));
  return h("li", {}, item);
}

/** @param {SceneResult} result */
export function showScene({ steps, screen, html, background, state, warnings }) {
  fill(list, steps.map((step, i) => stepItem(step, i === steps.length - 1)));
  list.scrollTop = /** @type {HTMLElement | null} */ (list.lastElementChild)?.offsetTop ?? 0;
  const last = steps.at(-1);
  const errors = screen.errors ?? last?.errors;
  fill(notes, faults({ errors }), results.alertList(last?.alerts), results.warningList("Warnings", [...warnings, ...screen.warnings]));

  const first = Math.max(0, html.length - maxMessages);
  void chat.show((parse) => [
    parse(background),
    first > 0 && note(`${count(first, "earlier message")} not shown`),
    html.length === 0 && note("The chat is empty. Send a message."),
    ...screen.messages.slice(first).map(({ role }, i) => h("div", { "data-vaude": "message", "data-role": role },
      h("div", { "data-vaude": "speaker" }, role === "user" ? state.persona.name : state.character.name),
      h("div", { class: "chattext mes_text" }, parse(html[first + i])))),
  ]).then((body) => body.ownerDocument.defaultView?.scrollTo(0, Number.MAX_SAFE_INTEGER));
}

/** @param {string} text */
const note = (text) => h("div", { "data-vaude": "note" }, text);

/**
 * Shows a scene that has not been played.
 * @param {number} steps
 */
export function showWaiting(steps) {
  fill(list);
  fill(notes);
  void chat.show(() => [note(steps > 0 ? `Press Play to run the ${count(steps, "step")} of this conversation.` : "Press Play to see the greeting, or send a message.")]);
}

/** @param {string} message why there is no result */
export function showProblem(message) {
  fill(notes, results.problem(message));
}
