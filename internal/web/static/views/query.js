// Lets a column's name stand in a field selector and in an order.
//
// The name of a column that shows one field becomes that field's path, for the server.
// Any other is worked out for each row, so only the page can filter or sort by it.

import { ApiError } from '../api/client.js';
import { duration, quantity } from '../text/amount.js';
import { byName } from '../text/format.js';
import { sortsOf } from './columns.js';

/** @typedef {import('./columns.js').Column} Column */
/** @typedef {import('../api/table.js').Row} Row */
/** @typedef {{column: Column, operator: string, operand: string}} Term The operator of a test for any value is '' or '!'. */
/** @typedef {{column: Column, descending: boolean}} Key */
/** @typedef {{fieldSelector: string, orderby: string, terms: Term[], keys: Key[]}} Query The terms and keys are left to the page. */

/** Splits at the commas that are not escaped, in brackets or in a list. @param {string} text @returns {string[]} */
export function split(text) {
  return text.match(/(?:\\.|\[[^\]]*\]|\s(?:not)?in\s*\([^)]*\)|[^,])+/g) ?? [];
}

/**
 * Finds the column whose name starts a text, in any letter case, and matches a pattern against the rest.
 * @param {string} text @param {Column[]} columns @param {RegExp} rest
 */
function afterName(text, columns, rest) {
  for (const column of columns) {
    const match = text.toLowerCase().startsWith(column.name.toLowerCase()) && rest.exec(text.slice(column.name.length));
    if (match) return { column, match };
  }
  return undefined;
}

/** @param {string} text @param {Column[]} columns @returns {Key | undefined} */
export function keyOf(text, columns) {
  const found = afterName(text.trim(), columns, /^(?:[\s_]+(asc|desc))?$/i);
  return found && { column: found.column, descending: found.match[1]?.toLowerCase() === 'desc' };
}

/** @param {string} text @param {Column[]} columns @returns {Term | undefined} */
function termOf(text, columns) {
  const absent = /^\s*!(.*)/.exec(text) && afterName(text.replace('!', '').trim(), columns, /^$/);
  if (absent) return { column: absent.column, operator: '!', operand: '' };
  const found = afterName(text.trim(), columns, /^(?:\s*(==|!=|[=<>])|\s+(in|notin)(?=\s*\()|$)(.*)/);
  return found && { column: found.column, operator: (found.match[1] ?? found.match[2] ?? '').replace('==', '='), operand: found.match[3].trim() };
}

/** Returns a term for the server, if it can test it. @param {Term} term */
function selectorOf({ column: { name, type, field }, operator, operand }) {
  const compares = operator === '<' || operator === '>';
  if (type === 'age' && operand && !compares) throw new ApiError(400, `${name} is a time: compare it with < or >, as in ${name}<2h`);
  // The server compares only numbers and times.
  if (!field || (compares && type !== 'age' && type !== 'number')) return undefined;
  if (operator === '!') return `!${field}`;
  if (type === 'age' && duration(operand) >= 0) return `${field}${operator === '<' ? '>' : '<'}${duration(operand)}s`;
  return operator.endsWith('in') ? `${field} ${operator} ${operand}` : field + operator + operand;
}

/** @param {{fields: string, sort: string}} typed @param {Column[]} columns @returns {Query} */
export function translate({ fields, sort }, columns) {
  const selected = split(fields).map((text) => {
    const term = termOf(text, columns);
    return { term, selector: term ? selectorOf(term) : text };
  });
  const sorted = (keyOf(sort, columns) ? [sort] : split(sort)).map((text) => ({ text, key: keyOf(text, columns) }));
  // The page's sort is stable, so it leaves the keys after its own to the server.
  const own = sorted.findLastIndex(({ key }) => key && !key.column.order) + 1;
  return {
    fieldSelector: selected.flatMap(({ selector }) => selector ?? []).join(','),
    terms: selected.flatMap(({ term, selector }) => (term && selector === undefined ? [term] : [])),
    orderby: sorted.slice(own).map(({ text, key }) => (key ? sortsOf(key.column)[key.descending ? 'descending' : 'ascending'] : text)).join(','),
    keys: sorted.slice(0, own).map(({ text, key }) => {
      if (!key) throw new ApiError(400, `only columns can be sorted by before ${sorted[own - 1].text.trim()}, and "${text.trim()}" is none`);
      return key;
    }),
  };
}

/** Returns a cell's text, or '' if it only says that there is no value. @param {Column} column @param {Row} row */
function textOf(column, row) {
  return String(column.value(row) ?? '').replace(/^<(?:none|unknown|unset)>$/, '');
}

/**
 * Returns a function that measures a column's cells, and gives NaN for one that it cannot.
 * @param {Column} column @param {Row[]} rows @returns {(text: string) => number}
 */
function scaleOf(column, rows) {
  const now = Date.now();
  if (column.type === 'age') return (text) => (duration(text) >= 0 ? duration(text) : (now - Date.parse(text)) / 1000);
  const texts = rows.map((row) => textOf(column, row)).filter(Boolean);
  if (texts.length > 0 && texts.every((text) => duration(text) >= 0)) return duration;
  // Kubernetes prints such cells as 1/2 and 3 (5m ago).
  return (text) => quantity(text.replace(/(?:\/\d+| \(.*\))$/, ''));
}

/** @param {Term} term @param {Row[]} rows @returns {(row: Row) => boolean} */
function testOf({ column, operator, operand }, rows) {
  if (operator === '<' || operator === '>') {
    const measure = scaleOf(column, rows);
    const bound = measure(operand);
    if (Number.isNaN(bound)) throw new ApiError(400, `${column.name} cannot be compared with "${operand}"`);
    // As on the server, a time that is less than another is earlier, and so has the greater age.
    const less = (operator === '<') !== (column.type === 'age' && Number.isNaN(duration(operand)));
    return (row) => (less ? measure(textOf(column, row)) < bound : measure(textOf(column, row)) > bound);
  }
  const values = (operator.endsWith('in') ? split(operand.replace(/^\(|\)$/g, '')) : [operand]).map((value) => value.trim().replace(/\\(.)/g, '$1'));
  const wanted = ['=', 'in', '!'].includes(operator);
  return (row) => (values.includes(textOf(column, row)) || values.includes(String(column.value(row)))) === wanted;
}

/** Missing values come first, then amounts, then other text. @param {Key} key @param {Row[]} rows @returns {(a: Row, b: Row) => number} */
function orderOf({ column, descending }, rows) {
  const measure = scaleOf(column, rows);
  const cells = new Map(rows.map((row) => {
    const text = textOf(column, row);
    const amount = measure(text);
    return [row, { text, amount, rank: text ? 1 + Number(Number.isNaN(amount)) : 0 }];
  }));
  return (a, b) => {
    const [x, y] = (descending ? [b, a] : [a, b]).map((row) => /** @type {{text: string, amount: number, rank: number}} */ (cells.get(row)));
    return x.rank - y.rank || x.amount - y.amount || byName(x.text, y.text);
  };
}

/** Does to all of the server's rows what the query left to the page. @param {Query} query @param {Row[]} rows */
export function finish({ terms, keys }, rows) {
  const tests = terms.map((term) => testOf(term, rows));
  const orders = keys.map((key) => orderOf(key, rows));
  return rows.filter((row) => tests.every((test) => test(row))).sort((a, b) => orders.reduce((order, compare) => order || compare(a, b), 0));
}
