import { call } from "./api.js";
import { setBanner } from "./banner.js";
import { byId, messageOf } from "./dom.js";
import { run } from "./relay.js";

/** @param {string} id */
const element = (id) => byId(id, HTMLElement);
/** @param {string} id */
const text = (id) => byId(id, HTMLTextAreaElement).value;

for (const tab of ["lua", "regex"]) {
  element(`${tab}-tab`).onclick = () => {
    element("lua").hidden = tab !== "lua";
    element("regex").hidden = tab !== "regex";
  };
}
element("lua-run").onclick = async () => {
  element("lua-result").textContent = await run("lua", { source: text("lua-source") }).then(
    (result) => result.error?.message ?? JSON.stringify(result.lua.value),
    messageOf,
  );
};
element("regex-run").onclick = async () => {
  element("regex-output").textContent = await run("regex", { rules: text("regex-rules"), text: text("regex-text") }).then(
    (result) => result.error?.message ?? result.output,
    messageOf,
  );
};
if ((await call("status")).degraded) setBanner("degraded", "This page is not isolated: scripts run on its own origin.");
