// Any resource as the server's table: filtered, sorted and paged there, and kept live.

import { as } from '../api/client.js';
import { pathOf } from '../api/discovery.js';
import { follow } from '../api/follow.js';
import { readPage } from '../api/table.js';
import { allObjects } from '../app/navigation.js';
import { go, href, reference } from '../app/route.js';
import { copyButton } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { number } from '../text/format.js';
import { kubectlCommand } from '../text/kubectl.js';
import { columnsOf } from './columns.js';
import { exporter } from './export.js';
import { filterForm, isFiltered } from './filters.js';
import { rowTable } from './rows.js';

/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {Awaited<ReturnType<typeof read>>['data']} Page */

const pageSize = 50;

/** @param {Route} route */
const pageOf = ({ page }) => (/^[1-9]\d{0,5}$/.test(page) ? Number(page) : 1);

/** @param {import('../api/client.js').Client} client @param {import('../app/catalog.js').Catalog} catalog @param {Route} route */
async function read(client, catalog, route) {
  const resource = await catalog.find(client, route.resource);
  const path = pathOf(resource, route.namespace);
  const filters = { labelSelector: route.labels, fieldSelector: route.fields, nameContains: route.name, export: route.export, shards: route.shard };
  const params = { ...filters, orderby: route.sort };
  // Among several kinds, only the whole object says which a row is.
  const mixed = resource.id === allObjects;
  const offset = (pageOf(route) - 1) * pageSize;
  const { table, total } = await readPage(client, path, { ...params, includeObject: mixed ? 'Object' : 'Metadata' }, offset, pageSize);
  const ids = mixed ? await catalog.idsOf(client, table.rows.map(({ object }) => object)) : [];

  const withNamespace = resource.namespaced && !route.namespace;
  return {
    data: {
      resource, offset, total,
      columns: columnsOf(table.columnDefinitions, withNamespace),
      rows: table.rows.map((row, i) => ({ row, open: reference(ids[i] ?? resource.id, row.object.metadata), changed: false })),
      listing: { id: resource.id, path, params, withNamespace },
      command: kubectlCommand(client, resource, route.namespace, params),
    },
    watch: { path, params: filters, resourceVersion: table.metadata.resourceVersion, accept: as.metadata },
  };
}

/** Marks the rows whose objects were written between two reads. @param {Page} page @param {Page} earlier */
function markChanges(page, earlier) {
  const revisions = new Map(earlier.rows.map(({ row, open }) => [open, row.object.metadata.resourceVersion]));
  for (const entry of page.rows) entry.changed = revisions.get(entry.open) !== entry.row.object.metadata.resourceVersion;
}

/** @param {Page} page @param {Route} route @param {boolean} fleetReader */
function content({ resource, columns, rows, total }, route, fleetReader) {
  if (rows.length) return rowTable(columns, rows, route, resource.plural);
  if (total) return empty('This page is past the end', h('a', { href: href({ ...route, page: String(Math.ceil(total / pageSize)) }) }, 'Go to the last page'));
  if (isFiltered(route)) return empty(`No ${resource.plural} match`, h('a', { href: href({ resource: resource.id }) }, 'Clear the filters'));
  return empty(`No ${resource.plural}`, `This scope has none${fleetReader ? '' : ' that you may list'}. Any that are created will appear here.`);
}

/** @param {Page} page @param {Route} route */
function pager({ offset, rows, total }, route) {
  /** @param {string} label @param {'left' | 'right'} arrow @param {number} to @param {boolean} possible */
  const step = (label, arrow, to, possible) => h('button.button.quiet', {
    type: 'button', 'aria-label': label, title: label, 'data-key': label, 'aria-disabled': !possible, 'data-page': to,
    onclick: () => possible && go({ page: to > 1 ? String(to) : '' }),
  }, icon(arrow));
  return [
    h('span.range', {}, `${number(offset + 1)}–${number(offset + rows.length)} of ${number(total)}`),
    step('Previous page', 'left', pageOf(route) - 1, offset > 0),
    step('Next page', 'right', pageOf(route) + 1, offset + rows.length < total),
  ];
}

/** @param {import('../app/shell.js').Context} context @param {Route} route @returns {import('../app/shell.js').View} */
export function resourceTable(context, route) {
  const { client, catalog, user, signal } = context;
  /** @type {import('../api/follow.js').State<Page>} */
  let state = { phase: 'loading', warnings: [] };
  let query = '';
  let reading = new AbortController();

  const fresh = freshness();
  const filters = filterForm();
  const exports = exporter(context, () => state.data?.listing);
  const [title, subtitle] = [h('h1'), h('span.dim')];
  const rows = h('div.scroller');
  const footer = h('footer');
  const command = h('code');
  const commandBar = h('section.command', { 'aria-label': 'The same query with kubectl' }, command, copyButton('Copy the command', () => command.textContent ?? ''));

  function render() {
    const { data } = state;
    const resource = data?.resource ?? catalog.resources.get(route.resource);
    const mixed = route.resource === allObjects;
    fresh.update(state);
    fill(title, mixed ? 'All objects' : resource?.kind ?? route.resource);
    fill(subtitle, resource && !mixed && [resource.group, resource.version].filter(Boolean).join('/'));
    filters.showNamespace(resource?.namespaced ?? true);
    exports.button.disabled = !data;
    // Rows stay while the next query loads, dimmed, so that the page does not jump or lose its focus.
    const waiting = state.phase === 'loading' && rows.querySelector('table') !== null;
    rows.setAttribute('aria-busy', String(waiting));
    if (waiting) return;
    fill(rows, data ? content(data, route, user.fleetReader) : placeholder(state));
    fill(footer, data && data.rows.length > 0 && pager(data, route));
    fill(command, data?.command);
    commandBar.hidden = !data;
  }

  /** @param {Route} next */
  function update(next) {
    route = next;
    const nextQuery = href({ ...next, open: '', tab: '' });
    if (nextQuery === query) {
      for (const entry of state.data?.rows ?? []) entry.changed = false;
      return render();
    }
    query = nextQuery;
    filters.update(next);
    rows.scrollTop = 0;
    reading.abort();
    reading = new AbortController();
    follow(client, { read: (client) => read(client, catalog, next) }, AbortSignal.any([signal, reading.signal]), (now) => {
      if (now.data && state.data && now.data !== state.data) markChanges(now.data, state.data);
      state = now;
      render();
    });
  }

  return {
    title: route.resource === allObjects ? 'All objects' : route.resource,
    update,
    element: h('div.view', {},
      h('header.heading', {}, title, subtitle, fresh.pill, exports.button),
      fresh.notices, exports.notices, filters.element, h('div.card.sheet', {}, rows, footer), commandBar),
  };
}
