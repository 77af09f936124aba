// The scene's switches: one for each open script and rule set.

import { openDocs, update, watch } from "./docs.js";
import { byId, fill, h } from "./dom.js";
import { checkbox } from "./fields.js";

const list = byId("scene-switches", HTMLElement);
let listener = () => {};

const sets = () => openDocs().filter(({ kind }) => kind === "lua" || kind === "rules");

/** The documents that a scene runs. */
export const switchedOn = () => sets().filter(({ off }) => !off);

/**
 * Switches off all documents but some.
 * @param {import("./docs.js").Doc[]} docs
 */
export function switchOnOnly(docs) {
  for (const doc of sets()) update(doc, { off: !docs.includes(doc) });
}

/** @param {() => void} heard is called once the person has turned a switch */
export function onSwitch(heard) {
  listener = heard;
}

watch(undefined, ({ source }) => {
  if (source === list) return;
  fill(list,
    sets().map((doc) => h("li", {}, h("label", { class: "check" },
      checkbox(!doc.off, (on) => {
        update(doc, { off: !on }, list);
        listener();
      }, { class: "switch" }),
      h("span", { class: `kind ${doc.kind}` }, doc.kind), doc.name))),
    sets().length === 0 && h("li", { class: "empty" }, "Open a card, a script or rules, and they appear here."));
});
