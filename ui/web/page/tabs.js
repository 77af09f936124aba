// Tab lists, by mouse and by arrow keys. Each tab names its panel in aria-controls.

import { byId } from "./dom.js";
import { keep, keepSoon } from "./keep.js";

export class Tabs {
  #tabs;
  /** @type {((panel: HTMLElement) => void)[]} */
  #listeners = [];
  /** The panel on show. */
  panel;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#tabs = [...list.querySelectorAll("button")];
    this.panel = panelOf(this.#tabs[0]);
    this.#tabs.forEach((tab, index) => {
      tab.onclick = () => this.show(panelOf(tab).id);
      tab.onkeydown = (event) => {
        const move = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
        if (move === undefined) return;
        const next = this.#tabs.at(move % this.#tabs.length);
        next?.focus();
        next?.click();
      };
    });
    this.show(keep(list.id, () => this.panel.id) ?? this.panel.id);
  }

  /** @param {string} panelId */
  show(panelId) {
    this.panel = byId(panelId, HTMLElement);
    for (const tab of this.#tabs) {
      const chosen = panelOf(tab) === this.panel;
      tab.ariaSelected = String(chosen);
      tab.tabIndex = chosen ? 0 : -1;
      panelOf(tab).hidden = !chosen;
    }
    keepSoon();
    for (const listener of this.#listeners) listener(this.panel);
  }

  /**
   * Calls a listener now, and each time a panel is shown.
   * @param {(panel: HTMLElement) => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.panel);
  }
}

/** @param {HTMLElement} tab */
function panelOf(tab) {
  return byId(tab.getAttribute("aria-controls") ?? "", HTMLElement);
}

/** The page's own tabs. */
export const benches = new Tabs(byId("benches", HTMLElement));

/**
 * Shows the bench that edits a kind of document.
 * @param {DocKind} kind
 */
export function showBenchFor(kind) {
  if (kind === "state" && benches.panel.querySelector(".state-slot")) return;
  benches.show({ lua: "lua", state: "lua", rules: "regex", luau: "world", world: "world" }[kind]);
}
