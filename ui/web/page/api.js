// The page's one way to the server, and the only code that reads the token.

import { setBanner } from "./banner.js";
import { meta } from "./dom.js";

const stopped = "The vaude server has stopped. Download any unsaved work, then run vaude ui again and open the address that it prints.";

/** A request that the server refused. The message is for the person. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Says that the server has gone, and returns the error to throw. */
export function serverGone() {
  setBanner("server", stopped);
  return new Error(stopped);
}

/**
 * Sends a request, and throws unless it succeeds.
 * @param {string} path below /api/
 * @param {RequestInit} [init]
 */
export async function request(path, init = {}) {
  const headers = { "X-Vaude-Token": meta("vaude-session") };
  const response = await fetch(`/api/${path}`, { ...init, headers, credentials: "omit" }).catch((error) => {
    throw init.signal?.aborted ? error : serverGone();
  });
  // A 403 comes from a later launch on the same port.
  if (response.status === 403) throw serverGone();
  setBanner("server", "");
  if (!response.ok) throw new Refusal((await response.text()).trim(), response.status);
  return response;
}

/**
 * Gets a JSON answer, posting the input if there is one.
 * @param {string} path
 * @param {object} [input]
 */
export async function call(path, input) {
  const response = await request(path, input && { method: "POST", body: JSON.stringify(input) });
  return response.json();
}
