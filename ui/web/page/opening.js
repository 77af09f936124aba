// Opening files: dropped, picked, pasted, from the studio or an example. The
// server says what a file holds. Nothing runs.

import { request } from "./api.js";
import { add, current, openDocs, select } from "./docs.js";
import { byId } from "./dom.js";
import { notify, notifyError } from "./notice.js";
import { showBenchFor } from "./tabs.js";

/** @typedef {{file: File} | {path: string} | {example: string}} Source */

/** Announces each file that holds a scene's steps, as a "scene" event. */
export const openings = new EventTarget();

/**
 * @param {Source} source
 * @returns {Promise<Opened>}
 */
export async function read(source) {
  const body = new FormData();
  for (const [name, value] of Object.entries(source)) body.append(name, value);
  // A chat or a module adds to the state that is there.
  body.append("state", current("state").text);
  return (await request("open", { method: "POST", body })).json();
}

/**
 * Opens a file's documents, and returns them.
 * @param {Source} source
 * @param {boolean} nested whether a scene names the file
 * @returns {Promise<import("./docs.js").Doc[]>}
 */
export async function open(source, nested = false) {
  const path = "path" in source ? source.path : undefined;
  const example = "example" in source ? source.example : undefined;
  const already = openDocs().filter((doc) => (path && doc.path === path) || (example && doc.example === example));
  if (already.length > 0) {
    select(already[0]);
    showBenchFor(already[0].kind);
    return already;
  }
  let opened = await read(source);
  const used = [];
  if (opened.scene && !nested) {
    for (const file of opened.scene.use) used.push(...((await open({ path: file }, true).catch(notifyError)) ?? []));
    // The scene's own state goes over that of its files.
    opened = await read(source);
  }
  const { pieces, warnings, version, scene } = opened;
  const group = crypto.randomUUID();
  const docs = pieces.map((piece) => ({ ...piece, saved: piece.text, group, path: scene ? undefined : path, example, version }));
  add(docs);
  if (docs.length > 0) showBenchFor(docs[0].kind);
  if (warnings.length > 0) notify(warnings.map(({ message }) => message).join("\n"), "warning");
  if (scene) openings.dispatchEvent(new CustomEvent("scene", { detail: { steps: scene.steps, used } }));
  return docs;
}

/** @param {Iterable<File>} files */
async function openFiles(files) {
  for (const file of [...files]) {
    // A browser lists a dropped folder as a file, and then cannot read it.
    const readable = await file.slice(0, 1).arrayBuffer().then(() => true, () => false);
    if (readable) await open({ file }).catch(notifyError);
    else notify(`${file.name} is not a file that can be read.`, "error");
  }
}

const picker = byId("file-picker", HTMLInputElement);
byId("open-file", HTMLButtonElement).onclick = () => picker.click();
picker.onchange = () => {
  void openFiles(picker.files ?? []);
  picker.value = "";
};

/** @param {DragEvent} event */
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");

addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
});
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!carriesFiles(event)) return;
  event.preventDefault();
  void openFiles(event.dataTransfer?.files ?? []);
});

addEventListener("paste", (event) => {
  const files = [...(event.clipboardData?.files ?? [])];
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const inField = event.target instanceof HTMLTextAreaElement || event.target instanceof HTMLInputElement;
  if (inField && text) return;
  event.preventDefault();
  void openFiles(files.length > 0 || !text.trim() ? files : [new File([text], "pasted")]);
});
