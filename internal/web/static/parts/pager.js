// Turns the pages of a list, whose number is in the route.

import { current, go, href } from '../app/route.js';
import { number } from '../text/format.js';
import { h } from './dom.js';
import { icon } from './icons.js';
import { empty } from './states.js';

/** @typedef {import('../app/route.js').Route} Route */

export const pageSize = 50;

/** @param {Route} route */
const pageOf = ({ page }) => (/^[1-9]\d{0,5}$/.test(page) ? Number(page) : 1);

/** @param {Route} route */
export const offsetOf = (route) => (pageOf(route) - 1) * pageSize;

/** @param {number} shown The rows on this page. @param {number} total @param {Route} route */
export function pager(shown, total, route) {
  const last = Math.ceil(total / pageSize);
  /** A click counts from the address, which is ahead of the rows while they load. @param {number} by */
  function turn(by) {
    const to = Math.min(last, Math.max(1, pageOf(current()) + by));
    go({ page: to > 1 ? String(to) : '' });
  }
  /** @param {string} label @param {'left' | 'right'} arrow @param {number} by @param {boolean} possible */
  const step = (label, arrow, by, possible) => h('button.button.quiet', {
    type: 'button', 'aria-label': label, title: label, 'data-key': label, 'aria-disabled': !possible, onclick: () => turn(by),
  }, icon(arrow));
  return [
    h('span.range', {}, `${number(offsetOf(route) + 1)}–${number(offsetOf(route) + shown)} of ${number(total)}`),
    step('Previous page', 'left', -1, pageOf(route) > 1),
    step('Next page', 'right', 1, pageOf(route) < last),
  ];
}

/** @param {number} total @param {Route} route */
export function pastTheEnd(total, route) {
  return empty('This page is past the end', h('a', { href: href({ ...route, page: String(Math.ceil(total / pageSize)) }) }, 'Go to the last page'));
}
