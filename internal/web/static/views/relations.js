// Draws an object between what it depends on, above, and what depends on it, below.

import { kcpedia } from '../api/discovery.js';
import { current, href } from '../app/route.js';
import { healthTone, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { empty, notice } from '../parts/states.js';
import { branchOut, healthAt, keyOf } from '../text/branches.js';
import { number, plural } from '../text/format.js';

/** @typedef {import('../text/branches.js').Branch} Branch */
/** @typedef {import('../text/branches.js').End} End */
/** @typedef {import('./tabs.js').TabContext} TabContext */
/** @typedef {{branches: Branch[], cut: boolean, deeper: boolean, start?: Pick<Branch, 'end' | 'health'>}} Side */

const depth = 3;
const mostEdges = 2000;
/** How many objects of one resource show beyond another, at first and for each click. */
const width = { first: 5, more: 25 };

/**
 * @param {import('../api/client.js').Client} client @param {End} subject @param {'dependencies' | 'dependents'} direction
 * @returns {Promise<Side>}
 */
async function readSide(client, subject, direction) {
  /** @type {{items: import('../text/branches.js').Edge[], metadata: import('../api/client.js').ListMeta}} */
  const { items, metadata } = await client.get(`${kcpedia}/relations`, { ...subject, direction, depth: depth + 1, limit: mostEdges });
  const near = direction === 'dependencies' ? 'from' : 'to';
  // The last step is read only to learn whether there is one.
  const edges = items.filter((edge) => edge.depth <= depth);
  const deeper = edges.length < items.length;
  return {
    branches: branchOut(edges, near), deeper, cut: Boolean(metadata.continue) && !deeper,
    start: items[0] && { end: items[0][near], health: healthAt(items[0], near) },
  };
}

/** A fleet reader sees what an object depends on even outside the scope, and the link then leaves it. @param {End} end @param {End} start */
function linkTo(end, start) {
  const route = current();
  const inScope = end.workspace === start.workspace || (route.scope.endsWith(':*') && `${end.workspace}:`.startsWith(route.scope.slice(0, -1)));
  return href({ ...route, open: keyOf(end), tab: 'relations', ...(route.scope && !inScope && { scope: '', page: '' }) });
}

/** @param {Pick<Branch, 'end' | 'health'> & Partial<Branch>} branch @param {End} start @param {TabContext} context */
function node({ end, health: { state, reason }, type, repeated }, start, { catalog }) {
  const absent = state === 'Missing' || state === 'Not mirrored';
  const content = [
    h('span', {},
      h('span.what', {}, h('strong', {}, end.name), ' ', h('small', { title: end.resource }, catalog.resources.get(end.resource)?.kind ?? end.resource)),
      type && h('span.tag', {}, type)),
    h('span', {},
      h('small', {}, [end.workspace, end.namespace].filter(Boolean).join(' / '), repeated && ' (repeated)'),
      status(state === 'Missing' ? 'bad' : healthTone(state), reason ? `${state}: ${reason}` : state)),
  ];
  return type && !absent
    ? h('a.node', { href: linkTo(end, start), 'data-key': keyOf(end) }, content)
    : h('div.node', { 'data-absent': absent, 'aria-current': type ? undefined : 'true' }, content);
}

/** @param {Branch[]} branches */
function sumUp(branches) {
  /** @param {Branch[]} some */
  const tally = (some) => [...Map.groupBy(some, ({ health }) => health.state)].map(([state, { length }]) => `${number(length)} ${state.toLowerCase()}`).join(', ');
  /** @param {Branch[]} some @returns {Branch[]} */
  const allBeyond = (some) => some.flatMap(({ beyond }) => [...beyond, ...allBeyond(beyond)]);
  return [tally(branches), tally(allBeyond(branches))].filter(Boolean).join('; beyond them ');
}

/** @param {Branch[]} branches @param {string} place Names them within the drawing. @param {End} start @param {TabContext} context @returns {HTMLElement | false} */
function level(branches, place, start, context) {
  return branches.length > 0 && h('ul', {}, [...Map.groupBy(branches, ({ end }) => end.resource)].map(([resource, own]) => {
    const key = `${place} ${resource}`;
    const shown = context.unfolded.get(key) ?? width.first;
    const rest = own.slice(shown);
    const unfold = () => {
      context.unfolded.set(key, shown + width.more);
      context.redraw();
    };
    return [
      ...own.slice(0, shown).map((branch) => h('li', {}, h('div.joint', {}, node(branch, start, context)), level(branch.beyond, `${place} ${keyOf(branch.end)}`, start, context))),
      rest.length > 0 && h('li', {}, h('div.joint', {}, h('button.node.others', { type: 'button', 'data-key': key, onclick: unfold },
        h('span.what', {}, `${number(rest.length)} more ${resource.split('.')[0]}`), ' ', h('small', {}, sumUp(rest))))),
    ];
  }));
}

/** Says all that the drawing may lack. @param {Side[]} sides @param {TabContext} context */
function limits(sides, { user }) {
  const route = current();
  return h('div.remarks.dim', {},
    sides.some(({ deeper }) => deeper) && h('p', {}, `There is more beyond ${plural(depth, 'step')}: click an object to go on from it.`),
    !user.fleetReader && h('p', {}, 'A relation shows only if you may list the objects at both of its ends.'),
    route.scope && h('p', {}, `The references of objects outside ${route.scope} are left out. `,
      h('a', { href: href({ ...route, scope: '', page: '' }), 'data-key': 'everywhere' }, 'Look in all workspaces')));
}

/** @type {import('./tabs.js').Tab<Side[]>} */
export const relationsTab = {
  // A relation can change with an object of any kind, even outside the scope, so no watch would do.
  read: async (client, subject) => ({ data: await Promise.all([readSide(client, subject, 'dependencies'), readSide(client, subject, 'dependents')]) }),
  draw(sides, subject, context) {
    const [above, below] = sides;
    const start = above.start ?? below.start;
    if (!start) return h('div.relations', {}, empty('No relations', 'No reference to it or from it was found.'), limits(sides, context));
    /** @param {string} title @param {Side} side @param {string} direction */
    const half = (title, { branches }, direction) => h('section', { 'aria-label': title, 'data-direction': direction },
      level(branches, direction, start.end, context), h('h3', {}, branches.length ? title : `${title}: none found`));
    return h('div.relations', {},
      sides.some(({ cut }) => cut) && h('div.remarks', {},
        notice('warn', `Only the nearest ${number(mostEdges)} relations were read, so the counts are too low and an unhealthy object may be left out. A narrower scope has fewer.`),
        subject.resource === 'apiexports.apis.kcp.io' && h('a', { href: href({ view: 'export', export: `${start.end.workspace}:${subject.name}` }) }, 'See all its consumers')),
      h('div.graph', {}, half('Depends on', above, 'up'), node(start, start.end, context), half('Needed by', below, 'down')),
      limits(sides, context));
  },
};
