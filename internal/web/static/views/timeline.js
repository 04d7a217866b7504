// The scope's changes, newest first, a page at a time.
//
// The newest page follows the mirror until the user opens a change or turns the
// page. It then stays at that time, so that nothing moves while it is being read.

import { as } from '../api/client.js';
import { kcpedia } from '../api/discovery.js';
import { objectsPath } from '../api/objects.js';
import { beside } from '../api/past.js';
import { follower, queryOf } from '../app/query.js';
import { choices } from '../parts/choices.js';
import { status, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { queryForm } from '../parts/queryform.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { number } from '../text/format.js';
import { changeEntry } from './entry.js';

/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {{before?: string, continue?: string}} Position The newest page has neither. */
/** @typedef {{changes: import('./entry.js').Change[], position: Position, next?: string, expired?: string}} Page */

const pageSize = 50;

const fields = [
  { name: 'kind', label: 'Resource', example: 'e.g. apibindings' },
  { name: 'namespace', label: 'Namespace', example: 'All' },
  { name: 'name', label: 'Exact name', example: '' },
  { name: 'labels', label: 'Labels', example: 'e.g. app=web' },
];

/** @type {Record<string, number>} */
const spans = { '10m': 600_000, '1h': 3_600_000, '1d': 86_400_000 };

const offered = /** @type {const} */ ([
  ['Type', 'types', [['', 'Any'], ['Added', 'Added'], ['Modified', 'Modified'], ['Deleted', 'Deleted']]],
  ['Made by', 'causes', [['', 'Any'], ['Source', 'The source'], ['Mirror', 'The mirror']]],
  ['Within', 'since', [['', 'All that is kept'], ['10m', '10 minutes'], ['1h', '1 hour'], ['1d', '1 day']]],
]);

/**
 * @param {import('../api/client.js').Client} client @param {Route} route @param {Position} position
 * @returns {Promise<import('../api/follow.js').Answer<Page>>}
 */
async function read(client, route, position) {
  const { kind, namespace, name, labels, types, causes, at } = route;
  // The server counts an age back from now, even where the page is in the past.
  const start = Date.parse(at) - spans[route.since];
  const since = Number.isNaN(start) ? route.since : new Date(start).toISOString();
  const selection = { resources: kind, namespaces: namespace, names: name, labelSelector: labels };
  try {
    const { items, metadata } = await client.get(`${kcpedia}/changes`, { ...selection, types, causes, since, ...position, limit: pageSize });
    const watch = { path: objectsPath, params: selection, resourceVersion: metadata.resourceVersion, accept: as.metadata };
    return { data: { changes: items, position, next: metadata.continue }, watch: position.before || position.continue ? undefined : watch };
  } catch (error) {
    const { code, message } = /** @type {import('../api/client.js').ApiError} */ (error);
    if (code !== 410) throw error;
    return { data: { changes: [], position, expired: message } };
  }
}

/** @param {import('../app/shell.js').Context} context @param {Route} route @returns {import('../app/shell.js').View} */
export function timeline(context, route) {
  const { user } = context;
  /** @type {import('../api/follow.js').State<Page>} */
  let state = { phase: 'loading', warnings: [] };
  let query = '';
  /** @type {Position[]} The pages that lead to this one, which is the last. It is empty while the view follows the mirror. */
  let trail = [];
  /** @type {Map<string, string>} What each open change shows, by revision. */
  const opened = new Map();
  let drawn = '';

  const fresh = freshness();
  const inputs = fields.map(({ name, example }) => textInput({ name, placeholder: example }));
  const form = queryForm('Query', inputs, fields.map(({ label }, i) => h('label', {}, h('span', {}, label), inputs[i])), h('button.button', {}, 'Apply'));
  const [filters, list, footer] = [h('div.facets.in-line'), h('div.scroller'), h('footer')];
  const resume = h('div.paused', { role: 'status' });
  const start = follower(context, (next) => {
    state = next;
    render();
  });

  /** @param {Position[]} next */
  function readAt(next) {
    trail = next;
    const asked = route;
    start({ pause: 1000, read: (client) => read(client, asked, next.at(-1) ?? {}) });
  }

  /** @param {Position[]} next */
  function turnTo(next) {
    opened.clear();
    // A change that stayed open on the next page would pause that too.
    for (const details of list.querySelectorAll('details')) details.open = false;
    drawn = '';
    list.scrollTop = 0;
    readAt(next);
  }

  /** @param {Page} page */
  const heldAt = ({ changes }) => (trail.length ? trail : [{ before: route.at || beside(changes[0].time, 1) }]);

  /** @param {Page} page */
  function content(page) {
    if (page.expired) return empty('The history does not go back that far', page.expired);
    if (page.changes.length === 0) return empty('No changes', `None that matches is in the ${user.fleetReader ? 'kept history' : 'recent history of what you may list'}.`);
    const onOpen = () => trail.length || route.at || readAt(heldAt(page));
    return h('div.timeline', {}, page.changes.map((change) => changeEntry(change, context, opened, onOpen)));
  }

  /** @param {Page} page */
  function pager(page) {
    const first = Math.max(0, trail.length - 1) * pageSize;
    const end = user.fleetReader ? 'no older one is kept' : 'you may read no older one';
    /** @param {string} label @param {unknown} possible @param {() => Position[]} to */
    const step = (label, possible, to) =>
      h('button.button.quiet', { type: 'button', 'data-key': label, 'aria-disabled': !possible, onclick: () => possible && turnTo(to()) }, label);
    return [
      h('span.range', {}, page.changes.length > 0 &&
        `${number(first + 1)}–${number(first + page.changes.length)}, and ${page.next ? 'there are older ones' : route.since ? 'no more in that time' : end}`),
      step('Newer', trail.length > 1, () => trail.slice(0, -1)),
      // A button stays in the page for as long as it reads the same, so it must not hold on to a page.
      step('Older', page.next, () => (state.data?.next ? [...heldAt(state.data), { ...state.data.position, continue: state.data.next }] : trail)),
    ];
  }

  function render() {
    const { data } = state;
    const held = trail.length > 0 && !route.at;
    fresh.update(state);
    // A page that is held is still read again, so that it goes when the right to it does.
    fresh.pill.hidden = held && !state.error;
    fill(resume, held && [h('span.pill', {}, status('warn', 'Paused')), h('button.button', { type: 'button', onclick: () => turnTo([]) }, 'Show the newest')]);
    fill(filters, offered.map(([name, key, all]) => choices(name, route, key, all.map(([value, label]) => ({ value, label })))));
    const waiting = state.phase === 'loading' && list.querySelector('.timeline') !== null;
    list.setAttribute('aria-busy', String(waiting && !drawn));
    if (waiting) return;
    const revisions = data?.changes.map(({ revision }) => revision).join() ?? '';
    if (!revisions || revisions !== drawn) fill(list, data ? content(data) : placeholder(state));
    drawn = revisions;
    fill(footer, data && (data.changes.length > 0 || trail.length > 1) && pager(data));
  }

  return {
    title: 'Changes',
    element: h('div.view', {},
      h('header.heading', {}, h('h1', {}, 'Changes'), fresh.pill, resume),
      fresh.notices, form.element, filters, h('div.card.sheet', {}, list, footer)),
    update(next) {
      route = next;
      if (queryOf(next) === query) return render();
      query = queryOf(next);
      form.update(next);
      turnTo([]);
    },
  };
}
