// Finding and making elements. Nothing here reads a string as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. An attribute that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's content.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const content = new DocumentFragment();
  for (const child of children.flat()) if (child) content.append(child);
  element.replaceChildren(content);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return element;
}

/** @param {string} name */
export function meta(name) {
  return document.querySelector(`meta[name="${name}"]`)?.getAttribute("content") ?? "";
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string | boolean | undefined>} [attributes]
 */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.onclick = () => void action();
  return element;
}

/**
 * A count with its noun, such as "1 match" or "2 matches".
 * @param {number} n
 * @param {string} one
 */
export function count(n, one, many = `${one}s`) {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

/**
 * The value of a field, by its id.
 * @param {string} id
 */
export function valueOf(id) {
  return /** @type {HTMLInputElement} */ (byId(id, HTMLElement)).value;
}

/**
 * Sets a field's value, as typing would.
 * @param {string} id
 * @param {string} value
 */
export function setValue(id, value) {
  const field = /** @type {HTMLInputElement} */ (byId(id, HTMLElement));
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * The number in a field, or undefined if it is empty.
 * @param {string} id
 */
export function integerOf(id) {
  return valueOf(id) === "" ? undefined : Math.trunc(Number(valueOf(id)));
}
