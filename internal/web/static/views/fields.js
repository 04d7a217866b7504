// Suggests what a table can be filtered and sorted by.

import { as } from '../api/client.js';
import { pathOf } from '../api/discovery.js';
import { remembered } from '../parts/suggestions.js';
import { columnsOf } from './columns.js';

const sampleRows = 20;
const deepest = 8;

/** @param {string} text */
const isPlain = (text) => /^[\w/:@$-]+$/.test(text);
/** @param {string} text */
const quoted = (text) => (isPlain(text) ? text : `'${text.replace(/['\\]/g, '\\$&')}'`);

/**
 * Yields the path of each value that is neither a list nor an object.
 * @param {any} value @param {string} path @returns {Generator<string>}
 */
function* pathsIn(value, path, depth = 0) {
  if (typeof value !== 'object' || value === null) {
    yield path;
  } else if (depth < deepest) {
    for (const [key, member] of Object.entries(value)) {
      const element = typeof member?.type === 'string' ? `[type=${quoted(member.type)}]` : '[]';
      const step = Array.isArray(value) ? element : isPlain(key) ? `${path && '.'}${key}` : `[${quoted(key)}]`;
      yield* pathsIn(member, path + step, depth + 1);
    }
  }
}

/**
 * Returns a function that completes the last term of a text, from the columns and some objects' fields.
 * @param {import('../app/shell.js').Context} context @param {string} id The resource's.
 */
export function fieldSuggester({ client, catalog }, id) {
  const known = remembered(async () => {
    const resource = await catalog.find(client, id);
    /** @type {import('../api/table.js').Table} */
    const table = await client.get(pathOf(resource), { limit: sampleRows, includeObject: 'Object' }, as.table);
    const paths = new Set(table.rows.flatMap(({ object }) => [...pathsIn(object, '')]));
    // What a kind has of its own comes before what all have.
    const isCommon = (/** @type {string} */ path) => Number(/^(?:metadata|kind$|apiVersion$)/.test(path));
    return [
      ...columnsOf(table, resource.namespaced).map(({ name }) => ({ label: name, detail: 'column' })),
      ...[...paths].sort((a, b) => isCommon(a) - isCommon(b) || (a < b ? -1 : 1)).map((path) => ({ label: path, detail: '' })),
    ];
  });
  /** @param {string} text @param {boolean} forOrder An order needs one value, where a selector tests every element. */
  return async (text, forOrder) => {
    const before = text.slice(0, text.lastIndexOf(',') + 1);
    const wanted = text.slice(before.length).trim().toLowerCase();
    return (await known())
      .map(({ label, detail }) => ({ label: forOrder ? label.replaceAll('[]', '[0]') : label, detail }))
      .filter(({ label }) => label.toLowerCase().includes(wanted))
      .map((found) => ({ ...found, value: before + found.label }));
  };
}
