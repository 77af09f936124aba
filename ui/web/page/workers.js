// The page's Workers, which live in a frame on the sandbox origin. One of each
// kind is kept ready, so a run never waits for a replacement to start.

import { setBanner } from "./banner.js";
import { h, meta } from "./dom.js";

/** @typedef {"lua" | "regex"} Kind */
/** @typedef {{cause: string, outOfMemory: boolean}} Death */
/** @typedef {{message(text: string): void, idle(): void, death(death: Death): void}} Listener */

/** How long the frame may stay silent once it has loaded, in milliseconds. */
const frameTime = 5000;
/** How many idle Workers of a kind are kept: the warm one and a spare. */
const idleLimit = 2;

const sandboxOrigin = meta("vaude-sandbox-origin");
const frame = h("iframe", {
  title: "Sandbox",
  src: `${sandboxOrigin}/sandbox/frame.html`,
  // The origin that allow-same-origin keeps is the sandbox's, never the page's.
  sandbox: "allow-scripts allow-same-origin",
  credentialless: true,
  hidden: true,
  "data-testid": "sandbox-frame",
});

/** @type {Map<number, SandboxWorker>} */
const living = new Map();
/** @type {Record<Kind, SandboxWorker[]>} */
const idle = { lua: [], regex: [] };
let lastId = 0;

/** @type {Promise<void>} */
const frameReady = new Promise((resolve, reject) => {
  frame.onload = () => setTimeout(() => reject(new Error("the sandbox frame did not load")), frameTime);
  addEventListener("message", ({ origin, source, data }) => {
    if (origin !== sandboxOrigin || source !== frame.contentWindow) return;
    if (data.type === "ready") resolve();
    else living.get(data.worker)?.hear(data);
  });
  document.body.append(frame);
});

/** The page's handle on one Worker. */
export class SandboxWorker {
  #id = ++lastId;
  #kind;
  /** The Worker's first message, which opens each conversation with it. */
  #hello = "";
  /** @type {string[]} What was sent before the hello, when it could not yet listen. */
  #early = [];
  #reusable = true;
  /** @type {Listener | undefined} */
  #listener;

  /** @param {Kind} kind */
  constructor(kind) {
    this.#kind = kind;
    living.set(this.#id, this);
    this.#tell({ type: "start", kind });
  }

  /**
   * Takes a Worker for one conversation.
   * @param {Kind} kind
   * @param {Listener} listener
   */
  static take(kind, listener) {
    const worker = idle[kind].pop() ?? new SandboxWorker(kind);
    keepReady(kind);
    worker.#listener = listener;
    if (worker.#hello) {
      listener.message(worker.#hello);
      listener.idle();
    }
    return worker;
  }

  /** @param {string} text */
  send(text) {
    if (this.#hello) this.#tell({ type: "send", text });
    else this.#early.push(text);
  }

  /** Gives back a Worker that has answered all it was sent. */
  release() {
    this.#listener = undefined;
    if (this.#reusable && idle[this.#kind].length < idleLimit) idle[this.#kind].push(this);
    else this.terminate();
  }

  terminate() {
    this.#tell({ type: "stop" });
    this.#forget();
  }

  /** @param {{type: "message", text: string} | {type: "grown"} | {type: "idle"} | {type: "ended"} & Death} news */
  hear(news) {
    if (news.type === "message") {
      this.#hello ||= news.text;
      for (const text of this.#early.splice(0)) this.send(text);
      setBanner(`${this.#kind}-worker`, "");
      this.#listener?.message(news.text);
    } else if (news.type === "idle") {
      this.#listener?.idle();
    } else if (news.type === "grown") {
      this.#reusable = false;
    } else {
      if (!this.#hello) setBanner(`${this.#kind}-worker`, `The ${this.#kind} Worker failed to load, so nothing can run in it: ${news.cause}`);
      this.#listener?.death({ cause: news.cause, outOfMemory: news.outOfMemory });
      this.#forget();
    }
  }

  #forget() {
    this.#reusable = false;
    this.#listener = undefined;
    living.delete(this.#id);
    idle[this.#kind] = idle[this.#kind].filter((worker) => worker !== this);
  }

  /** @param {object} message */
  #tell(message) {
    frameReady.then(
      () => frame.contentWindow?.postMessage({ ...message, worker: this.#id }, sandboxOrigin),
      (error) => this.hear({ type: "ended", cause: error.message, outOfMemory: false }),
    );
  }
}

/** @param {Kind} kind */
function keepReady(kind) {
  if (idle[kind].length === 0) idle[kind].push(new SandboxWorker(kind));
}

keepReady("lua");
keepReady("regex");
