// Text in objects of every kind, narrowed by health and kind.

import { as } from '../api/client.js';
import { count, sameSnapshot } from '../api/counts.js';
import { objectsPath, readObjects } from '../api/objects.js';
import { allObjects } from '../app/navigation.js';
import { follower, queryOf } from '../app/query.js';
import { href, reference } from '../app/route.js';
import { choices, healthChoices } from '../parts/choices.js';
import { healthTone, searchBox, status, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { offsetOf, pager, pageSize, pastTheEnd } from '../parts/pager.js';
import { queryForm } from '../parts/queryform.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { plural } from '../text/format.js';
import { findWords } from '../text/matches.js';

/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {Awaited<ReturnType<typeof read>>['data']} Found */

const mostKinds = 12;

const wordsInput = () => textInput({ type: 'search', name: 'q', placeholder: 'Search all objects', 'aria-label': 'Search all objects' });

/** The box in the top bar. The view has its own, which takes over. */
export function searchForm() {
  const input = wordsInput();
  const element = h('form.top-search', { role: 'search', 'aria-label': 'All objects' }, searchBox(input));
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    location.hash = href({ view: 'search', q: input.value.trim() });
    input.value = '';
    input.blur();
  });
  return element;
}

/** @param {import('../api/client.js').Client} client @param {import('../app/catalog.js').Catalog} catalog @param {Route} route */
async function read(client, catalog, route) {
  const params = { q: route.q, health: route.health, resources: route.kind };
  const { items, total, resourceVersion } = await readObjects(client, params, offsetOf(route), pageSize);
  const snapshot = sameSnapshot({ resourceVersion });
  // Each row of choices counts what the other leaves.
  const [byHealth, byResource, ids] = await Promise.all([
    count(client, { ...params, ...snapshot, health: '', groupBy: 'health' }),
    count(client, { ...params, ...snapshot, resources: '', groupBy: 'resource' }),
    catalog.idsOf(client, items.map(({ object }) => object)),
  ]);
  const hits = items.map((item, i) => ({ ...item, open: reference(ids[i], item.object.metadata), matches: findWords(item.object, route.q) }));
  return { data: { hits, total, byHealth, byResource }, watch: { path: objectsPath, params: { q: route.q }, resourceVersion, accept: as.metadata } };
}

/** @param {Route} route @param {import('../api/counts.js').Counts} byResource @param {import('../app/catalog.js').Catalog} catalog */
function kindChoices(route, { groups, total }, catalog) {
  const kinds = [...groups].map(([id, count]) => ({ value: id, label: catalog.resources.get(id)?.kind ?? id, title: id, count }));
  const shown = kinds.filter(({ value }, i) => i < mostKinds || value === route.kind || route.more);
  const row = choices('Kind', route, 'kind', [{ value: '', label: 'Any', count: total }, ...shown]);
  if (kinds.length > shown.length) row.append(h('a', { href: href({ ...route, more: 'kinds' }) }, `${plural(kinds.length - shown.length, 'more kind')}…`));
  return row;
}

/** @param {Found['hits'][number]} hit @param {Route} route */
function hitItem({ object: { kind, metadata }, health, reason, open, matches }, route) {
  return h('li', {}, h('a', { href: href({ ...route, open }), 'data-key': open, 'aria-current': open === route.open ? 'true' : undefined },
    h('span.what', {}, h('strong', {}, metadata.name), ' ',
      h('small', {}, `${kind} in ${[metadata.annotations?.['kcpedia.io/path'], metadata.namespace].filter(Boolean).join(' / ')}`)),
    status(healthTone(health), reason ? `${health}: ${reason}` : health),
    matches.map(({ path, before, word, after }) => h('code', {}, h('span.dim', {}, `${path}: `), before, h('mark', {}, word), after))));
}

/** @param {Found} found @param {Route} route */
function results({ hits, total }, route) {
  if (hits.length) return h('ul.hits', {}, hits.map((hit) => hitItem(hit, route)));
  if (total) return pastTheEnd(total, route);
  return empty('Nothing matches', `No mirrored object that you may list${route.scope && ` in ${route.scope}`} matches.`,
    route.scope && h('a', { href: href({ ...route, scope: '' }) }, 'Search all workspaces'));
}

/** @param {import('../app/shell.js').Context} context @param {Route} route @returns {import('../app/shell.js').View} */
export function search(context, route) {
  const { catalog } = context;
  /** @type {import('../api/follow.js').State<Found | null>} */
  let state = { phase: 'loading', warnings: [] };
  let query = '';

  const fresh = freshness();
  const input = wordsInput();
  const form = queryForm('Words', [input], searchBox(input), h('button.button.primary', {}, 'Search'));
  const [filters, list, footer] = [h('div.facets'), h('div.scroller'), h('footer')];
  const table = h('a.button', {}, 'Open as a table');
  const start = follower(context, (next) => {
    state = next;
    render();
  });

  function render() {
    const { data } = state;
    fresh.update(state);
    fresh.pill.hidden = data === null;
    table.hidden = !data?.total;
    table.href = href({ resource: route.kind || allObjects, q: route.q, health: route.health });
    // The last results stay while the next load, dimmed, so that the choices stay under the mouse.
    const waiting = state.phase === 'loading' && list.querySelector('.hits') !== null;
    list.setAttribute('aria-busy', String(waiting));
    if (waiting) return;
    fill(filters, healthChoices(route, data?.byHealth), data && kindChoices(route, data.byResource, catalog));
    fill(list, data === null
      ? empty('Search every kind at once', 'Each word must occur in a string value or a label\'s key, in any letter case. Or choose a health.')
      : data ? results(data, route) : placeholder(state));
    fill(footer, data && data.hits.length > 0 && pager(data.hits.length, data.total, route));
  }

  return {
    title: 'Search',
    element: h('div.view.finder', {},
      h('header.heading', {}, h('h1', {}, 'Search'), fresh.pill, table),
      fresh.notices, form.element, filters, h('div.card.sheet', {}, list, footer)),
    update(next) {
      route = next;
      if (queryOf(next) === query) return render();
      query = queryOf(next);
      form.update(next);
      list.scrollTop = 0;
      if (!next.q && !next.health) input.focus();
      start({ pause: 2000, read: async (client) => (next.q || next.health || next.kind ? read(client, catalog, next) : { data: null }) });
    },
  };
}
