// Any resource as the server's table: filtered, sorted and paged there, and kept live.

import { as } from '../api/client.js';
import { allObjects } from '../app/navigation.js';
import { follower, queryOf } from '../app/query.js';
import { href, reference } from '../app/route.js';
import { copyButton } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { offsetOf, pager, pageSize, pastTheEnd } from '../parts/pager.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { kubectlCommand } from '../text/kubectl.js';
import { columnsOf } from './columns.js';
import { exporter } from './export.js';
import { fieldSuggester } from './fields.js';
import { filterForm, isFiltered } from './filters.js';
import { listingOf } from './listing.js';
import { rowTable } from './rows.js';

/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {Awaited<ReturnType<typeof read>>['data']} Page */

/** @param {import('../api/client.js').Client} client @param {import('../app/catalog.js').Catalog} catalog @param {Route} route */
async function read(client, catalog, route) {
  const listing = await listingOf(client, catalog, route);
  const { resource, path, filters, params } = listing;
  const { table, total } = await listing.page(client, offsetOf(route), pageSize);
  const ids = listing.mixed ? await catalog.idsOf(client, table.rows.map(({ object }) => object)) : [];
  return {
    data: {
      resource, total, listing,
      columns: columnsOf(table, listing.withNamespace),
      rows: table.rows.map((row, i) => ({ row, open: reference(ids[i] ?? resource.id, row.object.metadata), changed: false })),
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
  if (total) return pastTheEnd(total, route);
  if (isFiltered(route)) return empty(`No ${resource.plural} match`, h('a', { href: href({ resource: resource.id }) }, 'Clear the filters'));
  return empty(`No ${resource.plural}`, `This scope has none${fleetReader ? '' : ' that you may list'}. Any that are created will appear here.`);
}

/** @param {import('../app/shell.js').Context} context @param {Route} route @returns {import('../app/shell.js').View} */
export function resourceTable(context, route) {
  const { catalog, user } = context;
  /** @type {import('../api/follow.js').State<Page>} */
  let state = { phase: 'loading', warnings: [] };
  /** @type {Page | undefined} */
  let shown;
  let query = '';

  const fresh = freshness();
  const filters = filterForm(fieldSuggester(context, route.resource));
  const exports = exporter(context, () => state.data?.listing);
  const [title, subtitle] = [h('h1'), h('span.dim')];
  const rows = h('div.scroller');
  const footer = h('footer');
  const [command, caveat] = [h('code'), h('small')];
  const commandBar = h('section.command', { 'aria-label': 'The same query with kubectl' },
    h('div', {}, command, caveat), copyButton('Copy the command', () => command.textContent ?? ''));

  function render() {
    const { data } = state;
    const resource = data?.resource ?? catalog.resources.get(route.resource);
    const mixed = route.resource === allObjects;
    fresh.update(state);
    fill(title, mixed ? 'All objects' : resource?.kind ?? route.resource);
    fill(subtitle, resource && !mixed && [resource.group, resource.version].filter(Boolean).join('/'));
    filters.showNamespace(resource?.namespaced ?? true);
    exports.button.disabled = !data;
    // Rows stay while the next query loads, dimmed, so that the page does not jump or lose its
    // focus. Their links are of the new route, so that a second click goes on from the first.
    const loading = !data && (state.phase === 'loading' || state.phase === 'waiting');
    shown = data ?? (loading && shown?.rows.length ? shown : undefined);
    rows.setAttribute('aria-busy', String(shown !== data));
    fill(rows, shown ? content(shown, route, user.fleetReader) : placeholder(state));
    fill(footer, shown && shown.rows.length > 0 && pager(shown.rows.length, shown.total, route));
    fill(command, shown?.command);
    fill(caveat, shown?.listing.ownColumns && `kubectl cannot sort or filter by ${shown.listing.ownColumns}, so the command leaves that out.`);
    commandBar.hidden = !shown;
  }

  const show = follower(context, (/** @type {typeof state} */ now) => {
    if (now.data && state.data && now.data !== state.data) markChanges(now.data, state.data);
    state = now;
    render();
  });

  /** @param {Route} next */
  function update(next) {
    route = next;
    for (const entry of shown?.rows ?? []) entry.changed = false;
    if (queryOf(next) === query) return render();
    query = queryOf(next);
    filters.update(next);
    rows.scrollTop = 0;
    show({ read: (client) => read(client, catalog, next) });
  }

  return {
    title: route.resource === allObjects ? 'All objects' : route.resource,
    update,
    element: h('div.view', {},
      h('header.heading', {}, title, subtitle, fresh.pill, exports.button),
      fresh.notices, exports.notices, filters.element, h('div.card.sheet', {}, rows, footer), commandBar),
  };
}
