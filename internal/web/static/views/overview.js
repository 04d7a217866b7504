// The overview: how big the scope is, and what in it is unwell.

import { follow } from '../api/follow.js';
import { allObjects } from '../app/navigation.js';
import { href } from '../app/route.js';
import { bars, legend } from '../parts/bars.js';
import { card, healthTone, status } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { number, plural } from '../text/format.js';
import { attention } from './attention.js';
import { bindings, healths, notHealthy, readFleet } from './fleet.js';
import { shardSummary, syncSource } from './sync.js';

/** @typedef {import('./fleet.js').Fleet} Fleet */

/** @param {import('../app/shell.js').Context} context @returns {import('../app/shell.js').View} */
export function overview({ client, catalog, user, signal }) {
  const fresh = freshness();
  const body = h('div.overview');
  /** @type {import('../api/follow.js').State<Fleet>} */
  let fleet = { phase: 'loading', warnings: [] };
  /** @type {import('../api/follow.js').State<import('./sync.js').Stream[]>} */
  let streams = { phase: 'loading', warnings: [] };
  const showsSync = user.fleetReader && !client.options.at;

  function render() {
    fresh.update(fleet);
    const sync = showsSync && card('Sync status', h('a', { href: href({ view: 'sync' }), 'data-key': 'streams' }, 'All streams'), shardSummary(streams));
    const { data } = fleet;
    if (!data) return fill(body, h('div.card.wide', {}, placeholder(fleet)), sync);
    // A tenant who may list no bindings is not shown empty charts of them.
    const hasBindings = data.bindings.length > 0;
    fill(body,
      tiles(data),
      h('div.column', {}, hasBindings ? [bindingChart(data), attention(data)] : resourceChart(data)),
      h('div.column', {}, shardChart(data), sync, hasBindings ? resourceChart(data) : attention(data)));
  }

  follow(client, { read: (client) => readFleet(client, catalog), pause: 2000 }, signal, (state) => {
    fleet = state;
    render();
  });
  if (showsSync) {
    follow(client, syncSource, signal, (state) => {
      streams = state;
      render();
    });
  }
  return { title: 'Overview', element: h('div.view', {}, h('header.heading', {}, h('h1', {}, 'Overview'), fresh.pill), fresh.notices, body) };
}

/** @param {Fleet} fleet */
function tiles({ workspaces, byShard, byResource, bindings: byHealth }) {
  /** @param {string} label @param {number} value @param {import('../parts/dom.js').Child} detail @param {string} link */
  const tile = (label, value, detail, link) =>
    h('a.card.tile', { href: link, 'data-key': label }, h('span', {}, label), h('strong', {}, number(value)), h('small', {}, detail));
  const [healthy, unhealthy, ...others] = byHealth.map(({ total }) => total);
  const unsettled = others.flatMap((total, i) => (total ? [`${number(total)} ${healths[i + 2].toLowerCase()}`] : [])).join(' and ');
  const verdict = unsettled ? status('accent', `and ${unsettled}`) : unhealthy ? status('bad', 'see why') : status('good', 'all are healthy');
  return h('div.tiles', {},
    tile('Workspaces', workspaces, 'that you may enter', href({ view: 'workspaces' })),
    tile('Objects', byResource.total, `of ${plural(byResource.groups.size, 'resource')}, on ${plural(byShard.groups.size, 'shard')}`, href({ resource: allObjects })),
    byHealth.length > 0 && [
      tile('API bindings', others.reduce((sum, total) => sum + total, healthy + unhealthy), `to ${plural(exportsOf(byHealth).length, 'export')}`, href({ resource: bindings })),
      tile('Unhealthy bindings', unhealthy, verdict, href({ resource: bindings, health: notHealthy })),
    ]);
}

/** @param {import('../api/counts.js').Counts[]} counts */
function exportsOf(counts) {
  return [...new Set(counts.flatMap(({ groups }) => [...groups.keys()]))];
}

/** @param {Fleet} fleet */
function bindingChart(fleet) {
  const rows = exportsOf(fleet.bindings).map((key) => {
    const counts = fleet.bindings.map(({ groups }) => groups.get(key) ?? 0);
    const total = counts.reduce((sum, count) => sum + count, 0);
    return { key, counts, total, unwell: total - counts[0] };
  });
  // The chart is cut short, so trouble decides what is in it, and size the order.
  const most = 10;
  rows.sort((a, b) => b.unwell - a.unwell || b.total - a.total);
  const ordered = [...rows.slice(0, most).sort((a, b) => b.total - a.total), ...rows.slice(most)];
  const series = healths.map((name) => ({ name, tone: healthTone(name) }));
  return card('Bindings by export and health', legend(series), ...bars(ordered.map(({ key, counts }) => {
    const colon = key.lastIndexOf(':');
    const query = key ? { resource: bindings, export: key } : { resource: bindings, fields: '!spec.reference.export.name' };
    return {
      label: key.slice(colon + 1) || 'No export',
      detail: key.slice(0, Math.max(0, colon)),
      href: href(key ? { view: 'export', export: key } : query),
      segments: series.map(({ name, tone }, i) => ({ name: name.toLowerCase(), tone, count: counts[i], href: href({ ...query, health: name }) })),
    };
  }), most, href({ resource: bindings })));
}

/** @param {Fleet} fleet */
function shardChart({ byShard }) {
  return countChart('Objects by shard', byShard, (shard) => ({ label: shard, href: href({ resource: allObjects, shard }) }));
}

/** @param {Fleet} fleet */
function resourceChart({ byResource }) {
  return countChart('Objects by resource', byResource, resourceLabel);
}

/** @param {string} id @param {string} [scope] */
export function resourceLabel(id, scope) {
  const [label, ...group] = id.split('.');
  return { label, detail: group.join('.'), href: href({ resource: id, ...(scope && { scope }) }) };
}

/**
 * @param {string} title @param {import('../api/counts.js').Counts} counts
 * @param {(key: string) => {label: string, detail?: string, href: string}} describe
 */
function countChart(title, { groups }, describe) {
  if (groups.size === 0) return card(title, null, empty('No objects', 'Nothing that you may read is mirrored in this scope.'));
  return card(title, null, ...bars([...groups].map(([key, count]) => ({ ...describe(key), segments: [{ name: 'objects', tone: 'accent', count }] })), 6,
    href({ resource: allObjects })));
}
