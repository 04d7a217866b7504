// One change of the timeline, which opens into its whole diff and a manifest of either state.

import { beside } from '../api/past.js';
import { current, href } from '../app/route.js';
import { since } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { keyOf } from '../text/branches.js';
import { manifest } from './manifest.js';
import { diffOf } from './source.js';

/**
 * @typedef {import('./source.js').Change & {
 *   time: string, resource: string, workspace: string, objectNamespace?: string, objectName: string, paths?: string[], manager?: string, cause: string,
 * }} Change
 */

const tones = { Added: 'good', Modified: 'accent', Deleted: 'bad', Earliest: 'neutral' };
const mostPaths = 4;

/** @param {Change} change */
function summaryOf({ revision, time, type, workspace, objectNamespace, objectName, paths = [], manager, cause, old, new: next }) {
  const fields = paths.slice(0, mostPaths).join(', ') + (paths.length > mostPaths ? ` and ${paths.length - mostPaths} more` : '');
  return h('summary', { 'data-key': revision },
    h('span.tag', { 'data-tone': tones[type] }, type),
    h('span.what', {}, h('strong', {}, objectName), ' ', h('small', {}, `${(next ?? old)?.kind} in ${[workspace, objectNamespace].filter(Boolean).join(' / ')}`)),
    h('code.dim', {}, fields),
    h('small.by', {}, cause === 'Mirror' ? 'by the mirror' : manager && `by ${manager}`),
    since(time));
}

/** @param {Change} change @param {import('../app/session.js').User} user */
function linksOf({ resource, objectNamespace: namespace = '', objectName: name, time, old, new: next }, user) {
  const workspace = (next ?? old)?.metadata.annotations?.['kcp.io/cluster'] ?? '';
  const route = { ...current(), open: keyOf({ resource, workspace, namespace, name }), tab: '' };
  return [
    next && h('a', { href: href(route) }, 'Open the object'),
    user.fleetReader && old && h('a', { href: href({ ...route, at: beside(time, -1) }) }, 'View it just before this'),
  ];
}

/**
 * @param {Change} change @param {import('../app/shell.js').Context} context
 * @param {Map<string, string>} opened What each open change shows, by revision. @param {() => void} onOpen
 */
export function changeEntry(change, { user }, opened, onOpen) {
  const { revision, resource, old, new: next } = change;
  /** @type {Record<string, () => HTMLElement>} */
  const panes = {
    Diff: () => diffOf(change),
    ...(old && { [next ? 'Manifest before' : 'Manifest']: () => manifest(resource, old) }),
    ...(next && { [old ? 'Manifest after' : 'Manifest']: () => manifest(resource, next) }),
  };
  const body = h('div');

  /** A diff is worked out only when it is asked for. @param {string} pane */
  function show(pane) {
    opened.set(revision, pane);
    fill(body,
      h('div.panes', {},
        Object.keys(panes).map((name) => h('button', { type: 'button', 'data-key': `${revision} ${name}`, 'aria-pressed': name === pane, onclick: () => show(name) }, name)),
        h('span.links', {}, linksOf(change, user))),
      panes[pane]());
  }

  const element = h('details.change', { open: opened.has(revision), 'data-revision': revision }, summaryOf(change), body);
  element.addEventListener('toggle', () => {
    if (!element.open) return void opened.delete(revision);
    show(opened.get(revision) ?? 'Diff');
    onOpen();
  });
  if (element.open) show(opened.get(revision) ?? 'Diff');
  return element;
}
