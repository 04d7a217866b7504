// The exports and slices whose pages the user can open.

import { as } from '../api/client.js';
import { kinds } from '../api/consumers.js';
import { count } from '../api/counts.js';
import { objectsPath } from '../api/objects.js';
import { readPage } from '../api/table.js';
import { follower, queryOf } from '../app/query.js';
import { href } from '../app/route.js';
import { searchBox, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { offsetOf, pager, pageSize, pastTheEnd } from '../parts/pager.js';
import { queryForm } from '../parts/queryform.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { byName, number } from '../text/format.js';

/** @typedef {import('../api/client.js').Client} Client */
/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {{type: string, workspace: string, name: string, export?: string}} Entry A slice names its export. */
/** @typedef {{entries: Entry[], total: number, provided?: boolean, bindings?: import('../api/counts.js').Counts}} Listed */

/**
 * Asks which exports and slices the caller is a provider of. A server with --access=host knows no providers.
 * @param {Client} client @param {Route} route @returns {Promise<{data: Listed} | undefined>}
 */
async function readProvided(client, route) {
  try {
    const lists = await Promise.all(['export', 'slice'].map(async (type) => {
      /** @type {{items?: Entry[]}} */
      const { items } = await client.with({ mount: '/services/kcpedia', scope: `${type}s` }).get('');
      return (items ?? []).map((item) => ({ ...item, type }));
    }));
    const found = lists.flat().filter(({ name }) => name.includes(route.find)).sort((a, b) => byName(a.workspace, b.workspace) || byName(a.name, b.name));
    return { data: { entries: found.slice(offsetOf(route), offsetOf(route) + pageSize), total: found.length, provided: true } };
  } catch (error) {
    if (/** @type {import('../api/client.js').ApiError} */ (error).code !== 404) throw error;
    return undefined;
  }
}

/** @param {Client} client @param {import('../app/shell.js').Context} context @param {Route} route @returns {Promise<import('../api/follow.js').Answer<Listed>>} */
async function readMirrored(client, { catalog, user }, route) {
  const served = await catalog.refresh(client);
  const params = { resources: [kinds.export, kinds.slice].filter((id) => served.has(id)).join(), nameContains: route.find };
  if (!params.resources) return { data: { entries: [], total: 0 } };
  // Consumers are counted wherever they are.
  const everywhere = { scope: '*' };
  const [{ table, total }, bindings] = await Promise.all([
    readPage(client, objectsPath, { ...params, orderby: 'workspace,name', includeObject: 'Object' }, offsetOf(route), pageSize),
    // Anyone else would count only the bindings in their own workspaces.
    user.fleetReader ? count(client.with(everywhere), { resources: kinds.binding, groupBy: 'export' }) : undefined,
  ]);
  const entries = table.rows.map(({ object: { kind, metadata, spec } }) => ({
    type: kind === 'APIExport' ? 'export' : 'slice', workspace: metadata.annotations?.['kcpedia.io/path'] ?? '', name: metadata.name, export: spec?.export?.name,
  }));
  /** @type {import('../api/watch.js').Target[]} */
  const watch = [{ path: objectsPath, params, resourceVersion: table.metadata.resourceVersion, accept: as.metadata }];
  if (bindings) watch.push({ from: everywhere, path: objectsPath, params: { resources: kinds.binding }, resourceVersion: bindings.resourceVersion, accept: as.metadata });
  return { data: { entries, total, bindings }, watch };
}

/** @param {Listed} listed */
function exportTable({ entries, provided, bindings }) {
  return h('table.rows', { 'aria-label': 'Exports and slices' },
    h('thead', {}, h('tr', {}, ['Name', 'Workspace', 'Kind', bindings && 'Consumers'].map((name) =>
      name && h('th', { scope: 'col', 'data-numeric': name === 'Consumers' }, name)))),
    h('tbody', {}, entries.map(({ type, workspace, name, export: exported }) => {
      const id = `${workspace}:${name}`;
      // Consumers are in other workspaces than their export, so its page leaves the scope. A slice has no past.
      const page = href({ view: 'export', scope: '', ...(provided || type === 'slice' ? { through: `${type}/${id}`, at: '' } : { export: id }) });
      return h('tr', {},
        h('th', { scope: 'row' }, h('a', { href: page, 'data-key': `${type}/${id}` }, name)),
        h('td', {}, workspace),
        h('td', {}, type === 'slice' ? `Slice of ${exported}` : 'Export'),
        bindings && h('td', { 'data-numeric': true }, type === 'export' && number(bindings.groups.get(id) ?? 0)));
    })));
}

/** @param {Listed} listed @param {Route} route */
function content(listed, route) {
  if (listed.entries.length) return exportTable(listed);
  if (listed.total) return pastTheEnd(listed.total, route);
  if (route.find) return empty('None matches');
  return empty('No exports', listed.provided
    ? 'An export or a slice shows here once you may list its content, as apiexports/content in its workspace.'
    : 'This scope has no APIExport and no filtered slice.');
}

/** @param {import('../app/shell.js').Context} context @param {Route} route @returns {import('../app/shell.js').View} */
export function exportList(context, route) {
  let query = '';
  const fresh = freshness();
  const subtitle = h('span.dim');
  const input = textInput({ type: 'search', name: 'find', placeholder: 'Name contains', 'aria-label': 'Find an export or a slice' });
  const form = queryForm('Exports', [input], searchBox(input));
  const [rows, footer] = [h('div.scroller'), h('footer')];

  const start = follower(context, (/** @type {import('../api/follow.js').State<Listed>} */ state) => {
    const { data } = state;
    fresh.update(state);
    const waiting = state.phase === 'loading' && rows.querySelector('table') !== null;
    rows.setAttribute('aria-busy', String(waiting));
    if (waiting) return;
    fill(subtitle, data?.provided && 'Those that you provide, whatever the scope');
    fill(rows, data ? content(data, route) : placeholder(state));
    fill(footer, data && data.entries.length > 0 && pager(data.entries.length, data.total, route));
  });

  return {
    title: 'Exports',
    element: h('div.view', {},
      h('header.heading', {}, h('h1', {}, 'Exports'), subtitle, fresh.pill),
      fresh.notices, h('div.card.sheet', {}, h('header', {}, form.element), rows, footer)),
    update(next) {
      route = next;
      if (queryOf(next) === query) return;
      query = queryOf(next);
      form.update(next);
      start({ pause: 2000, read: async (client) => (!context.user.fleetReader && await readProvided(client, next)) || readMirrored(client, context, next) });
    },
  };
}
