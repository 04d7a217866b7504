// Builds elements. A string is only ever a text node or an attribute's value.

import { postponeWhilePressed } from './press.js';

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * Makes an element from a tag with classes, such as 'a.button'. Among the
 * attributes, onclick is a listener and --width a CSS variable.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T | `${T}.${string}`} selector @param {Attributes} [attributes] @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(/** @type {T} */ (tag));
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (name.startsWith('--')) element.style.setProperty(name, String(value));
    else if (value === undefined) continue;
    else if (typeof value !== 'boolean' || name.startsWith('aria-')) element.setAttribute(name, String(value));
    else element.toggleAttribute(name, value);
  }
  element.append(fragment(children));
  return element;
}

/** @param {Child[]} children */
function fragment(children) {
  const nodes = new DocumentFragment();
  for (const child of children.flat(2)) {
    if (child || child === 0) nodes.append(typeof child === 'number' ? String(child) : child);
  }
  return nodes;
}

/**
 * Replaces an element's children, unless they would be the same, so that a selection
 * survives a refresh. Focus, and the fold of a summary, go to the element with the same data-key.
 * @param {Element} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  if (postponeWhilePressed(parent, () => fill(parent, ...children))) return;
  const next = fragment(children);
  const folds = new Map(summariesIn(parent).map(({ key, details }) => [key, details.open]));
  for (const { key, details } of summariesIn(next)) details.open = folds.get(key) ?? details.open;

  const [old, fresh] = [parent.childNodes, next.childNodes];
  if (old.length === fresh.length && [...old].every((node, i) => node.isEqualNode(fresh[i]))) return;
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  parent.replaceChildren(next);
  if (key) focusKey(parent, key);
}

/** @param {ParentNode} parent */
function summariesIn(parent) {
  return [...parent.querySelectorAll('details > summary[data-key]')].map((summary) =>
    ({ key: summary.getAttribute('data-key'), details: /** @type {HTMLDetailsElement} */ (summary.parentElement) }));
}

/** @param {ParentNode} parent @param {string} key */
export function focusKey(parent, key) {
  const element = parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
}
