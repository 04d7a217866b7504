// An object's metadata and conditions.

import { conditionTone, facts, healthTone, since, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { notice } from '../parts/states.js';

/** @typedef {{type: unknown, status: unknown, reason?: unknown, message?: unknown, lastTransitionTime?: unknown, severity?: unknown}} Condition */

/** A tenant's schema may put anything in a condition. @param {unknown} value */
const text = (value) => (typeof value === 'object' && value !== null ? '' : String(value ?? ''));

/** @param {Condition} condition @param {import('../api/health.js').Health} [health] */
function conditionItem({ type, status: state, reason, message, lastTransitionTime, severity }, health) {
  // A kind may have a rule of its own, by which any condition can be the cause.
  const tone = health?.cause && health.cause.type === type ? healthTone(health.health) : conditionTone(text(type), state, severity);
  return h('li', {},
    status(tone, h('strong', {}, text(type))),
    h('span', {}, text(state)),
    since(text(lastTransitionTime)),
    (text(reason) || text(message)) && h('p', {}, [text(reason), text(message)].filter(Boolean).join(': ')));
}

/** @param {string} title @param {unknown[]} items @param {() => HTMLElement} draw */
function section(title, items, draw) {
  return h('section', { 'aria-label': title }, h('h3', {}, title), items.length ? draw() : h('p.dim', {}, 'None'));
}

/** @param {import('../api/client.js').KubeObject} object @param {import('../api/health.js').Health} [health] */
export function summary({ apiVersion, metadata, status: state }, health) {
  const { 'kcpedia.io/path': path, 'kcpedia.io/shard': shard, 'kcp.io/cluster': cluster, 'kcpedia.io/source-resource-version': _, ...own } = metadata.annotations ?? {};
  const annotations = Object.entries(own);
  const labels = Object.entries(metadata.labels ?? {});
  const conditions = Array.isArray(state?.conditions) ? state.conditions.filter(Boolean) : [];
  const finalizers = metadata.finalizers?.join(', ');
  return h('div.summary', {},
    metadata.deletionTimestamp && notice('warn', `Being deleted since ${new Date(metadata.deletionTimestamp).toLocaleString()}${finalizers ? `, and held by ${finalizers}` : ''}.`),
    facts({
      Health: health && [status(healthTone(health.health), health.health), health.reason && h('span.dim', {}, ` ${health.reason}`)],
      Workspace: path,
      Namespace: metadata.namespace,
      Cluster: h('code', {}, cluster),
      Shard: shard,
      'API version': apiVersion,
      Age: since(metadata.creationTimestamp),
      Owners: metadata.ownerReferences?.map(({ kind, name }) => `${kind} ${name}`).join(', '),
      Finalizers: finalizers,
    }),
    section('Conditions', conditions, () => h('ul.conditions', {}, conditions.map((/** @type {Condition} */ condition) => conditionItem(condition, health)))),
    section('Labels', labels, () => h('ul.chips', {}, labels.map(([key, value]) => h('li.chip', {}, `${key}=${value}`)))),
    section('Annotations', annotations, () => h('dl.annotations', {}, annotations.map(([key, value]) => [h('dt', {}, key), h('dd', {}, value)]))));
}
