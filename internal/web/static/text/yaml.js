// Writes JSON values as YAML, in lines that can be coloured and compared.

/**
 * @typedef {object} Line
 * @property {string} lead Indentation and dashes.
 * @property {string} key With its colon, or empty.
 * @property {string} value With the space before it, or empty.
 * @property {'string' | 'literal' | 'sign'} type The value's.
 */

const plain = /^[A-Za-z_/](?:[\w./@=,-]|:(?=\S)| (?=\S))*$/;
const keyword = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
// What YAML takes for a line break or does not allow, and what would reorder or hide text on screen.
const invisible = /[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

/** @param {unknown} value @returns {Line[]} */
export function yamlLines(value) {
  /** @type {Line[]} */
  const lines = [];
  write(lines, value, '', '');
  return lines;
}

/** @param {Line} line */
export function lineText({ lead, key, value }) {
  return lead + key + value;
}

/**
 * Appends a value: the entry of a mapping if it has a key, and otherwise an item or the document.
 * @param {Line[]} lines @param {unknown} value @param {string} lead @param {string} key
 */
function write(lines, value, lead, key) {
  const indent = ' '.repeat(lead.length);
  /** @param {string} text @param {Line['type']} type */
  const push = (text, type) => lines.push({ lead, key, value: key && text ? ` ${text}` : text, type });

  if (typeof value === 'string') {
    if (!fitsBlock(value)) return void push(quote(value), 'string');
    push(value.endsWith('\n') ? '|' : '|-', 'sign');
    for (const text of value.replace(/\n$/, '').split('\n')) lines.push({ lead: `${indent}  `, key: '', value: text, type: 'string' });
    return;
  }
  if (typeof value !== 'object' || value === null) return void push(String(value), 'literal');

  const list = Array.isArray(value);
  const entries = list ? [...value.entries()] : Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  if (entries.length === 0) return void push(list ? '[]' : '{}', 'sign');
  if (key) push('', 'sign');
  const inner = key && !list ? `${indent}  ` : indent;
  entries.forEach(([name, item], i) => {
    // The first entry of an item shares the line of its dash.
    const start = i === 0 && !key ? lead : inner;
    write(lines, item, list ? `${start}- ` : start, list ? '' : `${quote(String(name))}:`);
  });
}

/** @param {string} text */
function fitsBlock(text) {
  return /^\S.*\n/.test(text) && !/[\0-\x09\x0b-\x1f]|\n\s+$/.test(text) && text.search(invisible) < 0;
}

/** @param {string} text */
function quote(text) {
  if (plain.test(text) && !keyword.test(text)) return text;
  return JSON.stringify(text).replace(invisible, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
