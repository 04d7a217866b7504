// What every view is read from: a scope, perhaps a past time, and perhaps a provider's export or slice.

import { segment } from '../api/client.js';
import { since } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { current, href, parseThrough } from './route.js';

/** @typedef {import('./route.js').Route} Route */

/** Views start again when this changes. @param {Route} route */
export function viewpointKey({ scope, through, at }) {
  return JSON.stringify([scope, through, at]);
}

/**
 * Returns the client and the user that the views get. Through an export or a slice, a fleet reader is a provider like any other.
 * @param {import('../api/client.js').Client} client @param {import('./session.js').User} user @param {Route} route
 */
export function fromViewpoint(client, user, { scope, through, at }) {
  const provided = parseThrough(through);
  const mount = provided ? `/services/kcpedia/${provided.type}s/${segment(provided.id)}/scopes` : client.options.mount;
  return { client: client.with({ scope: scope || '*', mount, at }), user: provided ? { ...user, fleetReader: false } : user };
}

/** @param {string} at It may be any time that the server takes. */
function describeTime(at) {
  if (!/^\d{4}-.*T/.test(at) || Number.isNaN(Date.parse(at))) return h('strong', {}, at);
  return [h('strong', {}, new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' })), h('span', { 'aria-live': 'off' }, ' (', since(at), ' ago)')];
}

/** Marks the whole page while it shows the past, or only what an export gives its provider. @param {AbortSignal} signal */
export function viewpointBanner(signal) {
  const element = h('div.viewpoint', { role: 'status' });
  function render() {
    const route = current();
    const provided = parseThrough(route.through);
    fill(element,
      route.at && h('p.past', { 'data-tone': 'warn' }, icon('clock'),
        h('span', {}, 'You are viewing the past: ', describeTime(route.at)),
        h('a.button', { href: href({ ...route, at: '', page: '' }) }, 'Back to now')),
      provided && h('p.through', { 'data-tone': 'accent' }, icon('exports'),
        h('span', {}, `You see only what the ${provided.type} `, h('strong', {}, provided.id), ' gives its provider'),
        h('a.button', { href: href({ view: 'export', through: '', scope: '' }) }, 'Leave')));
  }
  addEventListener('hashchange', render, { signal });
  render();
  return element;
}
