// Small pieces that several views use.

import { age } from '../text/format.js';
import { fill, h } from './dom.js';
import { icon } from './icons.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {'good' | 'warn' | 'bad' | 'neutral' | 'accent'} Tone */

/** @type {Map<unknown, Tone>} */
const phases = new Map(Object.entries(/** @type {const} */ ({
  Ready: 'good', Bound: 'good', Active: 'good', Live: 'good',
  Binding: 'warn', Initializing: 'warn', Scheduling: 'warn', Listing: 'warn', Terminating: 'warn', Deleting: 'warn',
  Stale: 'bad', Unavailable: 'bad', Failed: 'bad',
})));

/** @param {unknown} phase */
export function phaseTone(phase) {
  return phases.get(phase) ?? 'neutral';
}

/** @type {Map<unknown, Tone>} */
const healths = new Map(Object.entries(/** @type {const} */ ({ Healthy: 'good', Progressing: 'accent', Unhealthy: 'bad', Terminating: 'warn' })));

/** @param {unknown} health One of the server's four states. */
export function healthTone(health) {
  return healths.get(health) ?? 'neutral';
}

/**
 * Colours the conditions that the server's rule of health reads in any kind. Of
 * any other, such as Suspended, nothing says whether it is good for it to be true.
 * @param {string} type @param {unknown} status @param {unknown} [severity] @returns {Tone}
 */
export function conditionTone(type, status, severity) {
  const isSummary = type === 'Ready' || type === 'Available';
  if (status === 'False' && (isSummary ? severity !== 'Info' : severity === 'Error' || severity === 'Warning')) return 'bad';
  if (status === 'True' && /^(?:Stalled|Degraded|Failed)$|Failure$/.test(type)) return 'bad';
  if (isSummary && status) return status === 'True' ? 'good' : 'accent';
  return type === 'Reconciling' && status === 'True' ? 'accent' : 'neutral';
}

/** A coloured dot, with the words that say the same. @param {Tone} tone @param {Child} text */
export function status(tone, text) {
  return h('span.status', { 'data-tone': tone }, text);
}

/** An age that [keepAges] keeps up to date. @param {string | undefined} timestamp */
export function since(timestamp) {
  return timestamp && h('time', { datetime: timestamp, title: new Date(timestamp).toLocaleString() }, age(timestamp));
}

export function keepAges() {
  setInterval(() => {
    for (const time of document.querySelectorAll('time')) fill(time, age(time.dateTime));
  }, 1000);
}

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const button = h('button.button.quiet', { type: 'button', 'aria-label': label, 'data-key': label, 'aria-live': 'polite' }, icon('copy'), 'Copy');
  button.addEventListener('click', async () => {
    const copied = await navigator.clipboard?.writeText(text()).then(() => true, () => false);
    fill(button, icon(copied ? 'check' : 'warning'), copied ? 'Copied' : 'Not allowed');
    setTimeout(() => fill(button, icon('copy'), 'Copy'), 1500);
  });
  return button;
}

/** @param {import('./dom.js').Attributes} attributes */
export function textInput(attributes) {
  return h('input', { type: 'text', autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });
}

/** @param {HTMLInputElement} input */
export function searchBox(input) {
  return h('div.search', {}, icon('search'), input);
}

/** A list of terms, less those that have no value. @param {Record<string, Child>} entries */
export function facts(entries) {
  return h('dl.facts', {}, Object.entries(entries).filter(([, value]) => value).map(([term, value]) => [h('dt', {}, term), h('dd', {}, value)]));
}

/** @param {string} title @param {Child} aside @param {Child[]} content */
export function card(title, aside, ...content) {
  return h('section.card', { 'aria-label': title }, h('header', {}, h('h2', {}, title), aside), ...content);
}
