// Colours for the editor. They are a guess for the eye, and decide nothing.

import { h } from "./dom.js";

/**
 * Each group's name is a class. Literals may span lines, so they are looked for
 * from the start of the text, and words only in what is on screen.
 * @typedef {{literals: RegExp, words: RegExp}} Grammar
 */

const quoted = ['"', "'", "`"].map((quote) => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}?`);
const keywords = "and|break|continue|do|else|elseif|end|for|function|goto|if|in|local|not|or|repeat|return|then|until|while";

/** @type {Record<"lua" | "data", Grammar>} */
export const grammars = {
  lua: {
    literals: new RegExp(
      String.raw`(?<comment>--\[(=*)\[[^]*?(?:\]\2\]|$)|--.*)|(?<string>\[(=*)\[[^]*?(?:\]\4\]|$)|${quoted.join("|")})`,
      "g",
    ),
    words: new RegExp(String.raw`\b(?:(?<keyword>${keywords})\b|(?<constant>(?:true|false|nil)\b|\d[\w.]*)|(?<call>\w+(?=\()))`, "g"),
  },
  data: {
    literals: new RegExp(String.raw`(?<key>"[\w$. -]{0,80}"(?=:))|(?<string>${quoted[0]})|(?<comment>(?<!\S)#.*)`, "g"),
    words: /\b(?:(?<key>\w+(?=:))|(?<constant>(?:true|false|null)\b|\d[\w.]*))/g,
  },
};

/** The most coloured spans on screen, so that a minified script stays quick. */
const maxSpans = 3000;

/**
 * Colours a part of a text.
 * @param {Grammar} grammar
 * @param {string} text
 * @param {number} from
 * @param {number} to
 */
export function highlight(grammar, text, from, to) {
  /** @type {(HTMLElement | string)[]} */
  const out = [];
  let done = from;
  /**
   * @param {RegExpExecArray} match
   * @param {number} start
   */
  const colour = (match, start) => {
    const end = Math.min(start + match[0].length, to);
    if (end <= done || out.length > 2 * maxSpans) return;
    const name = Object.entries(match.groups ?? {}).find(([, value]) => value !== undefined)?.[0];
    out.push(text.slice(done, Math.max(done, start)), h("span", { class: name }, text.slice(Math.max(done, start), end)));
    done = end;
  };
  /** @param {number} end */
  const colourWords = (end) => {
    const start = done;
    if (out.length > 2 * maxSpans) return;
    for (const word of text.slice(start, Math.max(start, end)).matchAll(grammar.words)) colour(word, start + word.index);
  };

  for (const literal of text.slice(0, to).matchAll(grammar.literals)) {
    if (literal.index > done) colourWords(literal.index);
    colour(literal, literal.index);
  }
  colourWords(to);
  return [...out, text.slice(done, to)];
}
