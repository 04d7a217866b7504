// A row of links, each of which sets one key of the route.

import { healthStates } from '../api/objects.js';
import { href } from '../app/route.js';
import { number } from '../text/format.js';
import { healthTone, status } from './controls.js';
import { h } from './dom.js';

/** @typedef {{value: string, label: string, count?: number, tone?: import('./controls.js').Tone, title?: string}} Choice */

/** @param {string} name @param {import('../app/route.js').Route} route @param {keyof typeof route} key @param {Choice[]} all */
export function choices(name, route, key, all) {
  // A link may hold a value that is not on offer, and it still filters.
  const shown = all.some(({ value }) => value === route[key]) ? all : [...all, { value: route[key], label: route[key] }];
  return h('div.choices', { role: 'group', 'aria-label': name }, h('span.dim', {}, name), shown.map(({ value, label, count, tone, title }) =>
    h('a', { href: href({ ...route, [key]: value, page: '' }), title, 'data-key': `${key}=${value}`, 'aria-current': value === route[key] ? 'true' : undefined },
      tone ? status(tone, label) : h('span', {}, label), count !== undefined && [' ', h('small', {}, number(count))])));
}

const unwell = healthStates.filter((state) => state !== 'Healthy');

/** @param {import('../app/route.js').Route} route @param {import('../api/counts.js').Counts} [byHealth] */
export function healthChoices(route, byHealth) {
  const countOf = (/** @type {string[]} */ states) => byHealth && states.reduce((sum, state) => sum + (byHealth.groups.get(state) ?? 0), 0);
  return choices('Health', route, 'health', [
    { value: '', label: 'Any', count: byHealth?.total },
    { value: unwell.join(), label: 'Not healthy', count: countOf(unwell) },
    ...healthStates.map((state) => ({ value: state, label: state, tone: healthTone(state), count: countOf([state]) })),
  ]);
}
