// The state of the streams that fill the mirror, for fleet readers.

import { kcpedia } from '../api/discovery.js';
import { follow } from '../api/follow.js';
import { href, note } from '../app/route.js';
import { card, phaseTone, searchBox, since, status, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { byName, number, plural } from '../text/format.js';

/**
 * @typedef {object} Stream
 * @property {string} shard
 * @property {string} [resource] A shard that has no streams has none.
 * @property {string} [version]
 * @property {string} [identity]
 * @property {'Stale' | 'Listing' | 'Live'} phase
 * @property {number} objects
 * @property {number} [lagSeconds]
 * @property {string} [lastContact]
 * @property {string} [error]
 */

const worstFirst = ['Stale', 'Listing', 'Live'];
const mostRows = 300;

/** @type {import('../api/follow.js').Source<Stream[]>} */
export const syncSource = {
  poll: 3000,
  async read(client) {
    /** @type {{items: Stream[]}} */
    const { items } = await client.with({ scope: '*' }).get(`${kcpedia}/syncstatuses`);
    return {
      data: items.sort((a, b) =>
        worstFirst.indexOf(a.phase) - worstFirst.indexOf(b.phase) || byName(a.shard, b.shard) || byName(a.resource ?? '', b.resource ?? '')),
    };
  },
};

/** A stream that fails is live until it has done so for a while. @param {Stream} stream @returns {import('../parts/controls.js').Tone} */
const toneOf = ({ phase, error }) => (phase === 'Live' && error ? 'warn' : phaseTone(phase));

/**
 * A strip for each shard, with a cell for each stream. An old answer is not shown: it would be green while nothing works.
 * @param {import('../api/follow.js').State<Stream[]>} state
 */
export function shardSummary(state) {
  if (!state.data || state.error) return placeholder(state);
  if (state.data.length === 0) return empty('No streams', 'No syncer has reported yet.');
  return h('ul.shards', {}, [...Map.groupBy(state.data, ({ shard }) => shard)].map(([shard, own]) => {
    const { phase } = own[0];
    const worst = own.filter((stream) => stream.phase === phase).length;
    const failing = own.filter(({ error }) => error);
    const error = failing[0]?.error;
    const summary = phase !== 'Live' ? `${number(worst)} of ${number(own.length)} ${phase.toLowerCase()}`
      : error ? `${number(failing.length)} of ${number(own.length)} retrying` : `${plural(worst, 'stream')} live`;
    return h('li', {},
      h('a.label', { href: href({ view: 'sync', find: shard }), title: shard, 'data-key': `shard ${shard}` }, shard),
      h('span.strip', { 'aria-hidden': true }, own.slice(0, 60).map((stream) =>
        h('i', { 'data-tone': toneOf(stream), title: `${stream.resource ?? shard}: ${stream.phase}` }))),
      status(toneOf({ ...own[0], error }), summary),
      error && h('p', {}, error));
  }));
}

/** @param {Stream[]} streams @param {boolean} outdated */
function streamTable(streams, outdated) {
  const headings = ['Shard', 'Resource', 'Version', 'Identity', 'Phase', 'Objects', 'Lag', 'Last contact'];
  return h('table.rows', { 'aria-label': 'Streams' },
    h('thead', {}, h('tr', {}, headings.map((name) => h('th', { scope: 'col', 'data-numeric': name === 'Objects' || name === 'Lag' }, name)))),
    h('tbody', {}, streams.map((stream) => [
      h('tr', {},
        h('td', {}, stream.shard),
        h('th', { scope: 'row' }, stream.resource ?? 'the whole shard'),
        h('td', {}, stream.version),
        h('td.dim', { title: stream.identity }, h('code', {}, stream.identity?.slice(0, 12))),
        h('td', {}, outdated ? status('neutral', `Was ${stream.phase.toLowerCase()}`) : status(toneOf(stream), stream.phase)),
        h('td', { 'data-numeric': true }, number(stream.objects)),
        h('td', { 'data-numeric': true }, `${(stream.lagSeconds ?? 0).toFixed(1)} s`),
        h('td.dim', {}, since(stream.lastContact) ?? 'never')),
      stream.error && h('tr.error', {}, h('td', { colspan: headings.length }, h('p', {}, stream.error))),
    ])));
}

/** @param {import('../app/shell.js').Context} context @returns {import('../app/shell.js').View} */
export function syncStatus({ client, signal }) {
  const fresh = freshness();
  const summary = h('div');
  const rows = h('div.scroller', { tabindex: 0, role: 'region', 'aria-label': 'Streams' });
  const footer = h('footer');
  const filter = textInput({ type: 'search', placeholder: 'Shard, resource or phase', 'aria-label': 'Find a stream' });
  filter.addEventListener('input', () => {
    note({ find: filter.value });
    render();
  });
  /** @type {import('../api/follow.js').State<Stream[]>} */
  let state = { phase: 'loading', warnings: [] };

  function render() {
    fresh.update(state);
    const wanted = filter.value.trim().toLowerCase();
    const found = (state.data ?? []).filter(({ shard, resource, phase }) => `${shard} ${resource} ${phase}`.toLowerCase().includes(wanted));
    fill(summary, state.data && !state.error && card('Shards', null, shardSummary(state)));
    fill(rows, !state.data ? placeholder(state) : found.length ? streamTable(found.slice(0, mostRows), state.error !== undefined) : empty('No stream matches'));
    fill(footer, state.data && (found.length > mostRows ? `The first ${mostRows} of ` : '') + plural(found.length, 'stream'));
  }

  follow(client, syncSource, signal, (next) => {
    state = next;
    render();
  });
  return {
    title: 'Sync status',
    element: h('div.view', {},
      h('header.heading', {}, h('h1', {}, 'Sync status'), h('span.dim', {}, 'The whole fleet, whatever the scope'), fresh.pill),
      fresh.notices, summary, h('div.card.sheet', {}, h('header', {}, searchBox(filter)), rows, footer)),
    update({ find }) {
      filter.value = find;
      render();
    },
  };
}
