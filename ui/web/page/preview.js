// Shows a card's HTML in a frame that runs no script and loads nothing.
//
// The frame's sandbox and its own CSP each stop scripts, and the CSP stops loads.
// It shares the page's origin so that the page can fill it and hear its clicks.
// What a CSP does not cover, such as a hint to connect early, is taken out here.

import { fill, h } from "./dom.js";

const unwanted = "script, link, meta, base, iframe, frame, object, embed, set, animate[attributeName$=href]";
const unwantedAttribute = /^(?:on.*|(?:xlink:)?href|ping|action|formaction|autofocus)$/i;

// A form's fields can shadow its own methods, so these come from the prototype.
const { closest, getAttribute, getAttributeNames, remove, removeAttribute } = Element.prototype;

export class Preview {
  /** @type {Promise<{body: HTMLElement, template: HTMLTemplateElement}>} */
  #ready;

  /**
   * @param {HTMLElement} parent
   * @param {string} title
   * @param {(step: {button: string} | {trigger: string}) => void} [onButton] hears the card's buttons
   */
  constructor(parent, title, onButton) {
    const frame = h("iframe", { title, src: "/preview.html", sandbox: "allow-same-origin", "data-testid": `${parent.id}-frame` });
    this.#ready = new Promise((resolve) => {
      frame.onload = () => {
        const inner = /** @type {Document} */ (frame.contentDocument);
        inner.addEventListener("click", (event) => {
          const pressed = closest.call(event.target, "[risu-trigger], [risu-btn]");
          if (!pressed) return;
          const trigger = getAttribute.call(pressed, "risu-trigger");
          onButton?.(trigger ? { trigger } : { button: getAttribute.call(pressed, "risu-btn") ?? "" });
        });
        // A file dropped on the frame opens like one dropped anywhere else.
        inner.addEventListener("dragover", (event) => dispatchEvent(new DragEvent(event.type, { dataTransfer: event.dataTransfer })));
        resolve({ body: inner.body, template: inner.createElement("template") });
      };
    });
    parent.append(frame);
  }

  /**
   * Replaces the frame's content, and returns its body.
   * @param {(parse: (html: string) => DocumentFragment) => import("./dom.js").Child[]} build
   */
  async show(build) {
    const { body, template } = await this.#ready;
    fill(body, build((html) => disarm(template, html)));
    return body;
  }
}

/**
 * Parses markup where it is inert, under the frame's CSP and not the page's.
 * @param {HTMLTemplateElement} template
 * @param {string} html
 */
function disarm(template, html) {
  // eslint-disable-next-line no-restricted-properties -- the one place that reads markup
  template.innerHTML = html;
  for (const element of template.content.querySelectorAll(unwanted)) remove.call(element);
  for (const element of template.content.querySelectorAll("*")) {
    for (const name of getAttributeNames.call(element)) {
      const inDocument = name.endsWith("href") && getAttribute.call(element, name)?.startsWith("#");
      if (unwantedAttribute.test(name) && !inDocument) removeAttribute.call(element, name);
    }
  }
  // The template is used again, so its nodes move out.
  const content = template.ownerDocument.createDocumentFragment();
  content.append(template.content);
  return content;
}
