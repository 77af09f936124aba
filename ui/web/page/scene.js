// The Scene bench. The conversation is a list of steps, which the server plays
// from the start each time.

import { current, inputOf, unsaved, update, watch } from "./docs.js";
import { byId, setValue, valueOf } from "./dom.js";
import { keep, keepSoon } from "./keep.js";
import { notify, notifyError } from "./notice.js";
import { openings } from "./opening.js";
import { run } from "./relay.js";
import { Runner } from "./runner.js";
import { saveTo } from "./saving.js";
import { onCardButton, showProblem, showScene, showWaiting } from "./sceneview.js";
import { refreshStudio } from "./studio.js";
import { onSwitch, switchOnOnly, switchedOn } from "./switches.js";
import { benches } from "./tabs.js";

/** @type {SceneStep[]} */
let steps = keep("scene-steps", () => steps) ?? [];
/**
 * The documents that the person has played. Edits to them play again by
 * themselves, and no other document does.
 * @type {import("./docs.js").Doc[]}
 */
let played = [];
let stale = false;

const inUse = () => [...switchedOn(), current("state")];

function input() {
  played = inUse();
  stale = false;
  return { use: switchedOn().map((doc) => ({ ...inputOf(doc), path: doc.path })), state: inputOf(current("state")), steps };
}

/** @type {Runner<SceneResult>} */
const runner = new Runner("scene", { input, show: showScene, fail: showProblem });

/**
 * Replaces the conversation, and runs nothing.
 * @param {SceneStep[]} next
 */
function loadSteps(next) {
  runner.cancel();
  played = [];
  setSteps(next);
  showWaiting(next.length);
}

/** @param {SceneStep[]} next */
function setSteps(next) {
  steps = next;
  keepSoon();
  for (const id of ["scene-undo", "scene-clear", "scene-save"]) byId(id, HTMLButtonElement).disabled = steps.length === 0;
}

/** @param {SceneStep[]} next */
function play(next) {
  setSteps(next);
  runner.refresh();
}

/**
 * Takes a step made of the composer's fields, and empties those that it used.
 * @param {SceneStep} step
 */
function say(step) {
  if ("user" in step) setValue("scene-user", "");
  setValue("scene-reply", "");
  play([...steps, step]);
}

const reply = () => valueOf("scene-reply") || undefined;

/** @returns {void} */
function send() {
  const user = valueOf("scene-user");
  if (user || reply()) say(user ? { user, reply: reply() } : { reply: reply() });
  else byId("scene-user", HTMLElement).focus();
}

/** A test names files, so edits are saved first, and the server writes what has no file yet. */
async function saveTest() {
  const docs = switchedOn();
  for (const doc of docs) if (doc.whole && doc.path && unsaved(doc)) await saveTo(doc, doc.path);
  const request = input();
  /** @type {{path: string, written: (StudioEntry | null)[]}} */
  const { path, written } = await run("test", request);
  written.forEach((file, i) => {
    if (file) update(docs[i], { name: file.path, path: file.path, version: file.version, saved: request.use[i].text, whole: true });
  });
  notify(`Saved ${path}. Run it with: vaude test`);
  await refreshStudio();
}

function follow() {
  if (!inUse().every((doc) => played.includes(doc))) loadSteps(steps);
  else if (stale && benches.panel.id === "scene") runner.refresh();
}

for (const [id, action] of Object.entries({
  send,
  reroll: () => say({ reroll: true, reply: reply() }),
  edit: () => (reply() ? say({ edit: { text: valueOf("scene-reply") } }) : byId("scene-reply", HTMLElement).focus()),
  undo: () => play(steps.slice(0, -1)),
  clear: () => play([]),
  save: () => saveTest().catch(notifyError),
})) byId(`scene-${id}`, HTMLButtonElement).onclick = action;

byId("scene-composer", HTMLElement).onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  event.preventDefault();
  send();
};
openings.addEventListener("scene", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  if (detail.used.length > 0) switchOnOnly(detail.used);
  loadSteps(detail.steps);
  benches.show("scene");
});
onCardButton((step) => play([...steps, step]));
onSwitch(() => {
  if (played.length > 0) played = inUse();
});
watch(undefined, ({ kind }) => {
  stale ||= kind === "lua" || kind === "rules" || kind === "state";
  // A switch's own listener comes after this one.
  queueMicrotask(follow);
});
benches.watch(follow);
