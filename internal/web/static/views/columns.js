// Turns the server's table into the columns that the page shows and exports.

/** @typedef {import('../api/table.js').Row} Row */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} description
 * @property {'name' | 'age' | 'number' | 'text'} type The value of an age is a timestamp.
 * @property {(row: Row) => unknown} value
 * @property {string} [ascending] The orderby for each direction, if there is one.
 * @property {string} [descending]
 */

/** @param {string | undefined} key @param {boolean} [isAge] An age grows as its time goes back. */
function order(key, isAge) {
  if (!key) return {};
  return isAge ? { ascending: `${key} desc`, descending: key } : { ascending: key, descending: `${key} desc` };
}

/**
 * Returns the field that a printer column shows. A table tells that only in the
 * description of a column whose schema gave it none.
 * @param {string} description
 */
function fieldOf(description) {
  const path = /\(in JSONPath format\): \.(.+)$/.exec(description)?.[1].replace(/\[\?\(@\.(\w+) *== *["']([\w.-]+)["']\)\]/g, '[$1=$2]');
  return path && /^\w+(?:\.[\w-]+|\[\d+\]|\[\w+=[\w.-]+\])+$/.test(path) ? path : undefined;
}

/**
 * @param {import('../api/table.js').Column[]} definitions
 * @param {boolean} withNamespace As with kubectl, the client adds that column.
 */
export function columnsOf(definitions, withNamespace) {
  const nameAt = Math.max(0, definitions.findIndex(({ format }) => format === 'name'));
  const columns = definitions.map(/** @returns {Column} */ ({ name, type, description }, i) => {
    const cell = { name, description, value: (/** @type {Row} */ row) => row.cells[i] };
    if (i === nameAt) return { ...cell, type: 'name', ...order('name') };
    if (i < nameAt) return { ...cell, type: 'text', ...order(name === 'Workspace' ? 'workspace' : undefined) };
    const field = fieldOf(description);
    if (name === 'Age' && (!field || field === 'metadata.creationTimestamp')) {
      return { ...cell, type: 'age', value: (row) => row.object.metadata.creationTimestamp, ...order('created_at', true) };
    }
    return { ...cell, type: type === 'integer' || type === 'number' ? 'number' : 'text', ...order(field, type === 'date') };
  });
  if (withNamespace) {
    columns.splice(nameAt, 0, { name: 'Namespace', description: '', type: 'text', value: (row) => row.object.metadata.namespace, ...order('namespace') });
  }
  return columns;
}
