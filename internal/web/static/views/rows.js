// Draws one page of a table.

import { current, go, href } from '../app/route.js';
import { conditionTone, healthTone, phaseTone, since, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { sortsOf } from './columns.js';
import { keyOf } from './query.js';

/** @typedef {import('./columns.js').Column} Column */
/** @typedef {import('../app/route.js').Route} Route */

/**
 * @param {Column[]} columns @param {{row: import('../api/table.js').Row, open: string, changed: boolean}[]} rows
 * @param {Route} route @param {string} label
 */
export function rowTable(columns, rows, route, label) {
  return h('table.rows.openable', { 'aria-label': label, onkeydown: moveFocus, onclick: openRow },
    h('thead', {}, h('tr', {}, columns.map((column) => heading(column, route)))),
    h('tbody', {}, rows.map(({ row, open, changed }) =>
      h('tr', { 'aria-current': open === route.open ? 'true' : undefined, 'data-changed': changed }, columns.map((column) => {
        const value = column.value(row);
        if (column.type !== 'name') return cell(column, value);
        return h('th', { scope: 'row' },
          h('a', { href: href({ ...route, open }), 'data-key': open }, String(value)),
          row.object.metadata.deletionTimestamp && h('span.tag', { 'data-tone': 'warn' }, 'Deleting'));
      })))));
}

/** Says how an order sorts a column, and what follows: up, then down, then not at all. @param {Column} column @param {string} sort */
function sorting(column, sort) {
  const { ascending, descending } = sortsOf(column);
  const typed = keyOf(sort, [column]);
  if (typed ? !typed.descending : sort === ascending) return /** @type {const} */ ({ direction: 'ascending', next: descending });
  return typed || sort === descending ? /** @type {const} */ ({ direction: 'descending', next: '' }) : { next: ascending };
}

/** @param {Column} column @param {Route} route */
function heading(column, route) {
  const { name, description, type } = column;
  const { direction, next } = sorting(column, route.sort);
  /** A second click can come before the first has been drawn, so it goes on from the address. @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ sort: sorting(column, current().sort).next, page: '' });
  }
  return h('th', { scope: 'col', 'aria-sort': direction, 'data-numeric': type === 'number', title: description.split('\n')[0] || undefined },
    h('a', { href: href({ ...route, sort: next, page: '' }), 'data-key': `sort ${name}`, onclick }, name, icon(direction ?? 'ascending')));
}

const tones = new Map([['Phase', phaseTone], ['Status', phaseTone], ['Health', healthTone]]);

/** @param {Column} column @param {unknown} value */
function cell({ name, type }, value) {
  const text = String(value ?? '');
  if (type === 'age') return h('td.dim', {}, since(text));
  const tone = (tones.get(name) ?? ((value) => conditionTone(name, value)))(value);
  return h('td', { 'data-numeric': type === 'number', title: text.length > 40 ? text.slice(0, 1000) : undefined }, tone === 'neutral' ? text : status(tone, text));
}

/** @param {Event} event */
function rowOf({ target }) {
  return /** @type {Element} */ (target).closest('tbody tr');
}

/** @param {MouseEvent} event */
function openRow(event) {
  if (!(event.target instanceof HTMLAnchorElement) && getSelection()?.isCollapsed !== false) rowOf(event)?.querySelector('a')?.click();
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const row = rowOf(event);
  const next = row && {
    ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling, Home: row.parentElement?.firstElementChild, End: row.parentElement?.lastElementChild,
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector('a')?.focus();
}
