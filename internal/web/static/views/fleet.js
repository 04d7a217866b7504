// Reads the numbers of the overview, all at one revision.

import { count, sameSnapshot } from '../api/counts.js';
import { as } from '../api/client.js';
import { kcpedia, pathOf } from '../api/discovery.js';
import { unlessForbidden } from '../app/session.js';

/** @typedef {import('../api/counts.js').Counts} Counts */
/** @typedef {import('../api/client.js').KubeObject} KubeObject */

/**
 * @typedef {object} Fleet
 * @property {number} workspaces
 * @property {Counts} byShard
 * @property {Counts} byResource
 * @property {Counts[]} bindings By export, for each of [healths].
 * @property {KubeObject[]} troubled Some of the bindings that are not healthy.
 */

export const bindings = 'apibindings.apis.kcp.io';

/** Every binding matches exactly one of these field selectors. */
export const healths = /** @type {const} */ ([
  { name: 'Healthy', tone: 'good', fields: 'status.phase=Bound,status.conditions[].status!=False' },
  { name: 'Degraded', tone: 'warn', fields: 'status.phase=Bound,status.conditions[].status=False' },
  { name: 'Not bound', tone: 'bad', fields: 'status.phase!=Bound' },
]);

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
  const [byShard, scopes, ...byHealth] = await Promise.all([
    count(client, { groupBy: 'shard', ...snapshot }),
    client.get(`${kcpedia}/scopes`, { limit: 1, withRemainingCount: true, ...snapshot }),
    ...(bound ? healths : []).map(({ fields }) => count(client, { resources: bindings, groupBy: 'export', fieldSelector: fields, ...snapshot })),
  ]);
  const lists = await Promise.all(healths.filter((_, i) => i > 0 && byHealth[i]?.total).map(async ({ fields }) =>
    unlessForbidden(client.get(pathOf(await catalog.find(client, bindings)), { fieldSelector: fields, limit: mostTroubled, ...snapshot }))));
  return {
    data: {
      workspaces: scopes.items.length + (scopes.metadata.remainingItemCount ?? 0),
      byShard,
      byResource,
      bindings: byHealth,
      troubled: lists.reverse().flatMap((list) => list?.items ?? []).slice(0, mostTroubled),
    },
    watch: { path: `${kcpedia}/objects`, resourceVersion: byResource.resourceVersion, accept: as.metadata },
  };
}
