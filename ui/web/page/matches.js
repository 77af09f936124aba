// Matches and groups, highlighted in a text.

import { h } from "./dom.js";

/** How many colours the groups cycle through, as in regex.css. */
const colours = 4;
/** How much of an unmatched stretch shows at each end of an excerpt. */
const context = 400;
/** The longest text, and the most matches, that are traced back to the sample. */
const maxLength = 100_000;
const maxMatches = 300;

/** @param {number} index of a group, from 0 */
export const groupClass = (index) => `group-${index % colours}`;

/**
 * Cuts a text into plain and marked parts. A match that overlaps an earlier one
 * is passed over, and where groups nest the later one shows.
 * @param {string} text
 * @param {Match[]} matches in the text's order
 * @param {(plain: string) => string} [shorten]
 */
export function markMatches(text, matches, shorten = (plain) => plain) {
  /** @type {(HTMLElement | string)[]} */
  const parts = [];
  let done = 0;
  for (const { start, end, groups = [] } of matches) {
    if (start < done || end > text.length) continue;
    const edges = groups.flatMap((group) => [group.start, group.end]).filter((edge) => edge > start && edge < end);
    const cuts = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
    parts.push(shorten(text.slice(done, start)), h("mark", {}, cuts.slice(1).map((to, i) => {
      const group = groups.findLastIndex((span) => span.start <= cuts[i] && to <= span.end);
      return h("span", { class: group >= 0 && groupClass(group) }, shorten(text.slice(cuts[i], to)));
    })));
    done = end;
  }
  return [...parts, shorten(text.slice(done))];
}

/** @param {string} plain */
export function excerpt(plain) {
  return plain.length > 3 * context ? `${plain.slice(0, context)} … ${plain.slice(-context)}` : plain;
}

/**
 * Places the steps' matches in the sample that the run began with. Earlier rules
 * may have changed the text, so a match is placed only if its words stand in the
 * sample as often as in the text that its rule got.
 * @param {string} sample
 * @param {TraceStep[]} steps
 */
export function placeInSample(sample, steps) {
  if (sample.length > maxLength) return [];
  const all = steps.flatMap(({ before = "", found = [] }) => found.map((match) => ({ before, match })));
  return all.slice(0, maxMatches).flatMap(({ before, match }) => {
    if (before === sample) return [match];
    const words = before.slice(match.start, match.end);
    const [there, here] = [occurrences(before, words), occurrences(sample, words)];
    const start = there.length === here.length ? here[there.indexOf(match.start)] : undefined;
    if (start === undefined) return [];
    /** @param {Span} span */
    const shift = (span) => ({ ...span, start: span.start + start - match.start, end: span.end + start - match.start });
    return [{ ...shift(match), groups: match.groups?.map(shift) }];
  }).sort((a, b) => a.start - b.start);
}

/**
 * @param {string} text
 * @param {string} words
 */
function occurrences(text, words) {
  const starts = [];
  for (let at = words ? text.indexOf(words) : -1; at >= 0; at = text.indexOf(words, at + words.length)) starts.push(at);
  return starts;
}
