// What is known of the workspace that is selected in the tree.

import { as } from '../api/client.js';
import { count } from '../api/counts.js';
import { kcpedia } from '../api/discovery.js';
import { follow } from '../api/follow.js';
import { sleep } from '../api/watch.js';
import { allObjects } from '../app/navigation.js';
import { href } from '../app/route.js';
import { bars } from '../parts/bars.js';
import { facts, phaseTone, since, status } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { plural } from '../text/format.js';
import { resourceLabel } from './overview.js';

// An arrow key that is held down passes many workspaces, which are not worth a request each.
const settle = 150;

/** @param {import('../app/shell.js').Context} context */
export function workspaceCard({ client, signal }) {
  const [about, objects] = [h('div'), h('div')];
  const fresh = freshness();
  let reading = new AbortController();
  let cluster = '';

  /** @param {string} path @param {AbortSignal} signal */
  async function countObjects(path, signal) {
    const params = { workspaces: cluster };
    /** @type {import('../api/follow.js').Source<Map<string, number>>} */
    const source = {
      pause: 1000,
      async read(client) {
        const { groups, resourceVersion } = await count(client, { ...params, groupBy: 'resource' });
        return { data: groups, watch: { path: `${kcpedia}/objects`, params, resourceVersion, accept: as.metadata } };
      },
    };
    fill(objects, placeholder({ phase: 'loading', warnings: [] }));
    await sleep(settle, signal);
    follow(client, source, signal, (state) => {
      fresh.update(state);
      if (!state.data) return fill(objects, placeholder(state));
      if (state.data.size === 0) return fill(objects, empty('No objects', 'Nothing that you may read is mirrored here.'));
      fill(objects, h('h3', {}, 'Objects'),
        ...bars([...state.data].map(([id, count]) => ({ ...resourceLabel(id, path), segments: [{ name: 'objects', tone: 'accent', count }] })), 30,
          href({ resource: allObjects, scope: path })));
    });
  }

  return {
    element: h('section.card.workspace', { 'aria-label': 'Selected workspace' }, about, fresh.notices, objects),
    /** @param {import('./forest.js').Branch | undefined} branch */
    show(branch) {
      fill(about, ...(branch ? describe(branch) : [empty('No workspace is selected', 'Choose one to see what it holds.')]));
      if ((branch?.scope?.cluster ?? '') === cluster) return;
      cluster = branch?.scope?.cluster ?? '';
      reading.abort();
      reading = new AbortController();
      fill(objects);
      fill(fresh.notices);
      if (branch?.scope) countObjects(branch.path, AbortSignal.any([signal, reading.signal]));
    },
  };
}

/** @param {import('./forest.js').Branch} branch */
function describe({ path, scope, below }) {
  const heading = h('h2', {}, path);
  if (!scope) return [heading, h('p.more', {}, `This is only the way to ${plural(below, 'workspace')} that you can see.`)];
  return [
    heading,
    facts({
      Phase: scope.phase && status(phaseTone(scope.phase), scope.phase),
      Cluster: h('code', {}, scope.cluster),
      Shard: scope.shard,
      Age: since(scope.metadata.creationTimestamp),
      Below: below > 0 && plural(below, 'workspace'),
    }),
    h('div.actions', {},
      h('a.button.primary', { href: href({ scope: path }), 'data-key': 'enter' }, 'Use as scope'),
      below > 0 && h('a.button', { href: href({ scope: `${path}:*` }), 'data-key': 'enter all' }, 'With all below')),
  ];
}
