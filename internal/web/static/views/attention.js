// The overview's list of things to look into: the objects of any kind that are not healthy.

import { allObjects } from '../app/navigation.js';
import { href, reference } from '../app/route.js';
import { card, healthTone, since, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { number } from '../text/format.js';
import { notHealthy } from './fleet.js';

/** @param {import('../api/health.js').Health} health */
function why({ object: { metadata: { finalizers } }, health, reason, cause }) {
  if (health === 'Terminating') return `Being deleted${finalizers?.length ? `, and held by ${finalizers.join(', ')}` : ''}`;
  return typeof cause?.message === 'string' && cause.message ? `${reason}: ${cause.message}` : reason;
}

/** @param {import('./fleet.js').Trouble['some'][number]} one */
function item(one) {
  const { kind, metadata } = one.object;
  const open = reference(one.resource, metadata);
  return h('li', {}, h('a', { href: href({ open }), 'data-key': open, title: one.health },
    status(healthTone(one.health), [h('strong', {}, metadata.name), ' ', h('small', {}, `${kind} in ${metadata.annotations?.['kcpedia.io/path']}`)]),
    since(one.since),
    h('p', {}, why(one))));
}

/** @param {import('./fleet.js').Fleet} fleet */
export function attention({ troubles }) {
  const all = troubles.reduce((sum, { total }) => sum + total, 0);
  /** @param {string} health @param {string} text */
  const link = (health, text) => h('a', { href: href({ resource: allObjects, health }), 'data-key': `all ${health}` }, text);
  return card('Needs attention', all > 0 && link(notHealthy, `All ${number(all)}`),
    all === 0 && h('p.more', {}, status('good', 'All that you can see is healthy.')),
    troubles.filter(({ total }) => total > 0).map(({ health, total, some }) => [
      h('ul.attention', { 'aria-label': health }, some.map(item)),
      total > some.length && h('p.more', {}, link(health, `${number(total - some.length)} more ${health.toLowerCase()}`)),
    ]));
}
