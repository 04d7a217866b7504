// Objects of any kind, with the health that the server gives them.

import { kcpedia } from './discovery.js';
import { readPage } from './table.js';

/** @typedef {{object: import('./client.js').KubeObject, health: string, reason: string}} Rated */

export const objectsPath = `${kcpedia}/objects`;

/** The states of health, the worst first. */
export const healthStates = ['Unhealthy', 'Terminating', 'Progressing', 'Healthy'];

/**
 * Reads a page of whole objects. Only a table has their health.
 * @param {import('./client.js').Client} client @param {import('./client.js').Params} params @param {number} offset @param {number} limit
 */
export async function readRated(client, params, offset, limit) {
  const { table, total } = await readPage(client, objectsPath, { ...params, includeObject: 'Object' }, offset, limit);
  const [health, reason] = ['Health', 'Reason'].map((name) => table.columnDefinitions.findIndex((column) => column.name === name));
  /** @type {Rated[]} */
  const items = table.rows.map(({ object, cells }) => ({ object, health: String(cells[health]), reason: String(cells[reason] ?? '') }));
  return { items, total, resourceVersion: table.metadata.resourceVersion };
}
