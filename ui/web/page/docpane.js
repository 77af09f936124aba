// Ties an editor and a toolbar to the current document of a kind.

import { addBlank, current, inputOf, unsaved, update, watch } from "./docs.js";
import { button, byId, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { grammars } from "./highlight.js";
import { download, save, saveAs, takeNewer } from "./saving.js";

export class DocPane {
  #kind;
  #area;

  /**
   * @param {DocKind} kind whose toolbar has the id KIND-bar
   * @param {string} areaId
   */
  constructor(kind, areaId) {
    this.#kind = kind;
    this.#area = byId(areaId, HTMLTextAreaElement);
    this.editor = new Editor(this.#area, kind.startsWith("lua") ? grammars.lua : grammars.data);
    this.#area.addEventListener("input", () => this.input());

    const name = h("span", { class: "doc-name", "data-testid": `${kind}-name` });
    const conflict = h("div", { class: "conflict", role: "alert", "data-testid": `${kind}-conflict` });
    const bar = byId(`${kind}-bar`, HTMLElement);
    bar.append(
      name,
      button("New", () => addBlank(kind), { class: "quiet", "data-testid": `${kind}-new` }),
      button("Download", () => download(current(kind)), { class: "quiet" }),
      button("Save as", () => saveAs(current(kind)), { class: "quiet", "data-testid": `${kind}-save-as` }),
      button("Save", () => save(current(kind)), { title: "Ctrl+S", "data-testid": `${kind}-save` }),
    );
    bar.after(conflict);
    bar.parentElement?.setAttribute("data-doc", kind);

    watch(kind, ({ switched, source }) => {
      const doc = current(kind);
      if (source !== this) this.editor.show(doc.text, switched);
      name.textContent = name.title = doc.name;
      name.classList.toggle("unsaved", unsaved(doc));
      fill(conflict, doc.newer && [
        h("span", {}, "The file has changed on disk, and you have unsaved edits."),
        button("Load the file", () => takeNewer(doc, true), { "data-testid": `${kind}-reload` }),
        button("Keep my edits", () => takeNewer(doc, false), { "data-testid": `${kind}-keep` }),
      ]);
    });
  }

  /** The document as it stands in the editor, in the form that a bench takes. */
  input() {
    const doc = current(this.#kind);
    if (doc.text !== this.#area.value) update(doc, { text: this.#area.value }, this);
    return inputOf(doc);
  }
}
