// Passing messages in a corner of the page.

import { byId, h, messageOf } from "./dom.js";

/** How long good news stays, in milliseconds. */
const briefTime = 4000;
const maxNotices = 4;

/**
 * Shows a message. A warning or an error stays until it is dismissed.
 * @param {string} message
 * @param {"ok" | "warning" | "error"} [tone]
 */
export function notify(message, tone = "ok") {
  const dismiss = h("button", { class: "icon", "aria-label": "Dismiss" }, "×");
  const notice = h("div", { class: `notice ${tone}` }, h("span", {}, message), dismiss);
  dismiss.onclick = () => notice.remove();
  if (tone === "ok") setTimeout(() => notice.remove(), briefTime);
  const notices = byId("notices", HTMLElement);
  notices.append(notice);
  if (notices.children.length > maxNotices) notices.firstElementChild?.remove();
}

/** @param {unknown} error */
export function notifyError(error) {
  notify(messageOf(error), "error");
}
