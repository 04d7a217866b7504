// The overview's list of things to look into: unhealthy bindings, and deletions that are held up.

import { allObjects } from '../app/navigation.js';
import { href, reference } from '../app/route.js';
import { card, since, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { number } from '../text/format.js';
import { beingDeleted, bindings } from './fleet.js';

/** @typedef {import('../api/client.js').KubeObject} KubeObject */

/**
 * @param {string} resource @param {KubeObject} object @param {'warn' | 'bad'} tone
 * @param {string | undefined} time @param {string} why
 */
function item(resource, { kind, metadata }, tone, time, why) {
  const open = reference(resource, metadata);
  return h('li', {}, h('a', { href: href({ open }), 'data-key': open },
    status(tone, [h('strong', {}, metadata.name), ' ', h('small', {}, `${kind} in ${metadata.annotations?.['kcpedia.io/path']}`)]),
    since(time),
    h('p', {}, why)));
}

/** @param {KubeObject} binding */
function bindingItem(binding) {
  /** @type {{type: string, status: string, reason?: string, message?: string, lastTransitionTime?: string}[]} */
  const conditions = binding.status?.conditions ?? [];
  const failing = conditions.filter((condition) => condition.status === 'False');
  // Ready only sums up the others.
  const cause = failing.find(({ type }) => type !== 'Ready') ?? failing[0];
  return item(bindings, binding, binding.status?.phase === 'Bound' ? 'warn' : 'bad',
    cause?.lastTransitionTime ?? binding.metadata.creationTimestamp, cause?.message || cause?.reason || 'Not bound yet');
}

/** @param {{resource: string, object: KubeObject}} deleting */
function deletingItem({ resource, object }) {
  const { deletionTimestamp, finalizers } = object.metadata;
  return item(resource, object, 'warn', deletionTimestamp, `Being deleted${finalizers?.length ? `, and held by ${finalizers.join(', ')}` : ''}`);
}

/** @param {import('./fleet.js').Fleet} fleet */
export function attention({ troubled, deleting, moreDeleting, bindings: [, ...unwell] }) {
  const moreTroubled = unwell.reduce((sum, { total }) => sum + total, 0) - troubled.length;
  const { field } = beingDeleted;
  return card('Needs attention', null,
    troubled.length + deleting.length === 0 && h('p.more', {}, status('good', 'No binding that you can see is unhealthy, and no deletion is held up.')),
    troubled.length > 0 && h('ul.attention', {}, troubled.map(bindingItem)),
    moreTroubled > 0 && h('p.more', {}, `${number(moreTroubled)} more unhealthy: the chart's bars lead to them`),
    deleting.length > 0 && h('ul.attention', {}, deleting.map(deletingItem)),
    moreDeleting > 0 && h('p.more', {}, h('a', { href: href({ resource: allObjects, fields: field, sort: field }), 'data-key': field }, `${number(moreDeleting)} more being deleted`)));
}
