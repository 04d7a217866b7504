// Turns the server's table into the columns that the page shows and exports.

import { quantity } from '../text/amount.js';

/** @typedef {import('../api/table.js').Row} Row */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} description
 * @property {'name' | 'age' | 'number' | 'text'} type The value of an age is a timestamp.
 * @property {(row: Row) => unknown} value
 * @property {string} [field] The path by which the server can filter it. A column that is worked out has none.
 * @property {string} [order] The key by which the server can sort it.
 */

/** @type {Map<string, string>} */
const orderNames = new Map([
  ['metadata.name', 'name'], ['metadata.namespace', 'namespace'], ['metadata.creationTimestamp', 'created_at'], ["metadata.annotations['kcpedia.io/path']", 'workspace'],
]);

/** @param {string | undefined} field @param {unknown[]} cells Some of the column's. */
function onServer(field, cells) {
  const texts = cells.filter((cell) => typeof cell === 'string').filter(Boolean);
  // The server neither orders nor compares the text of a list or an object.
  if (!field || texts.some((text) => /^\[.*\]$|^\{.*\}$/.test(text))) return {};
  const hasUnits = texts.some((text) => /\D$/.test(text)) && texts.every((text) => !Number.isNaN(quantity(text)));
  // Without the dot, a field at the top could be taken for one of the server's own keys.
  const path = /^(?:name|namespace|workspace|cluster)$/.test(field) ? `.${field}` : field;
  return { field, order: orderNames.get(field) ?? (hasUnits ? `quantity(${field})` : path) };
}

/**
 * @param {import('../api/table.js').Table} table
 * @param {boolean} withNamespace As with kubectl, the client adds that column.
 */
export function columnsOf({ columnDefinitions, rows }, withNamespace) {
  const nameAt = Math.max(0, columnDefinitions.findIndex(({ format }) => format === 'name'));
  const columns = columnDefinitions.map(/** @returns {Column} */ ({ name, type, description, field }, i) => ({
    name,
    description,
    type: i === nameAt ? 'name' : /** @type {const} */ ({ date: 'age', integer: 'number', number: 'number' })[type] ?? 'text',
    value: (row) => row.cells[i],
    ...onServer(field, rows.map(({ cells }) => cells[i])),
  }));
  if (withNamespace) {
    columns.splice(nameAt, 0, { name: 'Namespace', description: '', type: 'text', value: (row) => row.object.metadata.namespace, ...onServer('metadata.namespace', []) });
  }
  return columns;
}

/**
 * Returns what to sort by for each direction of a column.
 * @param {Column} column
 */
export function sortsOf({ name, type, order }) {
  if (!order) return { ascending: name, descending: `${name} desc` };
  // An age grows as its time goes back.
  return type === 'age' ? { ascending: `${order} desc`, descending: order } : { ascending: order, descending: `${order} desc` };
}
