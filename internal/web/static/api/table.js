// The server's table for a resource: the one that kubectl prints.

import { as } from './client.js';

/** @typedef {{name: string, type: string, format: string, description: string, field?: string}} Column */
/** @typedef {{cells: unknown[], object: import('./client.js').KubeObject}} Row */
/** @typedef {{columnDefinitions: Column[], rows: Row[], metadata: import('./client.js').ListMeta}} Table */

/**
 * Reads the rows from an offset on, and counts them all.
 *
 * A continue token names a snapshot, so a page that kept its token would never
 * change. This skips the earlier rows of the newest snapshot for a new one.
 * @param {import('./client.js').Client} client @param {string} path
 * @param {import('./client.js').Params} params @param {number} offset @param {number} limit
 * @returns {Promise<{table: Table, total: number}>}
 */
export async function readPage(client, path, params, offset, limit) {
  let next;
  if (offset > 0) {
    /** @type {Table} */
    const skipped = await client.get(path, { ...params, limit: offset, includeObject: 'None' }, as.table);
    next = skipped.metadata.continue;
    // The token names the snapshot from here on.
    params = { ...params, resourceVersion: undefined, resourceVersionMatch: undefined };
    if (!next) return { table: { ...skipped, rows: [] }, total: skipped.rows.length };
  }
  /** @type {Table} */
  const table = await client.get(path, { ...params, limit, continue: next, withRemainingCount: true }, as.table);
  return { table, total: offset + table.rows.length + (table.metadata.remainingItemCount ?? 0) };
}
