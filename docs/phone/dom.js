// Builds elements and brings the page up to date. Strings only ever become text, so no name can turn into markup.
"use strict";

/**
 * @typedef {Node | string | false | null | undefined} Child Whatever is false or empty is left out.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes
 */

const HANDLERS = ["onclick", "onchange", "onsubmit"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {...Child} children */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Gives `parent` these children, changing only what differs. That keeps the keyboard's focus where it is, and keeps a
 * screen reader from speaking everything again. An element with a `data-key` is only ever matched with its namesake.
 * @param {Element} parent @param {Child[]} children
 */
function update(parent, children) {
  /** @param {Node} node */
  const identity = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const unused = [...parent.childNodes];
  const nodes = wanted.map((fresh) => {
    const index = unused.findIndex((old) => identity(old) === identity(fresh));
    return index < 0 ? fresh : copyInto(unused.splice(index, 1)[0], fresh);
  });
  for (const node of unused) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @param {Node} old @param {Node} fresh */
function copyInto(old, fresh) {
  if (old instanceof Element && fresh instanceof Element) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(fresh, name));
    update(old, [...fresh.childNodes]);
  } else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  return old;
}
