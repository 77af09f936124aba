// The Lua bench's event picker. Nothing parses a script until the person runs
// it, so at first the picker goes by the look of the text, as the colours do.

import { byId, fill, h } from "./dom.js";
import { grammars } from "./highlight.js";
import { keep, keepSoon } from "./keep.js";

/** @type {Map<string, string>} */
const handled = new Map([["onInput", "input"], ["onStart", "start"], ["onOutput", "output"], ["onButtonClick", "button"]]);
const withData = ["button", "editInput", "editOutput", "editDisplay", "editRequest"];
const definitions = /(?:^function[ \t]+|\bfunction[ \t]+(?=on[A-Z]))(\w+)\s*\(|^(\w+)[ \t]*=\s*(?:async|function)\b|\blistenEdit\s*\(\s*["'](\w+)/gm;

const picker = byId("lua-event", HTMLSelectElement);

/** The chosen event, which is empty for none. */
export const chosenEvent = () => picker.value;

/** Whether the chosen event gives the script a text. */
export const takesData = () => withData.includes(picker.value);

/**
 * The events and global functions that a script seems to define.
 * @param {string} text
 */
export function guessEvents(text) {
  const code = text.replace(grammars.lua.literals, (literal) => (/^["']\w+.$/.test(literal) ? literal : " "));
  return [...code.matchAll(definitions)].map(([, declared, assigned, listened]) => declared ?? assigned ?? listened);
}

/**
 * Fills the picker.
 * @param {string[]} names of events, their handlers, or other global functions
 * @param {string} chosen which stays on offer
 */
export function listEvents(names, chosen = picker.value) {
  const all = [...new Set([...names.map((name) => handled.get(name) ?? name), chosen])].filter(Boolean);
  const events = [...new Set([...handled.values(), ...withData])].filter((name) => all.includes(name));
  const functions = all.filter((name) => !events.includes(name));
  /** @param {string} value */
  const option = (value) => h("option", { value }, value || "Top level only");
  // Refilling a menu that is open would close it.
  if (["", ...events, ...functions].join() !== [...picker.options].map(({ value }) => value).join() || picker.length === 0) {
    fill(picker, ["", ...events].map(option), functions.length > 0 && h("optgroup", { label: "Functions" }, functions.map(option)));
  }
  chooseEvent(chosen);
}

/** @param {string} event one that is on offer */
export function chooseEvent(event) {
  picker.value = event;
  byId("lua-arguments", HTMLElement).hidden = !takesData();
  keepSoon();
}

picker.onchange = () => chooseEvent(picker.value);
listEvents([], keep("lua-event", chosenEvent) ?? "");
