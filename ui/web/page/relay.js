// Carries one run's messages between the server and the Workers, unread.
// The orders are listed in the Go package's comment.

import { request, serverGone } from "./api.js";
import { SandboxWorker } from "./workers.js";

/**
 * @typedef {{type: "open", line: string, kind: import("./workers.js").Kind}
 *   | {type: "send", line: string, text: string}
 *   | {type: "kill", line: string}
 *   | {type: "result", result: unknown}
 *   | {type: "error", text: string}} Order
 */

/**
 * Runs a bench on the server, with this page's Workers, and returns its result.
 * @param {string} bench
 * @param {object} input
 * @param {AbortSignal} [signal] stops the run and terminates its Workers
 * @returns {Promise<any>}
 */
export async function run(bench, input, signal) {
  const response = await request(`run/${bench}`, { method: "POST", body: JSON.stringify(input), signal });
  /** @type {Map<string, SandboxWorker>} */
  const lines = new Map();
  try {
    for await (const order of orders(response)) {
      if (order.type === "open") {
        lines.set(order.line, SandboxWorker.take(order.kind, uplink(order.line)));
      } else if (order.type === "send") {
        lines.get(order.line)?.send(order.text);
      } else if (order.type === "kill") {
        lines.get(order.line)?.terminate();
      } else {
        for (const worker of lines.values()) worker.release();
        lines.clear();
        if (order.type === "error") throw new Error(order.text);
        return order.result;
      }
    }
    signal?.throwIfAborted();
    throw serverGone();
  } finally {
    for (const worker of lines.values()) worker.terminate();
  }
}

/**
 * Yields a response's orders until it ends or breaks off.
 * @param {Response} response
 * @returns {AsyncGenerator<Order>}
 */
async function* orders(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = chunk.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** How long a busy Worker's message may wait for company, in milliseconds. */
const gatherTime = 25;

/**
 * Posts a Worker's news in order, and a short job's all at once. Messages that
 * arrive while one post is on its way go together in the next.
 * @param {string} line
 * @returns {import("./workers.js").Listener}
 */
function uplink(line) {
  /** @type {string[]} */
  const batch = [];
  /** @type {Promise<unknown>} */
  let posted = Promise.resolve();
  /**
   * @param {string} path
   * @param {() => string} body
   */
  const post = (path, body) => {
    // A failed post needs no report: the run's own response breaks off or times out.
    posted = posted.then(() => request(path, { method: "POST", body: body() })).catch(() => {});
  };
  let timer = 0;
  const flush = () => {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    post(`relay/${line}`, () => batch.splice(0).join("\n"));
  };
  return {
    message(text) {
      if (batch.push(text) > 1) return;
      timer = setTimeout(flush, gatherTime);
      // A browser slows a hidden page's timers, past the server's deadline.
      if (document.hidden) flush();
    },
    idle: flush,
    death(death) {
      flush();
      post(`relay/${line}/end`, () => JSON.stringify(death));
    },
  };
}
