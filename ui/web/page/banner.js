// Standing messages at the top of the page.

import { byId, h } from "./dom.js";

/** @type {Map<string, HTMLElement>} */
const banners = new Map();

/**
 * Shows a message until it is replaced. An empty one removes the banner.
 * @param {string} topic
 * @param {string} message
 */
export function setBanner(topic, message) {
  if ((banners.get(topic)?.textContent ?? "") === message) return;
  banners.get(topic)?.remove();
  banners.delete(topic);
  if (!message) return;
  const banner = h("p", { class: "banner", role: "alert", "data-testid": `${topic}-banner` }, message);
  banners.set(topic, banner);
  byId("banners", HTMLElement).append(banner);
}
