// The open documents: scripts, rule sets, states and worlds. One of each kind is
// current, and is the one that its bench shows.

import { keep, keepSoon } from "./keep.js";

/**
 * @typedef {object} Doc
 * @property {DocKind} kind
 * @property {string} name
 * @property {string} text
 * @property {string} saved the text as it was opened or last saved
 * @property {boolean} [crlf] its file's lines end in CR LF
 * @property {string} [scope] where an app keeps it; see Piece
 * @property {string} [group] shared by the pieces of one opened file
 * @property {string} [path] the studio file that it was read from
 * @property {string} [example] the example that it was read from
 * @property {string} [version] that file's version at the time
 * @property {boolean} [whole] it is all of that file, so Save writes there
 * @property {Piece & {version: string}} [newer] the file, if it changed under unsaved edits
 * @property {boolean} [off] it is switched off in the scene
 */

/** @typedef {{kind: DocKind, switched: boolean, source?: unknown}} DocEvent */

/** @type {Record<DocKind, string>} */
const blankNames = { lua: "script.lua", rules: "rules.json", state: "state.json", luau: "script.luau", world: "world.json" };
const kinds = /** @type {DocKind[]} */ (Object.keys(blankNames));

/** @type {Doc[]} */
let docs = [];
/** @type {Map<DocKind, Doc>} */
const selected = new Map();
/** @type {((event: DocEvent) => void)[]} */
const listeners = [];

const restored = keep("docs", () => ({ docs, selected: [...selected.values()].map((doc) => docs.indexOf(doc)) }));
if (restored) {
  docs = restored.docs;
  for (const index of restored.selected) selected.set(docs[index].kind, docs[index]);
}

/**
 * The current document of a kind, which is a blank one if none is open.
 * @param {DocKind} kind
 */
export function current(kind) {
  let doc = selected.get(kind) ?? docs.findLast((other) => other.kind === kind);
  if (!doc) docs.push((doc = { kind, name: blankNames[kind], text: "", saved: "" }));
  selected.set(kind, doc);
  return doc;
}

/** @param {Doc} doc */
export const unsaved = (doc) => doc.text !== doc.saved;

/** @param {Doc} doc */
const blank = (doc) => doc.text === "" && doc.saved === "" && !doc.path;

/** All documents but the blank ones, in the order in which they were opened. */
export const openDocs = () => docs.filter((doc) => !blank(doc));

/**
 * Calls a listener now, and whenever a document changes or another is selected.
 * @param {DocKind | undefined} kind the only kind to hear of
 * @param {(event: DocEvent) => void} listener
 */
export function watch(kind, listener) {
  listeners.push((event) => {
    if (!kind || event.kind === kind) listener(event);
  });
  listener({ kind: kind ?? kinds[0], switched: true });
}

/** @param {DocEvent} event */
function announce(event) {
  keepSoon();
  for (const listener of listeners) listener(event);
}

/**
 * @param {Doc} doc
 * @param {Partial<Doc>} changes
 * @param {unknown} [source] the view that made them, which need not redraw
 */
export function update(doc, changes, source) {
  Object.assign(doc, changes);
  announce({ kind: doc.kind, switched: false, source });
}

/**
 * Makes a document current, and with it the others of its file.
 * @param {Doc} doc
 */
export function select(doc) {
  for (const kind of kinds) {
    const sibling = docs.find((other) => other.kind === kind && other.group && other.group === doc.group);
    const choice = kind === doc.kind ? doc : sibling;
    if (!choice || choice === selected.get(kind) || (choice !== doc && selected.get(kind)?.group === doc.group)) continue;
    selected.set(kind, choice);
    announce({ kind, switched: true });
  }
}

/**
 * Opens documents and selects the first of each kind.
 * @param {Doc[]} added
 */
export function add(added) {
  // A chat has one card, so another card takes the place of the last in the scene.
  if (added.some(({ scope }) => scope === "card")) for (const doc of docs) doc.off ||= doc.scope === "card";
  docs.push(...added);
  for (const doc of added.toReversed()) select(doc);
}

/**
 * Selects a blank document.
 * @param {DocKind} kind
 */
export function addBlank(kind) {
  add([{ kind, name: blankNames[kind], text: "", saved: "" }]);
}

/** @param {Doc} doc */
export function close(doc) {
  const switched = selected.get(doc.kind) === doc;
  docs = docs.filter((other) => other !== doc);
  if (switched) selected.delete(doc.kind);
  announce({ kind: doc.kind, switched });
}

/**
 * What a bench takes of a document.
 * @param {Doc} doc
 */
export const inputOf = ({ kind, name, text, scope }) => ({ kind, name, text, scope });

addEventListener("beforeunload", (event) => {
  if (docs.some(unsaved)) event.preventDefault();
});
