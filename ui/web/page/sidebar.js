// The list of open documents.

import { close, current, openDocs, select, unsaved, watch } from "./docs.js";
import { button, byId, fill, h } from "./dom.js";
import { showBenchFor } from "./tabs.js";

/** @typedef {import("./docs.js").Doc} Doc */

const list = byId("open-docs", HTMLElement);
const toggle = byId("sidebar-toggle", HTMLButtonElement);
/** @type {Doc[]} */
let docs = [];
let drawn = "";

/**
 * @param {Doc} doc
 * @param {number} index
 */
function item(doc, index) {
  const choose = button("", () => {
    select(docs[index]);
    showBenchFor(doc.kind);
    list.querySelectorAll("button").item(2 * index).focus();
  }, { class: "item", title: doc.name, "aria-current": String(current(doc.kind) === doc) });
  fill(choose, h("span", { class: `kind ${doc.kind}` }, doc.kind), h("span", { class: unsaved(doc) ? "unsaved" : "" }, doc.name));
  const dismiss = () => {
    if (!unsaved(docs[index]) || confirm(`Close ${doc.name} and lose its unsaved changes?`)) close(docs[index]);
  };
  return h("li", {}, choose, button("×", dismiss, { class: "icon", "aria-label": `Close ${doc.name}` }));
}

watch(undefined, () => {
  docs = openDocs();
  const look = JSON.stringify(docs.map((doc) => [doc.kind, doc.name, unsaved(doc), current(doc.kind) === doc]));
  if (look === drawn) return;
  drawn = look;
  fill(list, docs.map(item), docs.length === 0 && h("li", { class: "hint" }, "Drop or paste a card, script, rules file or chat anywhere."));
});

toggle.onclick = () => {
  toggle.ariaExpanded = String(document.body.classList.toggle("sidebar-shown"));
};
