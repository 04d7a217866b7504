// Reads the numbers of the overview, all at one revision.

import { as } from '../api/client.js';
import { count, sameSnapshot } from '../api/counts.js';
import { kcpedia } from '../api/discovery.js';
import { readHealth } from '../api/health.js';

/** @typedef {import('../api/counts.js').Counts} Counts */

/**
 * @typedef {object} Trouble The objects of any kind that are in one state of health.
 * @property {string} health
 * @property {number} total
 * @property {(import('../api/health.js').Health & {resource: string})[]} some
 */

/**
 * @typedef {object} Fleet
 * @property {number} workspaces
 * @property {Counts} byShard
 * @property {Counts} byResource
 * @property {Counts[]} bindings By export, for each of [healths].
 * @property {Trouble[]} troubles For each state but Healthy.
 */

export const bindings = 'apibindings.apis.kcp.io';

/** The server's states of health: the good one, and then the worst first. */
export const healths = ['Healthy', 'Unhealthy', 'Progressing', 'Terminating'];
export const notHealthy = healths.slice(1).join(',');

/** What has been starting or going for longest is most likely to be stuck. @type {Record<string, import('../api/client.js').Params>} */
const samples = {
  Unhealthy: { limit: 5, orderby: 'created_at desc' },
  Progressing: { limit: 3, orderby: 'created_at' },
  Terminating: { limit: 3, orderby: 'metadata.deletionTimestamp' },
};

/**
 * @param {import('../api/client.js').Client} client @param {import('../app/catalog.js').Catalog} catalog
 * @param {string} health @param {import('../api/client.js').Params} snapshot @returns {Promise<Trouble>}
 */
async function readTrouble(client, catalog, health, snapshot) {
  const { found, total } = await readHealth(client, { health, ...samples[health], withRemainingCount: true, ...snapshot });
  const ids = await catalog.idsOf(client, found.map(({ object }) => object));
  return { health, total, some: found.map((one, i) => ({ ...one, resource: ids[i] })) };
}

/**
 * @param {import('../api/client.js').Client} client @param {import('../app/catalog.js').Catalog} catalog
 * @returns {Promise<import('../api/follow.js').Answer<Fleet>>}
 */
export async function readFleet(client, catalog) {
  const byResource = await count(client, { groupBy: 'resource' });
  const snapshot = sameSnapshot(byResource);
  // A caller who counts no bindings may have no right to ask about them.
  const bound = byResource.groups.has(bindings);
  const [byShard, scopes, troubles, byHealth] = await Promise.all([
    count(client, { groupBy: 'shard', ...snapshot }),
    client.get(`${kcpedia}/scopes`, { limit: 1, withRemainingCount: true, ...snapshot }),
    Promise.all(healths.slice(1).map((health) => readTrouble(client, catalog, health, snapshot))),
    Promise.all((bound ? healths : []).map((health) => count(client, { resources: bindings, groupBy: 'export', health, ...snapshot }))),
  ]);
  return {
    data: { workspaces: scopes.items.length + (scopes.metadata.remainingItemCount ?? 0), byShard, byResource, bindings: byHealth, troubles },
    watch: { path: `${kcpedia}/objects`, resourceVersion: byResource.resourceVersion, accept: as.metadata },
  };
}
