// The page of one export or slice: who binds it, how they are, and what they hold.

import { as } from '../api/client.js';
import { kinds, readConsumers } from '../api/consumers.js';
import { kcpedia } from '../api/discovery.js';
import { objectsPath } from '../api/objects.js';
import { follower, queryOf } from '../app/query.js';
import { href, parseThrough } from '../app/route.js';
import { mount } from '../app/session.js';
import { fromViewpoint } from '../app/viewpoint.js';
import { choices, healthChoices } from '../parts/choices.js';
import { searchBox, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { offsetOf, pager, pageSize, pastTheEnd } from '../parts/pager.js';
import { queryForm } from '../parts/queryform.js';
import { empty, freshness, notice, placeholder } from '../parts/states.js';
import { charts, consumerTable, tiles } from './usage.js';

/** @typedef {import('../api/client.js').Client} Client */
/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {Awaited<ReturnType<typeof read>>['data']} Answer */

/** @template T @param {Promise<T>} request */
function unlessRefused(request) {
  return request.catch((error) => {
    if (![400, 403, 404].includes(error.code)) throw error;
    return undefined;
  });
}

/**
 * Reads the APIExport itself, which needs other rights than its consumers do.
 * @param {Client} client @param {Route} route
 * @returns {Promise<{apiExport?: import('../api/client.js').KubeObject, watch: import('../api/watch.js').Target} | undefined>}
 */
async function readExport(client, route) {
  let named = parseThrough(route.through || `export/${route.export}`);
  if (named?.type === 'slice') {
    const slices = await unlessRefused(client.with({ scope: '*' }).get(objectsPath, { resources: kinds.slice, names: named.name }));
    const { path, name } = slices?.items[0]?.spec.export ?? {};
    named = parseThrough(`export/${path || named.workspace}:${name ?? ''}`);
  }
  if (!named) return undefined;
  const from = { mount, scope: named.workspace };
  const params = { resources: kinds.export, names: named.name };
  const list = await unlessRefused(client.with(from).get(objectsPath, params));
  return list && { apiExport: list.items[0], watch: { from, path: objectsPath, params, resourceVersion: list.metadata.resourceVersion, accept: as.metadata } };
}

/**
 * Returns the route by which someone who is no fleet reader sees the most of an export, if this one is not it.
 * @param {Client} client @param {import('../app/session.js').User} user @param {Route} route
 */
async function betterRoute(client, user, route) {
  const provider = { ...route, through: `export/${route.export}`, export: '' };
  const named = parseThrough(provider.through);
  if (!named || route.through || user.fleetReader) return undefined;
  /** @param {Client} from @param {string} [id] */
  const answers = (from, id) => unlessRefused(from.get(`${kcpedia}/counts`, { export: id, names: named.name }));
  // Only the export's own mount shows a provider every consumer.
  if (await answers(fromViewpoint(client, user, provider).client)) return provider;
  // A consumer may not name a workspace that is hidden from them.
  return await answers(client, route.export) ? undefined : { ...route, export: named.name };
}

/** @param {Client} client @param {import('../app/shell.js').Context} context @param {Route} route */
async function read(client, { catalog, user }, route) {
  const better = await betterRoute(client, user, route);
  if (better && !client.options.signal?.aborted) location.replace(href(better));
  const { health, only, find } = route;
  const { apiExport, watch: exportWatch } = await readExport(client, route) ?? {};
  const provided = parseThrough(route.through);
  // An export's mount has the objects that it claims too, and a slice's only what is to be counted.
  const id = provided ? provided.type === 'export' && provided.name : route.export;
  const { data, watch } = await readConsumers(client, { export: id || undefined, apiExport, health, only, find, offset: offsetOf(route), limit: pageSize });
  const unknown = () => [...new Set(data?.consumers.flatMap(({ resources }) => resources))].filter((resource) => !catalog.resources.has(resource));
  if (unknown().length) await catalog.refresh(client);
  return { data: { usage: data, apiExport, uncounted: unknown() }, watch: exportWatch ? [watch, exportWatch] : watch };
}

/** Says what the numbers leave out. @param {Answer} answer @param {import('../app/shell.js').Context} context @param {Route} route */
function limits({ usage, apiExport, uncounted }, { user }, route) {
  return [
    !user.fleetReader && !route.through && notice('warn',
      'These are only the bindings and objects that you may list. To see every consumer, you need list and watch on apiexports/content in the export\'s workspace.'),
    usage && !apiExport && notice('warn', 'The APIExport is gone or cannot be read. A schema counts as old only if the binding\'s own condition says so.'),
    uncounted.length > 0 && notice('warn', `The objects of these resources are not counted, as they are not mirrored or not shown to you: ${uncounted.join(', ')}.`),
    route.scope && h('p.dim', {}, `Consumers outside ${route.scope} are left out. `, h('a', { href: href({ ...route, scope: '', page: '' }), 'data-key': 'everywhere' }, 'Show all')),
  ];
}

/** @param {import('../app/shell.js').Context} context @param {Route} route @returns {import('../app/shell.js').View} */
export function consumers(context, route) {
  /** @type {import('../api/follow.js').State<Answer>} */
  let state = { phase: 'loading', warnings: [] };
  let query = '';
  const named = parseThrough(route.through || `export/${route.export}`);
  const title = named?.name ?? route.export;
  const where = named ? `${named.type === 'slice' ? 'Slice' : 'Export'} in ${named.workspace}` : 'Every export of this name';

  const fresh = freshness();
  const input = textInput({ type: 'search', name: 'find', placeholder: 'Part of a workspace\'s path', 'aria-label': 'Find a consumer' });
  const form = queryForm('Consumers', [input], searchBox(input));
  const [remarks, totals, filters, rows, footer] = [h('div.notices'), h('div.overview'), h('div.facets'), h('div.scroller'), h('footer')];
  const header = h('header', {}, filters, form.element);
  const start = follower(context, (next) => {
    state = next;
    render();
  });

  /** @param {Answer} answer */
  function content({ usage, uncounted }) {
    if (!usage) return empty('No consumers', 'No binding in this scope names it.');
    if (usage.consumers.length) return consumerTable(usage.consumers, uncounted, route);
    return usage.total ? pastTheEnd(usage.total, route) : empty('No consumer matches');
  }

  function render() {
    const { data } = state;
    const usage = data?.usage;
    fresh.update(state);
    const waiting = state.phase === 'loading' && totals.hasChildNodes();
    rows.setAttribute('aria-busy', String(waiting));
    if (waiting) return;
    header.hidden = !usage && !route.find;
    fill(remarks, data && limits(data, context, route));
    fill(totals, usage && [tiles(usage, route), ...charts(usage, route)]);
    fill(filters, usage && [healthChoices(route, usage.byHealth), choices('With', route, 'only', [
      { value: '', label: 'Any' },
      { value: 'outdated', label: 'An old schema', count: usage.outdated },
      { value: 'unaccepted', label: 'Unaccepted claims', count: usage.unaccepted },
    ])]);
    fill(rows, data ? content(data) : placeholder(state));
    fill(footer, usage && usage.consumers.length > 0 && pager(usage.consumers.length, usage.total, route));
  }

  return {
    title,
    element: h('div.view.consumers', {},
      h('header.heading', {}, h('h1', {}, title), h('span.dim', {}, where), fresh.pill),
      fresh.notices, remarks, totals, h('div.card.sheet', {}, header, rows, footer)),
    update(next) {
      route = next;
      if (queryOf(next) === query) return render();
      query = queryOf(next);
      form.update(next);
      start({ pause: 2000, read: (client) => read(client, context, next) });
    },
  };
}
