// Builds and updates elements. Text only ever becomes a text node, so what users send cannot become markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[T]} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Makes an element hold these children, but keeps the nodes that it can, so that a click, the focus and a selection
 * survive a refresh. The children must have no listeners.
 * @param {Element} parent @param {Child[]} children
 */
export function show(parent, ...children) {
  const wanted = [...html("div", {}, ...children).childNodes];
  wanted.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName === node.nodeName && old instanceof Element && node instanceof Element) {
      old.getAttributeNames().forEach((name) => node.hasAttribute(name) || old.removeAttribute(name));
      for (const { name, value } of node.attributes) old.setAttribute(name, value);
      show(old, ...node.childNodes);
    } else if (!old.isEqualNode(node)) {
      old.replaceWith(node);
    }
  });
  [...parent.childNodes].slice(wanted.length).forEach((extra) => extra.remove());
}
