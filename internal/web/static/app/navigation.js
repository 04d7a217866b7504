// The sidebar: the views, and the scope's resources by group.

import { follow } from '../api/follow.js';
import { mayList } from '../api/rights.js';
import { searchBox, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { byName, number } from '../text/format.js';
import { current, href } from './route.js';

/** The id of the resource that lists every kind at once. */
export const allObjects = 'objects.kcpedia.io';

const mostResources = 300;

/** Platform groups go below the groups that people came to see. @param {string} group */
const rank = (group) => (group === '' || group.endsWith('.k8s.io') ? 2 : Number(group.endsWith('.kcp.io')));

/** @param {import('./shell.js').Context} context @returns {import('./shell.js').View} */
export function navigation({ client, catalog, user, signal }) {
  const views = h('ul.views');
  const groups = h('div.groups');
  const filter = textInput({ type: 'search', placeholder: 'Find a resource', 'aria-label': 'Find a resource', oninput: render });
  filter.addEventListener('keydown', (event) => event.key === 'Enter' && groups.querySelector('a')?.click());
  let message = 'Loading…';
  /** @type {import('../api/discovery.js').Resource[]} */
  let readable = [];

  /** @param {{view?: string, resource?: string}} to @param {import('../parts/dom.js').Leaf[]} content */
  function link({ view = '', resource = '' }, ...content) {
    const route = current();
    const here = route.resource === resource && (resource !== '' || route.view === view);
    return h('li', {}, h('a', { href: href({ view, resource }), title: resource || undefined, 'data-key': view + resource || 'overview', 'aria-current': here ? 'page' : undefined }, content));
  }

  function render() {
    fill(views,
      link({}, icon('overview'), 'Overview'),
      link({ view: 'search' }, icon('search'), 'Search'),
      link({ view: 'changes' }, icon('changes'), 'Changes'),
      link({ view: 'export' }, icon('exports'), current().through ? 'Consumers' : 'Exports'),
      link({ view: 'workspaces' }, icon('tree'), 'Workspaces'),
      link({ resource: allObjects }, icon('objects'), 'All objects'),
      user.fleetReader && !client.options.at && link({ view: 'sync' }, icon('sync'), 'Sync status'));

    const wanted = filter.value.trim().toLowerCase();
    const found = readable
      .filter(({ id, kind, shortNames }) => [id, kind.toLowerCase(), ...shortNames].some((name) => name.includes(wanted)))
      .sort((a, b) => rank(a.group) - rank(b.group) || byName(a.group, b.group) || byName(a.kind, b.kind));
    fill(groups,
      [...Map.groupBy(found.slice(0, mostResources), ({ group }) => group || 'core')].map(([group, resources]) => [
        h('h2', { title: group }, group),
        h('ul', {}, resources.map(({ id, kind }) => link({ resource: id }, h('span', {}, kind)))),
      ]),
      found.length > mostResources && h('p.more', {}, `${number(found.length - mostResources)} more: search to find them`),
      found.length === 0 && h('p.more', {}, message));
  }

  /** @param {import('../api/client.js').Client} client */
  async function read(client) {
    const [resources, isReadable] = await Promise.all([catalog.refresh(client), user.fleetReader ? () => true : mayList(client)]);
    return { data: [...resources.values()].filter((resource) => resource.group !== 'kcpedia.io' && isReadable(resource)) };
  }

  follow(client, { read, poll: 30_000 }, signal, ({ phase, data, error }) => {
    readable = data ?? [];
    if (phase !== 'loading') message = error ? 'The resources cannot be listed.' : readable.length ? 'No resource matches.' : 'There is no resource here that you may list.';
    render();
  });
  return { element: h('nav', { 'aria-label': 'Views and resources' }, views, searchBox(filter), groups), update: render };
}
