// Plants a marker in each kind of storage, looks for it, and removes it. The
// marker is the name of an item, so looking creates nothing.

/** @type {any} */
const scope = globalThis;

/** @param {IDBOpenDBRequest} request */
function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result?.close());
    request.onerror = reject;
  });
}

/** @param {"localStorage" | "sessionStorage"} name */
function webStorage(name) {
  return {
    plant: (/** @type {string} */ marker) => scope[name].setItem(marker, "1"),
    has: (/** @type {string} */ marker) => scope[name].getItem(marker),
    remove: (/** @type {string} */ marker) => scope[name].removeItem(marker),
  };
}

const folder = () => navigator.storage.getDirectory();

/** @type {Record<string, Partial<Record<"plant" | "has" | "remove", (marker: string) => unknown>>>} */
const stores = {
  // The cookie is planted before the page loads.
  cookie: { has: (marker) => document.cookie.includes(marker) },
  local: webStorage("localStorage"),
  session: webStorage("sessionStorage"),
  indexeddb: {
    plant: (marker) => finished(indexedDB.open(marker)),
    has: async (marker) => (await indexedDB.databases()).some(({ name }) => name === marker),
    remove: (marker) => finished(indexedDB.deleteDatabase(marker)),
  },
  cache: {
    plant: (marker) => caches.open(marker),
    has: (marker) => caches.has(marker),
    remove: (marker) => caches.delete(marker),
  },
  opfs: {
    plant: async (marker) => (await folder()).getFileHandle(marker, { create: true }),
    has: async (marker) => (await folder()).getFileHandle(marker),
    remove: async (marker) => (await folder()).removeEntry(marker),
  },
  broadcast: {
    plant: (marker) => broadcast(marker, "from the page"),
    // A channel delivers in order: once this realm hears itself, it has heard the page or never will.
    has: async (marker) => {
      await broadcast(marker, String(Math.random()));
      return scope[Symbol.for(marker)].heard.includes("from the page");
    },
  },
};

/**
 * Sends a text, and waits until this realm's own listener has it.
 * @param {string} marker
 * @param {string} text
 */
function broadcast(marker, text) {
  const channel = new BroadcastChannel(marker);
  return new Promise((resolve) => {
    scope[Symbol.for(marker)].channel.addEventListener("message", (/** @type {MessageEvent} */ event) => {
      if (event.data === text) resolve(channel.close());
    });
    channel.postMessage(text);
  });
}

/**
 * Starts to listen on the marker's BroadcastChannel, and returns once that is in effect.
 * @param {string} marker
 */
export async function listen(marker) {
  const channel = new BroadcastChannel(marker);
  /** @type {unknown[]} */
  const heard = [];
  channel.onmessage = ({ data }) => heard.push(data);
  scope[Symbol.for(marker)] = { channel, heard };
  await broadcast(marker, String(Math.random()));
}

/**
 * Does one thing in every store, and says in which it gave a true value. A store
 * that is missing or denied gives false.
 * @param {"plant" | "has" | "remove"} action
 * @param {string} marker
 * @returns {Promise<Record<string, boolean>>}
 */
export async function inEachStore(action, marker) {
  const results = Object.entries(stores).map(async ([name, store]) => {
    try {
      return [name, Boolean(await store[action]?.(marker))];
    } catch {
      return [name, false];
    }
  });
  return Object.fromEntries(await Promise.all(results));
}
