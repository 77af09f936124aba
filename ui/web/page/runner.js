// A bench's Run and Stop buttons, and its one run at a time.

import { byId, messageOf } from "./dom.js";
import { run } from "./relay.js";

/**
 * @template Result
 * @typedef {object} Bench
 * @property {() => object} input reads the controls
 * @property {(result: Result, input: any) => void} show
 * @property {(message: string) => void} fail shows why there is no result
 */

/** @template Result */
export class Runner {
  #name;
  #bench;
  /** @type {AbortController | undefined} */
  #running;
  #again = false;

  /**
   * @param {string} name of the route, and the start of the ids NAME-run,
   *   NAME-stop, NAME-status and NAME-result
   * @param {Bench<Result>} bench
   */
  constructor(name, bench) {
    this.#name = name;
    this.#bench = bench;
    this.#part("run").onclick = () => void this.start();
    this.#part("stop").onclick = () => {
      this.cancel("Stopped");
      bench.fail("Stopped before it finished.");
    };
  }

  /** Runs now, in place of any run that is under way. */
  async start() {
    this.cancel();
    const { signal } = (this.#running = new AbortController());
    this.#setBusy(true, "Running…");
    const began = performance.now();
    try {
      const input = this.#bench.input();
      const result = await run(this.#name, input, signal);
      signal.throwIfAborted();
      this.#bench.show(result, input);
    } catch (error) {
      if (signal.aborted) return;
      this.#bench.fail(messageOf(error));
    }
    this.#running = undefined;
    this.#setBusy(false, `${Math.round(performance.now() - began).toLocaleString("en")} ms`);
    if (this.#again) void this.start();
  }

  /** Runs once any run under way has ended, which costs less than a new Worker. */
  refresh() {
    if (this.#running) this.#again = true;
    else void this.start();
  }

  /** Terminates the run under way, if any. */
  cancel(status = "") {
    this.#running?.abort();
    this.#running = undefined;
    this.#again = false;
    this.#setBusy(false, status);
  }

  /**
   * @param {boolean} busy
   * @param {string} status
   */
  #setBusy(busy, status) {
    this.#part("stop").toggleAttribute("disabled", !busy);
    this.#part("result").ariaBusy = String(busy);
    this.#part("status").textContent = status;
  }

  /** @param {string} part */
  #part(part) {
    return byId(`${this.#name}-${part}`, HTMLElement);
  }
}
