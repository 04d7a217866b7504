// Reads the numbers of the overview, all at one revision.

import { as } from '../api/client.js';
import { count, sameSnapshot } from '../api/counts.js';
import { kcpedia } from '../api/discovery.js';

/** @typedef {import('../api/counts.js').Counts} Counts */
/** @typedef {import('../api/client.js').KubeObject} KubeObject */

/**
 * @typedef {object} Fleet
 * @property {number} workspaces
 * @property {Counts} byShard
 * @property {Counts} byResource
 * @property {Counts[]} bindings By export, for each of [healths].
 * @property {KubeObject[]} troubled Some of the bindings that are not healthy.
 * @property {{resource: string, object: KubeObject}[]} deleting The objects that have been going for longest.
 * @property {number} moreDeleting
 */

export const bindings = 'apibindings.apis.kcp.io';

/** Every binding matches exactly one of these field selectors. */
export const healths = /** @type {const} */ ([
  { name: 'Healthy', tone: 'good', fields: 'status.phase=Bound,status.conditions[].status!=False' },
  { name: 'Degraded', tone: 'warn', fields: 'status.phase=Bound,status.conditions[].status=False' },
  { name: 'Not bound', tone: 'bad', fields: 'status.phase!=Bound' },
]);

export const beingDeleted = { field: 'metadata.deletionTimestamp', most: 3 };

const mostTroubled = 5;

/**
 * @param {import('../api/client.js').Client} client @param {import('../app/catalog.js').Catalog} catalog
 * @returns {Promise<import('../api/follow.js').Answer<Fleet>>}
 */
export async function readFleet(client, catalog) {
  const byResource = await count(client, { groupBy: 'resource' });
  const snapshot = sameSnapshot(byResource);
  // A caller who counts no bindings may have no right to ask about them.
  const bound = byResource.groups.has(bindings);
  const [byShard, scopes, deleting, ...byHealth] = await Promise.all([
    count(client, { groupBy: 'shard', ...snapshot }),
    client.get(`${kcpedia}/scopes`, { limit: 1, withRemainingCount: true, ...snapshot }),
    client.get(`${kcpedia}/objects`, {
      fieldSelector: beingDeleted.field, orderby: beingDeleted.field, limit: beingDeleted.most, withRemainingCount: true, ...snapshot,
    }),
    ...(bound ? healths : []).map(({ fields }) => count(client, { resources: bindings, groupBy: 'export', fieldSelector: fields, ...snapshot })),
  ]);
  const lists = await Promise.all(healths.filter((_, i) => i > 0 && byHealth[i]?.total).map(({ fields }) =>
    client.get(`${kcpedia}/objects`, { resources: bindings, fieldSelector: fields, limit: mostTroubled, ...snapshot })));
  const ids = await catalog.idsOf(client, deleting.items);
  return {
    data: {
      workspaces: scopes.items.length + (scopes.metadata.remainingItemCount ?? 0),
      byShard,
      byResource,
      bindings: byHealth,
      troubled: lists.reverse().flatMap((list) => list.items).slice(0, mostTroubled),
      deleting: ids.map((resource, i) => ({ resource, object: deleting.items[i] })),
      moreDeleting: deleting.metadata.remainingItemCount ?? 0,
    },
    watch: { path: `${kcpedia}/objects`, resourceVersion: byResource.resourceVersion, accept: as.metadata },
  };
}
