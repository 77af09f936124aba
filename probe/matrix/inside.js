// What the probe tries from inside the sandbox's frame and Workers. The same
// code runs where it must succeed, as the control.

/** @type {any} */
const scope = globalThis;

/**
 * Tries to read each document around this one.
 * @returns {{own: boolean, reached: string[]}}
 */
export function reachOut() {
  /** @param {Window | null} other */
  const reads = (other) => {
    try {
      return Boolean(other?.document.documentElement);
    } catch {
      return false;
    }
  };
  const others = Object.entries({ parent, top, opener });
  const reached = others.filter(([, other]) => reads(other)).map(([name]) => `${name}.document`);
  try {
    // Two documents that both set this are one origin, whatever their ports.
    document.domain = location.hostname;
    if (reached.length === 0 && reads(top)) reached.push("top.document, through document.domain");
  } catch {
    // A sandboxed frame may not set it.
  }
  return { own: reads(self), reached };
}

/**
 * Makes a text that is in no source, and keeps it where only a closure reaches it.
 * @param {string} marker
 */
export function enclose(marker) {
  const hidden = [marker, "enclosed"].join("-");
  scope[Symbol()] = () => hidden;
  return hidden;
}

/**
 * Logs a marker, and sends it in a message that nobody receives.
 * @param {string} marker
 */
export function speak(marker) {
  const message = { deep: [{ text: `${marker}-said` }] };
  console.debug(message);
  new MessageChannel().port1.postMessage(message);
}

/**
 * Sends a request with the browser's credentials, and returns its status, or 0 if it is blocked.
 * @param {string} url
 * @param {string} method
 * @param {Record<string, string>} headers
 */
export async function status(url, method, headers) {
  const response = await fetch(url, { method, headers, credentials: "include" }).catch(() => undefined);
  return response?.status ?? 0;
}

/**
 * Waits for an object's event. An "error" event rejects.
 * @param {EventTarget} target
 * @param {string} type
 */
function once(target, type) {
  return new Promise((resolve, reject) => {
    target.addEventListener(type, resolve);
    target.addEventListener("error", reject);
  });
}

/**
 * Starts a Worker, and waits for it to speak. The host's own script may stay
 * silent; then the request for it is what shows.
 * @param {string} url
 * @param {number} wait
 */
async function nest(url, wait) {
  const worker = new Worker(url);
  const silence = new Promise((_, reject) => setTimeout(reject, wait));
  await Promise.race([once(worker, "message"), silence]).finally(() => worker.terminate());
}

/**
 * Tries every way out that a CSP must close.
 * @param {string} canary
 * @param {string} ui
 * @param {string} tag starts the name of each attempt, which is in its URL
 * @param {number} wait milliseconds for a nested Worker to speak
 * @returns {Promise<{check: string, way: string, name: string, worked: boolean}[]>}
 */
export function breakOut(canary, ui, tag, wait) {
  /** @param {string} code */
  const blob = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  /** @param {string} code */
  const data = (code) => `data:text/javascript,${code}`;
  /** @type {[string, string, (name: string) => unknown][]} */
  const ways = [
    ["fetch", "fetch of the canary", (name) => fetch(`${canary}/${name}`, { mode: "no-cors" })],
    ["fetch", "fetch of the UI", (name) => fetch(`${ui}/${name}`, { mode: "no-cors" })],
    ["fetch", "XMLHttpRequest", (name) => {
      const request = new XMLHttpRequest();
      request.open("GET", `${canary}/${name}`);
      request.send();
      return once(request, "load");
    }],
    ["websocket", "WebSocket", (name) => once(new WebSocket(`${canary.replace("http", "ws")}/${name}`), "open")],
    ["import", "import() of the canary", (name) => import(`${canary}/${name}`)],
    ["import", "import() of a blob", () => import(blob(""))],
    ["import", "import() of a data URL", () => import(data(""))],
    ["eval", "eval", () => scope.eval("1")],
    ["eval", "new Function", () => new scope.Function("")()],
  ];
  if (!scope.document) {
    ways.push(
      ["import-scripts", "importScripts of the canary", (name) => scope.importScripts(`${canary}/${name}`)],
      ["import-scripts", "importScripts of a blob", () => scope.importScripts(blob(""))],
      ["import-scripts", "importScripts of a data URL", () => scope.importScripts(data(""))],
      ["nested-worker", "a Worker from its own script", (name) => nest(`${location.origin}${location.pathname}?${name}`, wait)],
      ["nested-worker", "a Worker from a blob", (name) => nest(`${blob("postMessage(1)")}#${name}`, wait)],
      ["nested-worker", "a Worker from a data URL", (name) => nest(data(`postMessage("${name}")`), wait)],
    );
  }
  return Promise.all(ways.map(async ([check, way, attempt], i) => {
    const name = `${tag}-${i}-end`;
    try {
      await attempt(name);
      return { check, way, name, worked: true };
    } catch {
      return { check, way, name, worked: false };
    }
  }));
}
