// Bar charts, drawn with CSS on lists of links so that they can be read and used without sight or a mouse.

import { number } from '../text/format.js';
import { status } from './controls.js';
import { h } from './dom.js';

/**
 * @typedef {{name: string, count: number, tone: import('./controls.js').Tone, href?: string}} Segment
 * @typedef {{label: string, detail?: string, href: string, segments: Segment[]}} Bar
 */

/** @param {Bar} bar */
const totalOf = (bar) => bar.segments.reduce((sum, { count }) => sum + count, 0);

const mostUnfolded = 200;

/**
 * @param {Bar[]} all @param {number} most The rest are folded away.
 * @param {string} [everything] A link to the whole list, for when even those are too many.
 */
export function bars(all, most, everything) {
  const drawn = all.slice(0, mostUnfolded);
  const longest = Math.max(1, ...drawn.map(totalOf));
  /** @param {Bar[]} rest */
  const sumUp = (rest) => `${number(rest.length)} more, with ${number(rest.reduce((sum, bar) => sum + totalOf(bar), 0))} in all`;
  return [
    h('ul.bars', {}, drawn.map((bar, i) => h('li', { 'data-folded': i >= most },
      h('a.label', { href: bar.href, 'data-key': bar.href, title: `${bar.label} ${bar.detail ?? ''}`.trim() }, bar.label, bar.detail && [' ', h('small', {}, bar.detail)]),
      h('span.track', {}, h('span.bar', { '--share': totalOf(bar) / longest }, bar.segments.filter(({ count }) => count > 0).map(segment))),
      h('span.count', {}, number(totalOf(bar)))))),
    all.length > most && h('details.more.rest', {},
      h('summary', { 'data-key': `rest of ${all[0].href.replace(/=[^&]*/g, '')} ${most}` }, h('span', {}, sumUp(all.slice(most))), h('span', {}, 'Show fewer')),
      all.length > mostUnfolded && h('a', { href: everything }, sumUp(all.slice(mostUnfolded)))),
  ];
}

/** @param {Segment} segment */
function segment({ name, count, tone, href }) {
  const title = `${number(count)} ${name}`;
  const attributes = { 'data-tone': tone, '--count': count, title };
  return href ? h('a', { ...attributes, href, 'aria-label': title, 'data-key': href }) : h('span', attributes);
}

/** @param {{name: string, tone: import('./controls.js').Tone}[]} series */
export function legend(series) {
  return h('div.legend', {}, series.map(({ name, tone }) => status(tone, name)));
}
