// A code editor made of a real textarea, so that undo, selection, input methods
// and screen readers are the browser's own. The textarea's text is invisible,
// and the lines on screen are painted behind it, so the cost of painting does
// not grow with the text.

import { fill, h } from "./dom.js";
import { highlight } from "./highlight.js";

/** @typedef {{line?: number, severity: string, message: string}} Mark */

/** The height of a line in pixels, as in editor.css. */
const lineHeight = 20;
const indentation = "  ";

export class Editor {
  #area;
  #grammar;
  #numbers = h("div", { class: "numbers" });
  #rows = h("div", { class: "rows" });
  #code = h("pre", { class: "code" });
  /** @type {Mark[]} */
  #marks = [];
  #frame = 0;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {import("./highlight.js").Grammar} grammar
   */
  constructor(area, grammar) {
    this.#area = area;
    this.#grammar = grammar;
    Object.assign(area, { wrap: "off", spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    const box = h("div", { class: "editor" }, h("div", { class: "paint", "aria-hidden": "true" }, this.#rows, this.#code, this.#numbers));
    area.replaceWith(box);
    box.append(area);

    area.addEventListener("input", () => this.mark([]));
    area.addEventListener("scroll", () => this.#paint());
    area.addEventListener("keydown", (event) => this.#onKey(event));
    // An input method underlines the textarea's own text, so that must show.
    area.addEventListener("compositionstart", () => box.classList.add("composing"));
    area.addEventListener("compositionend", () => box.classList.remove("composing"));
    new ResizeObserver(() => this.#paint()).observe(area);
  }

  /**
   * Replaces the text. Marks go, and the view stays where it is unless told otherwise.
   * @param {string} text
   */
  show(text, fromTop = false) {
    if (this.#area.value === text && !fromTop) return;
    this.#area.value = text;
    if (fromTop) {
      this.#area.setSelectionRange(0, 0);
      this.#area.scrollTo(0, 0);
    }
    this.mark([]);
  }

  /**
   * Marks lines until the next edit. The first mark of a line wins.
   * @param {Mark[]} marks
   */
  mark(marks) {
    this.#marks = marks;
    this.#frame ||= requestAnimationFrame(() => this.#paint());
  }

  /**
   * Puts the caret on a line.
   * @param {number} line from 1
   */
  goTo(line) {
    const area = this.#area;
    const start = skipLines(area.value, 0, line - 1);
    area.setSelectionRange(start, start);
    area.focus();
    area.scrollTo(0, line * lineHeight - area.clientHeight / 2);
  }

  #paint() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const { value, scrollTop, scrollLeft, clientHeight } = this.#area;
    if (clientHeight === 0) return;
    const first = Math.max(0, Math.floor(scrollTop / lineHeight) - 1);
    const from = skipLines(value, 0, first);
    const to = skipLines(value, from, Math.ceil(clientHeight / lineHeight) + 2);
    const lines = value.slice(from, to).split("\n").map((text, i) => {
      const number = first + i + 1;
      return { text, number, mark: this.#marks.find(({ line }) => line === number) };
    });

    fill(this.#code, highlight(this.#grammar, value, from, to));
    fill(this.#numbers, lines.map(({ number, mark }) => h("div", { class: mark?.severity }, String(number))));
    // A marked row repeats its line unseen, so that the message follows it.
    fill(this.#rows, lines.map(({ text, mark }) =>
      h("div", { class: mark?.severity }, mark && [h("span", {}, text), h("em", {}, mark.message.slice(0, 200).split("\n")[0])])));
    const top = `${first * lineHeight - scrollTop}px`;
    this.#numbers.style.translate = `0 ${top}`;
    this.#code.style.translate = this.#rows.style.translate = `${-scrollLeft}px ${top}`;
  }

  /**
   * Enter keeps the indentation, and Ctrl+] and Ctrl+[ change it. Tab is left to
   * move the focus.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const command = event.ctrlKey || event.metaKey;
    const newLine = event.key === "Enter" && !command;
    const shift = command && !event.altKey && (event.key === "]" || event.key === "[");
    if (event.isComposing || !(newLine || shift)) return;
    event.preventDefault();
    const area = this.#area;
    const start = area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;
    if (newLine) {
      insert(`\n${/^[ \t]*/.exec(area.value.slice(start, area.selectionStart))?.[0]}`);
      return;
    }
    const [end] = area.value.slice(area.selectionEnd).split("\n", 1);
    area.setSelectionRange(start, area.selectionEnd + end.length);
    const block = area.value.slice(start, area.selectionEnd);
    const shifted = event.key === "]" ? block.replace(/^(?=.)/gm, indentation) : block.replace(/^(?:\t| {1,2})/gm, "");
    insert(shifted);
    area.setSelectionRange(start, start + shifted.length);
  }
}

/**
 * Types into the focused field. No newer API keeps the edit in the undo history.
 * @param {string} text
 */
function insert(text) {
  document.execCommand("insertText", false, text);
}

/**
 * The offset that lies some lines on, or the text's end.
 * @param {string} text
 * @param {number} offset
 * @param {number} lines
 */
function skipLines(text, offset, lines) {
  for (; lines > 0; lines--) {
    offset = text.indexOf("\n", offset) + 1;
    if (offset === 0) return text.length;
  }
  return offset;
}
