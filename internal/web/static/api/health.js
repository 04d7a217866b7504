// The health of objects of any kind, by the server's rule.

import { as } from './client.js';
import { kcpedia } from './discovery.js';

/**
 * @typedef {object} Health
 * @property {import('./client.js').KubeObject} object
 * @property {string} health
 * @property {string} [reason]
 * @property {string} [since] A timestamp.
 * @property {any} [cause] The condition that gives the reason, if one does.
 */

/**
 * Reads one page of objects. Only their table has the health.
 * @param {import('./client.js').Client} client @param {import('./client.js').Params} params
 * @returns {Promise<{found: Health[], total: number}>}
 */
export async function readHealth(client, params) {
  /** @type {import('./table.js').Table} */
  const table = await client.get(`${kcpedia}/objects`, { ...params, includeObject: 'Object' }, as.table);
  return { found: healthOfRows(table), total: table.rows.length + (table.metadata.remainingItemCount ?? 0) };
}

/** @param {import('./table.js').Table} table Of objects, with each whole. @returns {Health[]} */
export function healthOfRows({ columnDefinitions, rows }) {
  return rows.map(({ cells, object }) => {
    const [health, reason, since] = ['Health', 'Reason', 'Since'].map((name) =>
      /** @type {string} */ (cells[columnDefinitions.findIndex((column) => column.name === name)] ?? undefined));
    const conditions = Array.isArray(object.status?.conditions) ? object.status.conditions : [];
    const causes = conditions.filter((/** @type {any} */ condition) => reason && (condition?.reason || condition?.type) === reason);
    // Ready only sums up the others.
    return { object, health, reason, since, cause: causes.find((/** @type {any} */ { type }) => type !== 'Ready') ?? causes[0] };
  });
}
