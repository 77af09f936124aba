// The examples on offer. Their files are the repository's fixtures/examples.

import { openDocs, watch } from "./docs.js";
import { button, byId, fill, h, setValue } from "./dom.js";
import { chooseEvent } from "./events.js";
import { notifyError } from "./notice.js";
import { open } from "./opening.js";
import { benches } from "./tabs.js";

const reply = `<think>A rat will do.</think>
A rat bites your ankle [HP:-9] and drops a coin [GOLD:+1]. Behind it lies a coil of rope. [ITEM:rope]

[PANEL:11/20|8|potion x1, rope x1]`;

const examples = [
  {
    bench: "lua",
    title: "A card's script",
    about: "Press a shop's button, and see what it does to the state.",
    files: ["delve/delve.json"],
    prepare() {
      chooseEvent("button");
      setValue("lua-data", "buy-potion");
    },
  },
  {
    bench: "regex",
    title: "A status panel",
    about: "Follow five rules as they turn tags into HTML.",
    files: ["delve/delve.json"],
    prepare: () => setValue("regex-text", reply),
  },
  { bench: "scene", title: "A short game", about: "Play whole turns, with buttons that work.", files: ["delve/delve.json"] },
  { bench: "world", title: "A stranger's script", about: "See what a Luau script touches, and what it is refused.", files: ["door/world.yaml", "door/door.luau"] },
];

/** @param {typeof examples[number]} example */
async function openExample({ bench, files, prepare }) {
  for (const example of files) await open({ example });
  prepare?.();
  benches.show(bench);
  // These are vaude's own files, and the person has asked to try one.
  byId(`${bench}-run`, HTMLButtonElement).click();
}

/**
 * @param {typeof examples[number]} example
 * @param {string} look
 */
function offer(example, look) {
  const element = button("", () => openExample(example).catch(notifyError), { class: look, title: example.about, "data-bench": example.bench });
  fill(element, h("span", {}, example.title), look === "offer" && h("small", {}, example.about));
  return element;
}

fill(byId("examples", HTMLElement), examples.map((example) => h("li", {}, offer(example, "item"))));
fill(byId("offers", HTMLElement), examples.map((example) => offer(example, "offer")));
watch(undefined, () => (byId("welcome", HTMLElement).hidden = openDocs().length > 0));
