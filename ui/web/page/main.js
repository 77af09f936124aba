// Starts the page. Each bench's module wires up its own tab.

import { current } from "./docs.js";
import "./examples.js";
import { showIsolation } from "./isolation.js";
import "./lua.js";
import { notifyError } from "./notice.js";
import "./regex.js";
import { save } from "./saving.js";
import "./scene.js";
import "./sidebar.js";
import { watchStudio } from "./studio.js";
import { benches } from "./tabs.js";
import "./world.js";

/** The kind of document that has the focus, or else the bench's first. */
function focusedKind() {
  const pane = document.activeElement?.closest("[data-doc]") ?? benches.panel.querySelector("[data-doc]");
  return /** @type {DocKind | undefined} */ (pane?.getAttribute("data-doc") ?? undefined);
}

addEventListener("keydown", (event) => {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (!command || event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const kind = focusedKind();
  if (event.key === "Enter") {
    event.preventDefault();
    document.getElementById(`${benches.panel.id}-run`)?.click();
  } else if (kind && (event.key.toLowerCase() === "s" || (event.code === "KeyS" && !/^[a-z]$/i.test(event.key)))) {
    // A Korean layout reports another letter for the S key.
    event.preventDefault();
    save(current(kind));
  }
});

showIsolation().catch(notifyError);
void watchStudio();
