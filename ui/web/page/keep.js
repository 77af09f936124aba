// Keeps work in the tab's session storage, so that it survives a reload.

import { setBanner } from "./banner.js";

/** How long after the last edit the work is stored, in milliseconds. */
const delay = 400;

/** @type {Map<string, () => unknown>} */
const sources = new Map();
let timer = 0;

/**
 * Stores what current returns from now on, and gives back what was last stored.
 * @template T
 * @param {string} name
 * @param {() => T} current
 * @returns {T | undefined}
 */
export function keep(name, current) {
  sources.set(name, current);
  return JSON.parse(sessionStorage.getItem(name) ?? "null") ?? undefined;
}

/** Says that something kept has changed. */
export function keepSoon() {
  clearTimeout(timer);
  timer = setTimeout(store, delay);
}

function store() {
  let problem = "";
  for (const [name, current] of sources) {
    try {
      sessionStorage.setItem(name, JSON.stringify(current()));
    } catch {
      problem = "The open work is too large for the browser to keep over a reload. Save it, or close some of it.";
    }
  }
  setBanner("storage", problem);
}

addEventListener("pagehide", store);
for (const field of document.querySelectorAll("[data-keep]")) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement)) continue;
  field.value = keep(field.id, () => field.value) ?? field.value;
  field.addEventListener("input", keepSoon);
}
