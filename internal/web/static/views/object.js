// The panel that shows one object beside any view, live.

import { as } from '../api/client.js';
import { sameSnapshot } from '../api/counts.js';
import { kcpedia, pathOf } from '../api/discovery.js';
import { follow } from '../api/follow.js';
import { readHealth } from '../api/health.js';
import { selectOne } from '../api/objects.js';
import { current, go, href } from '../app/route.js';
import { fill, focusKey, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { empty, freshness, placeholder } from '../parts/states.js';
import { history, mostChanges, yaml } from './source.js';
import { summary } from './summary.js';
import { askingTabs, showAskingTab } from './tabs.js';

/** @typedef {{object?: import('../api/client.js').KubeObject, health?: import('../api/health.js').Health, changes?: import('./source.js').Change[]}} Found */

const titles = { summary: 'Summary', yaml: 'YAML', changes: 'Changes', relations: 'Relations', manifest: 'Manifest' };

/**
 * @param {import('../app/shell.js').Context} context @param {import('../app/route.js').Route} route
 * @returns {import('../app/shell.js').View}
 */
export function objectPanel({ client, catalog, user, signal }, route) {
  const [id, cluster = '', namespace = '', name = ''] = route.open.split('/');
  const tabs = /** @type {(keyof typeof titles)[]} */ (Object.keys(titles));
  let tab = '';
  let reading = new AbortController();

  const fresh = freshness();
  const kind = h('span.dim');
  const tabList = h('div.tabs', { role: 'tablist', 'aria-label': 'Object', onkeydown: onTabKey });
  const body = h('div.panel-body', { id: 'tab-panel', role: 'tabpanel', tabindex: 0 });

  /** @param {import('../api/client.js').Client} client @returns {Promise<import('../api/follow.js').Answer<Found>>} */
  async function read(client) {
    const resource = await catalog.find(client, id);
    // A list of one, unlike a get, has a revision to watch from even when the object is gone.
    const path = pathOf(resource, namespace);
    const params = selectOne(cluster, name);
    const { items: [object], metadata } = await client.get(path, params);
    if (object) object.metadata.name = name;
    const health = object && tab === 'summary'
      ? (await readHealth(client, { ...params, resources: id, namespaces: namespace, ...sameSnapshot(metadata) })).found[0]
      : undefined;
    const changes = tab === 'changes'
      ? (await client.get(`${kcpedia}/changes`, { resource: id, version: resource.version, workspace: cluster, namespace, name, limit: mostChanges })).items
      : undefined;
    return { data: { object, health, changes }, watch: { path, params, resourceVersion: metadata.resourceVersion, accept: as.metadata } };
  }

  /** @param {Found} found */
  function content({ object, health, changes }) {
    if (changes) return history(changes);
    if (!object && client.options.at) return empty('This object did not exist then', 'It was made later, or had been deleted.');
    if (!object) return empty('This object is gone', `It was deleted${user.fleetReader ? '' : ', or you may no longer read it'}. Changes has its last state, for as long as history is kept.`);
    return tab === 'yaml' ? yaml(object) : summary(object, health);
  }

  /** Tabs take no steps in the history, so Back closes the panel. @param {string} next */
  function showTab(next) {
    location.replace(href({ ...current(), tab: next === 'summary' ? '' : next }));
  }

  /** @param {KeyboardEvent} event */
  function onTabKey({ key }) {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
    if (!step) return;
    const next = tabs[(tabs.findIndex((name) => name === tab) + step) % tabs.length];
    focusKey(tabList, next);
    showTab(next);
  }

  /** @param {import('../api/follow.js').State<unknown>} state */
  function report(state) {
    fresh.update(state);
    fill(kind, catalog.resources.get(id)?.kind ?? id);
  }

  /** @param {import('../app/route.js').Route} next */
  function update(next) {
    const wanted = tabs.find((name) => name === next.tab) ?? 'summary';
    if (wanted === tab) return;
    tab = wanted;
    fill(tabList, tabs.map((name) => h('button', {
      id: `tab-${name}`, type: 'button', role: 'tab', 'aria-controls': 'tab-panel', 'aria-selected': name === tab, tabindex: name === tab ? 0 : -1,
      'data-key': name, onclick: () => showTab(name),
    }, titles[name])));
    body.setAttribute('aria-labelledby', `tab-${tab}`);

    reading.abort();
    reading = new AbortController();
    const life = AbortSignal.any([signal, reading.signal]);
    if (askingTabs[tab]) return showAskingTab(askingTabs[tab], { resource: id, workspace: cluster, namespace, name }, { client, catalog, user, signal: life }, body, report);
    let shown = '';
    follow(client, { read }, life, (state) => {
      report(state);
      // What the user has unfolded or selected stays until the object changes.
      const revisions = state.data ? `${state.data.object?.metadata.resourceVersion} ${state.data.changes?.[0]?.revision}` : '';
      if (!revisions || revisions !== shown) fill(body, state.data ? content(state.data) : placeholder(state));
      shown = revisions;
    });
  }

  return {
    title: name,
    update,
    element: h('aside.panel', { tabindex: -1, 'aria-labelledby': 'panel-title' },
      h('header', {},
        h('div', {}, kind, h('h2', { id: 'panel-title' }, name)),
        fresh.pill,
        h('button.button.quiet', { type: 'button', 'aria-label': 'Close', title: 'Close (Esc)', onclick: () => go({ open: '', tab: '' }) }, icon('close'))),
      tabList, fresh.notices, body),
  };
}
