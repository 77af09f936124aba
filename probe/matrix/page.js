// What the probe does on the host's page, and on the canary's.

/** @returns {[string, string]} the token and the advertised sandbox origin */
export function metaTags() {
  /** @param {string} name */
  const meta = (name) => document.querySelector(`meta[name="${name}"]`)?.getAttribute("content") ?? "";
  return [meta("vaude-session"), meta("vaude-sandbox-origin")];
}

/**
 * @param {string} id
 * @returns {HTMLTextAreaElement | null}
 */
function control(id) {
  return document.querySelector(`[data-testid="${id}"]`);
}

/** @param {string[]} ids */
export function hasAny(ids) {
  return ids.some(control);
}

/** @param {string} id */
export function read(id) {
  const element = control(id);
  return element?.value ?? element?.textContent ?? "";
}

/**
 * Types into fields, and reports whether they are all there.
 * @param {Record<string, string>} fields
 */
export function fill(fields) {
  return Object.entries(fields).every(([id, text]) => {
    const field = control(id);
    if (!field) return false;
    // A framework may shadow `value` on the element, to tell typing from its own writes.
    Reflect.set(Object.getPrototypeOf(field), "value", text, field);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  });
}

/**
 * Opens a bench, fills it and presses its button, if it is ready for that.
 * @param {string} bench
 * @param {Record<string, string>} fields
 */
export function operate(bench, fields) {
  control(`${bench}-tab`)?.click();
  const button = control(`${bench}-run`);
  if (!button || !fill(fields) || button.disabled) return false;
  button.click();
  return true;
}

/**
 * Embeds a document, and waits until it has loaded or been refused.
 * @param {string} url
 */
export function embed(url) {
  return new Promise((resolve) => {
    const frame = Object.assign(document.createElement("iframe"), { src: url, onload: () => resolve(true) });
    document.documentElement.append(frame);
  });
}

/** @param {string[]} urls */
export function startWorkers(urls) {
  // The array keeps the Workers from being collected.
  Object.assign(globalThis, { workers: urls.map((url) => new Worker(url)) });
}

/** Writes out what the page keeps in cookies and Web Storage. */
export function stored() {
  return JSON.stringify([document.cookie, Object.entries(localStorage), Object.entries(sessionStorage)]);
}
