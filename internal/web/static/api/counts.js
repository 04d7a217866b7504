// Numbers for charts, counted in the database.

import { kcpedia } from './discovery.js';

/** @typedef {{groups: Map<string, number>, total: number, resourceVersion: string}} Counts */

/**
 * Counts the objects that match, the largest group first.
 * @param {import('./client.js').Client} client
 * @param {import('./client.js').Params} params groupBy, and any filters.
 * @returns {Promise<Counts>}
 */
export async function count(client, params) {
  const { items, metadata } = await client.get(`${kcpedia}/counts`, params);
  /** @type {Map<string, number>} */
  const groups = new Map(items.map((/** @type {{key: string, count: number}} */ item) => [item.key, item.count]));
  return { groups, total: [...groups.values()].reduce((sum, n) => sum + n, 0), resourceVersion: metadata.resourceVersion };
}

/**
 * The parameters that read the same snapshot as an earlier answer, so that numbers add up.
 * @param {{resourceVersion: string}} earlier
 */
export function sameSnapshot({ resourceVersion }) {
  return { resourceVersion, resourceVersionMatch: 'Exact' };
}
