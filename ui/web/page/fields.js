// Labelled form fields for JSON values.

import { h } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {"line" | "code" | "text" | "lines" | "number" | "switch" | "one" | "some"} type
 * @property {[string | number | boolean, string][]} [choices] values and their labels, for "one" and "some"
 */

/**
 * Draws a field. It reports a value only when the person changes it.
 * @param {Field} field
 * @param {unknown} value
 * @param {(value: unknown) => void} change
 */
export function drawField({ key, label, type, choices = [] }, value, change) {
  if (type === "some") return h("fieldset", { class: "field wide" }, h("legend", {}, label), checkboxes(choices, value, change));
  if (type === "switch") return h("label", { class: "check" }, checkbox(Boolean(value), change, { name: key }), label);
  const control = type === "one" ? menu(choices, value, change) : textField(type, value, change);
  control.name = key;
  return h("label", { class: control instanceof HTMLTextAreaElement ? "field wide" : "field" }, h("span", {}, label), control);
}

/**
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 * @param {Record<string, string>} [attributes]
 */
export function checkbox(checked, change, attributes = {}) {
  const box = h("input", { type: "checkbox", checked, ...attributes });
  box.onchange = () => change(box.checked);
  return box;
}

/**
 * Values that are not among the choices stay in the list.
 * @param {NonNullable<Field["choices"]>} choices
 * @param {unknown} value
 * @param {(value: unknown[]) => void} change
 */
function checkboxes(choices, value, change) {
  const chosen = new Set(Array.isArray(value) ? value : []);
  return choices.map(([choice, label]) => h("label", { class: "check" }, checkbox(chosen.has(choice), (checked) => {
    if (checked) chosen.add(choice);
    else chosen.delete(choice);
    change([...chosen]);
  }), label));
}

/**
 * @param {NonNullable<Field["choices"]>} choices
 * @param {unknown} value
 * @param {(value: unknown) => void} change
 */
function menu(choices, value, change) {
  /** @type {[unknown, string][]} */
  const all = choices.some(([choice]) => choice === value) ? choices : [...choices, [value, String(value ?? "(not set)")]];
  const select = h("select", {}, all.map(([choice, label]) => h("option", { selected: choice === value }, label)));
  select.onchange = () => change(all[select.selectedIndex][0]);
  return select;
}

/**
 * @param {Field["type"]} type
 * @param {unknown} value
 * @param {(value: unknown) => void} change
 */
function textField(type, value, change) {
  const control = type === "line" || type === "number"
    ? h("input", { type: type === "number" ? "number" : "text" })
    : h("textarea", { class: type, rows: 1, spellcheck: "false" });
  control.value = Array.isArray(value) ? value.join("\n") : String(value ?? "");
  control.oninput = () => {
    if (type === "number") change(control.value === "" ? null : Number(control.value));
    else change(type === "lines" ? control.value.split("\n").filter(Boolean) : control.value);
  };
  return control;
}
