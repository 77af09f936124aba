// The Isolation tab, and the banner of a degraded page.

import { call } from "./api.js";
import { setBanner } from "./banner.js";
import { byId, fill, h, meta } from "./dom.js";
import { tag } from "./results.js";

/**
 * @param {string} id
 * @param {[string, ...import("./dom.js").Child[]][]} rows
 */
function table(id, rows) {
  fill(byId(id, HTMLElement), rows.flatMap(([name, ...content]) => [h("dt", {}, name), h("dd", {}, content)]));
}

export async function showIsolation() {
  const sandbox = meta("vaude-sandbox-origin");
  const degraded = sandbox === location.origin;
  const credentialless = "credentialless" in HTMLIFrameElement.prototype;
  if (degraded) setBanner("degraded", "This page is not isolated. The sandbox listener could not start, so scripts run on the page's own origin.");

  table("isolation-layers", [
    ["This page", h("code", {}, location.origin)],
    ["The sandbox", h("code", {}, sandbox)],
    ["Origins", ...(degraded
      ? [tag("degraded", "error"), "The Workers share the page's origin, so they are not isolated from its storage."]
      : [tag("separate", "applied"), "The Workers cannot reach this page, its storage or the studio folder."])],
    ["Cookies", ...(credentialless
      ? [tag("withheld", "applied"), "The sandbox's frame sees and sends none."]
      : [tag("missing", "error"), "This browser has no credentialless frames, so the sandbox shares the cookies of 127.0.0.1. vaude sets none."])],
    ["Previews", tag("inert", "applied"), "A card's HTML runs no script and loads nothing."],
  ]);
  /** @type {{ceilings: {name: string, limit: string}[]}} */
  const { ceilings } = await call("status");
  table("isolation-ceilings", ceilings.map(({ name, limit }) => [name, limit]));
}
