// Reads the rows that a route asks for: one page of them, or all.

import { ApiError, as } from '../api/client.js';
import { pathOf } from '../api/discovery.js';
import { readPage } from '../api/table.js';
import { allObjects } from '../app/navigation.js';
import { number } from '../text/format.js';
import { columnsOf } from './columns.js';
import { finish, translate } from './query.js';

/** @typedef {import('../api/client.js').Client} Client */
/** @typedef {import('../api/table.js').Table} Table */
/** @typedef {Awaited<ReturnType<typeof listingOf>>} Listing */

/** The most rows that the page sorts or filters itself. */
const mostOwnRows = 5000;
const sampleRows = 50;

/** @param {Client} client @param {import('../app/catalog.js').Catalog} catalog @param {import('../app/route.js').Route} route */
export async function listingOf(client, catalog, route) {
  const resource = await catalog.find(client, route.resource);
  const path = pathOf(resource, route.namespace);
  const withNamespace = resource.namespaced && !route.namespace;
  // Only a table says what its columns are.
  const sample = route.fields || route.sort ? await client.get(path, { limit: sampleRows, includeObject: 'None' }, as.table) : undefined;
  const query = translate(route, sample ? columnsOf(sample, withNamespace) : []);
  const filters = {
    labelSelector: route.labels, fieldSelector: query.fieldSelector, nameContains: route.name, q: route.q, health: route.health, export: route.export, shards: route.shard,
  };
  const params = { ...filters, orderby: query.orderby };
  const ownColumns = [...new Set([...query.terms, ...query.keys].map(({ column }) => column.name))].join(' and ');
  // Among several kinds, only an object says which a row is, and its metadata does not.
  const mixed = resource.id === allObjects;
  const asked = { ...params, ...(mixed && { includeObject: 'Object', fields: 'metadata.deletionTimestamp' }) };

  /** @param {Client} client @returns {Promise<Table>} */
  async function readAndFinish(client) {
    const table = await client.get(path, { ...asked, limit: mostOwnRows }, as.table);
    if (table.metadata.continue) {
      throw new ApiError(400, `the server cannot sort or filter by ${ownColumns}, and the page can for at most ${number(mostOwnRows)} rows: narrow the scope, or add another filter`);
    }
    if (sample && JSON.stringify(table.columnDefinitions) !== JSON.stringify(sample.columnDefinitions)) throw new ApiError(410, 'the columns changed while the rows were read');
    return { ...table, rows: finish(query, table.rows) };
  }

  return {
    resource, path, filters, params, withNamespace, mixed,
    /** The names of the columns that the page sorts or filters by itself, or ''. */
    ownColumns,
    /** @param {Client} client @param {number} offset @param {number} limit */
    async page(client, offset, limit) {
      if (!ownColumns) return readPage(client, path, asked, offset, limit);
      const table = await readAndFinish(client);
      return { table: { ...table, rows: table.rows.slice(offset, offset + limit) }, total: table.rows.length };
    },
    /** Yields every row of one snapshot. @param {Client} client @returns {AsyncGenerator<Table>} */
    async *all(client) {
      if (ownColumns) yield await readAndFinish(client);
      else yield* client.pages(path, asked, as.table);
    },
  };
}
