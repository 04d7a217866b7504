// The workspace tree. It holds every scope, as an informer would, so a search needs no request.

import { kcpedia } from '../api/discovery.js';
import { follow } from '../api/follow.js';
import { href, note } from '../app/route.js';
import { searchBox, textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { number, plural } from '../text/format.js';
import { flatten, grow, parentOf, search } from './forest.js';
import { treeWidget } from './tree.js';
import { workspaceCard } from './workspace.js';

/** @typedef {Map<string, import('./forest.js').Scope>} Scopes By cluster. */

/** @type {import('../api/follow.js').Source<Scopes>} */
const source = {
  async read(client) {
    const path = `${kcpedia}/scopes`;
    const data = new Map();
    let resourceVersion = '';
    for await (const page of client.pages(path, { limit: 5000 })) {
      for (const scope of page.items) data.set(scope.cluster, scope);
      resourceVersion = page.metadata.resourceVersion;
    }
    return { data, watch: { path, resourceVersion } };
  },
  apply(scopes, { type, object }) {
    if (type === 'DELETED') scopes.delete(object.cluster);
    else scopes.set(object.cluster, object);
  },
};

// A tree of up to this many workspaces starts with every branch open.
const smallTree = 100;
// One rebuild of the tree covers a burst of changes.
const rebuildDelay = 200;

/** @param {import('../app/shell.js').Context} context @returns {import('../app/shell.js').View} */
export function workspaces(context) {
  /** @type {import('../api/follow.js').State<Scopes>} */
  let state = { phase: 'loading', warnings: [] };
  let branches = grow([]);
  let selected = '';
  /** What the user opened or closed, while browsing and during this search. */
  const choices = { browsing: new Map(), searching: new Map() };
  let rebuilding = 0;

  const fresh = freshness();
  const details = workspaceCard(context);
  const [blank, footer] = [h('div'), h('footer', { role: 'status' })];
  const filter = textInput({ type: 'search', placeholder: 'Path or cluster name', 'aria-label': 'Find a workspace', oninput: onSearch, onkeydown: onSearchKey });
  const wanted = () => filter.value.trim().toLowerCase();
  const chosen = () => (wanted() ? choices.searching : choices.browsing);
  const tree = treeWidget({
    onSelect: select,
    onExpand(path, expanded) {
      chosen().set(path, expanded);
      render();
    },
    onEnter({ branch }) {
      if (branch.scope) location.hash = href({ scope: branch.path });
    },
  }, context.signal);

  /** @param {string} path */
  function select(path) {
    selected = path;
    note({ workspace: path });
    details.show(branches.get(path));
  }

  function openToSelected() {
    for (let path = parentOf(selected); path; path = parentOf(path)) choices.browsing.set(path, true);
  }

  function onSearch() {
    choices.searching.clear();
    openToSelected();
    note({ find: filter.value });
    render();
    tree.reveal();
  }

  /** @param {KeyboardEvent} event */
  function onSearchKey(event) {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    const { lines, found } = layOut();
    const first = lines.find(({ branch }) => found?.matches.has(branch.path) ?? true);
    if (!first) return;
    select(first.branch.path);
    render();
    tree.reveal();
    tree.element.focus();
  }

  function layOut() {
    const top = /** @type {import('./forest.js').Branch} */ (branches.get(''));
    const found = wanted() ? search(branches, wanted()) : undefined;
    const choice = chosen();
    const lines = flatten(top,
      ({ path }) => found?.shown.has(path) ?? true,
      ({ path, scope }) => choice.get(path) ?? (found !== undefined || top.below <= smallTree || !scope || !parentOf(path)));
    return { lines, found, total: top.below };
  }

  function render() {
    const { lines, found, total } = layOut();
    tree.element.hidden = lines.length === 0;
    tree.show(lines, selected, wanted().split(':').at(-1) ?? '');
    details.show(selected ? branches.get(selected) : undefined);
    fill(blank, lines.length === 0 && (!state.data ? placeholder(state)
      : found ? empty('No workspace matches') : empty('No workspaces', 'There is none in this scope that you may enter.')));
    fill(footer, state.data && (found ? `${number(found.matches.size)} of ` : '') + plural(total, 'workspace'));
  }

  function rebuild() {
    rebuilding = 0;
    const first = branches.size === 1;
    branches = grow(state.data?.values() ?? []);
    render();
    if (first) tree.reveal();
  }

  follow(context.client, source, context.signal, (next) => {
    const replaced = next.data !== state.data;
    state = next;
    fresh.update(state);
    if (replaced || !state.data) rebuild();
    else rebuilding ||= setTimeout(rebuild, rebuildDelay);
  });

  return {
    title: 'Workspaces',
    element: h('div.view', {},
      h('header.heading', {}, h('h1', {}, 'Workspaces'), fresh.pill),
      fresh.notices,
      h('div.split', {},
        h('div.card.sheet', {},
          h('header', {}, searchBox(filter)),
          h('div.line.headings', { 'aria-hidden': true }, ['Name', 'Phase', 'Shard', 'Cluster'].map((name) => h('span', {}, name))),
          tree.element, blank, footer),
        details.element)),
    update({ find, workspace }) {
      filter.value = find;
      selected = workspace;
      openToSelected();
      render();
      tree.reveal();
    },
  };
}
