// Edits JSON as text. All that an edit does not touch stays as it was written:
// unknown keys, the order of keys, layout, and numbers too long for JavaScript.
// Each function takes valid JSON, and a path that exists unless it says otherwise.

/** @typedef {(string | number)[]} Path */

/**
 * A value's place in the text. Its lead is where its key starts, if it has one.
 * @typedef {{key?: string, lead: number, start: number, end: number, items: Place[]}} Place
 */

const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s{}[\],:"]+/g;

/** @param {string} text */
function scan(text) {
  /** @type {Place[]} */
  const open = [{ lead: 0, start: -1, end: 0, items: [] }];
  /** @type {{key: string, lead: number} | undefined} */
  let named;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    const parent = open[open.length - 1];
    if (token === "}" || token === "]") {
      parent.end = index + 1;
      open.pop();
    } else if (text[parent.start] === "{" && !named) {
      named = { key: JSON.parse(token), lead: index };
    } else {
      const place = { lead: index, start: index, end: index + token.length, items: [], ...named };
      named = undefined;
      parent.items.push(place);
      if (token === "{" || token === "[") open.push(place);
    }
  }
  return open[0].items[0];
}

/**
 * Of two equal keys the last counts, as in JSON.parse.
 * @param {Place} parent
 * @param {string | number} step
 */
const child = (parent, step) => (typeof step === "number" ? parent.items[step] : parent.items.findLast(({ key }) => key === step));

/**
 * @param {string} text
 * @param {Path} path
 */
function find(text, path) {
  return path.reduce((parent, step) => {
    const place = child(parent, step);
    if (!place) throw new RangeError(`the JSON has no ${path.join(".")}`);
    return place;
  }, scan(text));
}

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 */
const splice = (text, start, end, insert = "") => text.slice(0, start) + insert + text.slice(end);

/**
 * Writes a value to stand at a place: on one line, or indented like that place.
 * @param {unknown} value
 * @param {string} space the white space before the place
 */
const write = (value, space) => (space.includes("\n") ? JSON.stringify(value, undefined, 2).replaceAll("\n", space) : JSON.stringify(value));

/**
 * @param {string} text
 * @param {Place} place
 */
function spaceBefore(text, { lead }) {
  const space = text.slice(text.slice(0, lead).trimEnd().length, lead);
  return space.slice(Math.max(0, space.lastIndexOf("\n")));
}

/**
 * Sets a value. The path's last step may be a new key, or the index after a list's end.
 * @param {string} text
 * @param {Path} path
 * @param {unknown} value
 */
export function set(text, path, value) {
  const parent = find(text, path.slice(0, -1));
  const step = path[path.length - 1];
  const old = child(parent, step);
  if (old) return splice(text, old.start, old.end, write(value, spaceBefore(text, old)));
  const key = typeof step === "string" ? `${JSON.stringify(step)}: ` : "";
  const last = parent.items.at(-1);
  if (last) {
    const space = spaceBefore(text, last);
    return splice(text, last.end, last.end, `,${space}${key}${write(value, space)}`);
  }
  const outer = `\n${spaceBefore(text, parent).split("\n")[1] ?? ""}`;
  return splice(text, parent.start + 1, parent.end - 1, `${outer}  ${key}${write(value, `${outer}  `)}${outer}`);
}

/**
 * Removes an item of a list.
 * @param {string} text
 * @param {Path} path of the list
 * @param {number} index
 */
export function remove(text, path, index) {
  const { start, end, items } = find(text, path);
  if (items.length === 1) return splice(text, start + 1, end - 1);
  return index === 0 ? splice(text, items[0].start, items[1].start) : splice(text, items[index - 1].end, items[index].end);
}

/**
 * Swaps an item of a list with the next.
 * @param {string} text
 * @param {Path} path of the list
 * @param {number} index
 */
export function swap(text, path, index) {
  const [a, b] = find(text, path).items.slice(index);
  return splice(text, a.start, b.end, text.slice(b.start, b.end) + text.slice(a.end, b.start) + text.slice(a.start, a.end));
}
