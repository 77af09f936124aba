// Starts and stops Workers on the sandbox origin for the page, and passes their
// messages on. The messages are listed in the Go package's comment.
// It sets no timer, because a browser slows those in a hidden frame.

const uiOrigin = "{{ui}}";
const scripts = new Map([
  ["lua", "/sandbox/worker.js"],
  ["regex", "/sandbox/regex-worker.js"],
]);
const glue = WebAssembly.compileStreaming(fetch("/sandbox/glue.wasm"));

/** @type {Map<number, Worker>} */
const workers = new Map();

/** @param {object} message */
function tell(message) {
  parent.postMessage(message, uiOrigin);
}

/** @param {number} id */
function stop(id) {
  workers.get(id)?.terminate();
  workers.delete(id);
}

/**
 * @param {number} id
 * @param {string} cause
 */
function end(id, cause, outOfMemory = false) {
  stop(id);
  tell({ type: "ended", worker: id, cause, outOfMemory });
}

/**
 * @param {number} id
 * @param {string} script
 */
async function start(id, script) {
  stop(id);
  const worker = new Worker(script);
  workers.set(id, worker);
  worker.onerror = (event) => end(id, event.message || `${script} did not load`);
  worker.onmessage = ({ data }) => {
    if (data.type === "message") tell({ type: "message", worker: id, text: String(data.text) });
    else if (data.type === "grown" || data.type === "idle") tell({ type: data.type, worker: id });
    else end(id, String(data.cause), data.outOfMemory === true);
  };
  worker.postMessage(await glue);
}

addEventListener("message", ({ origin, source, data }) => {
  if (origin !== uiOrigin || source !== parent) return;
  const script = scripts.get(data.kind);
  if (data.type === "start" && script) start(data.worker, script).catch((error) => end(data.worker, String(error)));
  else if (data.type === "send") workers.get(data.worker)?.postMessage(String(data.text));
  else if (data.type === "stop") stop(data.worker);
});
tell({ type: "ready" });
