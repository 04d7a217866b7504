// An object's metadata and conditions.

import { conditionTone, facts, since, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { notice } from '../parts/states.js';

/** @typedef {{type: unknown, status: unknown, reason?: unknown, message?: unknown, lastTransitionTime?: unknown}} Condition */

/** A tenant's schema may put anything in a condition. @param {unknown} value */
const text = (value) => (typeof value === 'object' && value !== null ? '' : String(value ?? ''));

/** @param {Condition} condition */
function conditionItem({ type, status: state, reason, message, lastTransitionTime }) {
  return h('li', {},
    status(conditionTone(text(type), state), h('strong', {}, text(type))),
    h('span', {}, text(state)),
    since(text(lastTransitionTime)),
    (text(reason) || text(message)) && h('p', {}, [text(reason), text(message)].filter(Boolean).join(': ')));
}

/** @param {string} title @param {unknown[]} items @param {() => HTMLElement} draw */
function section(title, items, draw) {
  return h('section', { 'aria-label': title }, h('h3', {}, title), items.length ? draw() : h('p.dim', {}, 'None'));
}

/** @param {import('../api/client.js').KubeObject} object */
export function summary({ apiVersion, metadata, status: state }) {
  const { 'kcpedia.io/path': path, 'kcpedia.io/shard': shard, 'kcp.io/cluster': cluster, 'kcpedia.io/source-resource-version': _, ...own } = metadata.annotations ?? {};
  const annotations = Object.entries(own);
  const labels = Object.entries(metadata.labels ?? {});
  const conditions = Array.isArray(state?.conditions) ? state.conditions.filter(Boolean) : [];
  const finalizers = metadata.finalizers?.join(', ');
  return h('div.summary', {},
    metadata.deletionTimestamp && notice('warn', `Being deleted since ${new Date(metadata.deletionTimestamp).toLocaleString()}${finalizers ? `, and held by ${finalizers}` : ''}.`),
    facts({
      Workspace: path,
      Namespace: metadata.namespace,
      Cluster: h('code', {}, cluster),
      Shard: shard,
      'API version': apiVersion,
      Age: since(metadata.creationTimestamp),
      Owners: metadata.ownerReferences?.map(({ kind, name }) => `${kind} ${name}`).join(', '),
      Finalizers: finalizers,
    }),
    section('Conditions', conditions, () => h('ul.conditions', {}, conditions.map(conditionItem))),
    section('Labels', labels, () => h('ul.chips', {}, labels.map(([key, value]) => h('li.chip', {}, `${key}=${value}`)))),
    section('Annotations', annotations, () => h('dl.annotations', {}, annotations.map(([key, value]) => [h('dt', {}, key), h('dd', {}, value)]))));
}
