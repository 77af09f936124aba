// The slider that replays the sample as a model would stream it.

import { byId, h } from "./dom.js";

/** A replay takes this many frames of this many milliseconds, or fewer for a short text. */
const frames = 120;
const frameTime = 50;

export class Stream {
  #slider = byId("regex-stream", HTMLInputElement);
  #play = byId("regex-play", HTMLButtonElement);
  #position = byId("regex-position", HTMLElement);
  #sample;
  #onMove;
  #timer = 0;

  /**
   * @param {HTMLTextAreaElement} sample
   * @param {() => void} onMove
   */
  constructor(sample, onMove) {
    this.#sample = sample;
    this.#onMove = onMove;
    this.#toEnd();
    sample.addEventListener("input", () => this.#toEnd());
    this.#slider.oninput = () => {
      this.#pause();
      this.#moveTo(this.#slider.valueAsNumber);
    };
    this.#play.onclick = () => (this.#timer ? this.#pause() : this.#replay());
  }

  /** As much of the sample as has arrived, without half a character at its end. */
  text() {
    if (this.#atEnd()) return this.#sample.value;
    return this.#sample.value.slice(0, this.#slider.valueAsNumber).replace(/[\ud800-\udbff]$/, "");
  }

  /**
   * The rest of the sample, to be shaded.
   * @param {number} from
   */
  unsent(from) {
    return h("span", { class: "unsent" }, this.#sample.value.slice(from));
  }

  #atEnd() {
    return this.#slider.value === this.#slider.max;
  }

  #toEnd() {
    this.#pause();
    this.#slider.max = String(this.#sample.value.length);
    this.#slider.value = this.#slider.max;
    this.#label();
  }

  #label() {
    this.#position.textContent = `${this.#slider.value} / ${this.#slider.max}`;
  }

  /** @param {number} length */
  #moveTo(length) {
    this.#slider.valueAsNumber = length;
    this.#label();
    this.#onMove();
  }

  #replay() {
    if (this.#atEnd()) this.#moveTo(0);
    // Replaying is asking for a run.
    byId("regex-run", HTMLButtonElement).click();
    this.#play.textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#moveTo(this.#slider.valueAsNumber + Math.ceil(this.#sample.value.length / frames));
      if (this.#atEnd()) this.#pause();
    }, frameTime);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#play.textContent = "Replay";
  }
}
