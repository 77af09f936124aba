// The studio folder's list. Looking at it again also finds files that were edited
// elsewhere, and a server that has stopped.

import { call } from "./api.js";
import { openDocs, unsaved, update } from "./docs.js";
import { button, byId, fill, h } from "./dom.js";
import { notifyError } from "./notice.js";
import { open, read } from "./opening.js";

/** The time between two looks, in milliseconds. */
const period = 1000;

/**
 * Each open file's stamp when it was last compared with its documents.
 * @type {Map<string, string>}
 */
const compared = new Map();
let listed = "";

/** @param {StudioEntry} file which the page itself has saved, and need not read */
export function markSeen({ path, stamp }) {
  compared.set(path, stamp);
}

export async function refreshStudio() {
  /** @type {{folder: string, files: StudioEntry[], partial: boolean}} */
  const { folder, files, partial } = await call("files");
  const paths = files.map(({ path }) => path);
  if (listed !== JSON.stringify(paths)) {
    listed = JSON.stringify(paths);
    byId("studio-heading", HTMLElement).title = byId("save-folder", HTMLElement).textContent = folder;
    fill(
      byId("studio-files", HTMLElement),
      paths.map((path) => h("li", {}, button(path, () => open({ path }).catch(notifyError), { class: "item", title: path }))),
      paths.length === 0 && h("li", { class: "hint" }, "Nothing here yet. What you save appears here."),
      partial && h("li", { class: "hint" }, "The folder is too large to list in full."),
    );
  }
  for (const { path, stamp } of files) {
    if (compared.get(path) === stamp || !openDocs().some((doc) => doc.path === path)) continue;
    compared.set(path, stamp);
    await reload(path).catch(notifyError);
  }
}

/**
 * Brings a file's documents up to date. Unsaved edits are never replaced.
 * @param {string} path
 */
async function reload(path) {
  const docs = openDocs().filter((doc) => doc.path === path);
  const versions = docs.map((doc) => doc.version);
  const { pieces, version } = await read({ path });
  docs.forEach((doc, i) => {
    const piece = pieces.find(({ kind, name }) => (doc.whole ? kind === doc.kind : name === doc.name));
    const savedMeanwhile = doc.version !== versions[i];
    if (!piece || savedMeanwhile || version === doc.version) return;
    if (!unsaved(doc) || piece.text === doc.text) update(doc, { text: piece.text, saved: piece.text, version, newer: undefined });
    else if (piece.text === doc.saved) update(doc, { version, newer: undefined });
    else update(doc, { newer: { ...piece, version } });
  });
}

export async function watchStudio() {
  for (;;) {
    // A stopped server has a banner of its own.
    if (!document.hidden || !listed) await refreshStudio().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, period));
  }
}
