// Saving to the studio folder, and downloading.

import { request } from "./api.js";
import { update } from "./docs.js";
import { byId, h, messageOf } from "./dom.js";
import { notify, notifyError } from "./notice.js";
import { markSeen, refreshStudio } from "./studio.js";

/** @typedef {import("./docs.js").Doc} Doc */

const dialog = byId("save-dialog", HTMLDialogElement);
const nameField = byId("save-name", HTMLInputElement);
const problem = byId("save-problem", HTMLElement);
byId("save-cancel", HTMLButtonElement).onclick = () => dialog.close();

/**
 * Writes a studio file, and returns its new version.
 * @param {string} path
 * @param {string} text
 * @param {string} [version] of the file to replace; without it the file must be new
 * @returns {Promise<string>}
 */
async function write(path, text, version = "") {
  const response = await request(`file?${new URLSearchParams({ path, version })}`, { method: "PUT", body: text });
  /** @type {StudioEntry} */
  const saved = await response.json();
  markSeen(saved);
  return saved.version ?? "";
}

/** @param {Doc} doc */
const fileText = ({ text, crlf }) => (crlf ? text.replaceAll("\n", "\r\n") : text);

/**
 * @param {Doc} doc
 * @param {string} path
 */
export async function saveTo(doc, path) {
  const { text } = doc;
  const version = await write(path, fileText(doc), doc.whole && path === doc.path ? doc.version : undefined);
  update(doc, { name: path, path, version, saved: text, whole: true, newer: undefined });
  notify(`Saved ${path}.`);
  await refreshStudio();
}

/**
 * Saves a document to its file. One that has none, such as a card's script, gets
 * a new one.
 * @param {Doc} doc
 */
export function save(doc) {
  if (doc.whole && doc.path) saveTo(doc, doc.path).catch(notifyError);
  else saveAs(doc);
}

/** @param {Doc} doc */
export function saveAs(doc) {
  askName(doc.name, (path) => saveTo(doc, path));
}

/**
 * Asks for a name in the studio folder until use succeeds with it.
 * @param {string} suggestion
 * @param {(path: string) => Promise<void>} use
 */
function askName(suggestion, use) {
  nameField.value = suggestion;
  problem.textContent = "";
  byId("save-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    use(nameField.value.trim()).then(
      () => dialog.close(),
      (error) => (problem.textContent = messageOf(error)),
    );
  };
  dialog.showModal();
}

/** @param {Doc} doc */
export function download(doc) {
  const link = h("a", { href: URL.createObjectURL(new Blob([fileText(doc)])), download: doc.name.split("/").at(-1) });
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * Settles a document whose file has changed. If the edits stay, the next save
 * replaces the file.
 * @param {Doc} doc
 * @param {boolean} dropEdits
 */
export function takeNewer(doc, dropEdits) {
  if (!doc.newer) return;
  const { text, version } = doc.newer;
  update(doc, { text: dropEdits ? text : doc.text, saved: text, version, newer: undefined });
}
