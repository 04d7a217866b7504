// The tabs of an object's panel that ask the server a question of their own.

import { follow } from '../api/follow.js';
import { fill } from '../parts/dom.js';
import { placeholder } from '../parts/states.js';
import { manifestTab } from './manifest.js';
import { relationsTab } from './relations.js';

/** @typedef {{resource: string, workspace: string, namespace: string, name: string}} Subject Its workspace is a path or a cluster name. */

/**
 * @template T
 * @typedef {object} Tab
 * @property {(client: import('../api/client.js').Client, subject: Subject) => Promise<import('../api/follow.js').Answer<T>>} read
 * @property {(data: T, subject: Subject, context: TabContext) => HTMLElement} draw
 */

/**
 * @typedef {object} TabContext
 * @property {import('../app/catalog.js').Catalog} catalog
 * @property {import('../app/session.js').User} user
 * @property {Map<string, number>} unfolded What the user has asked to see more of. It outlasts each answer.
 * @property {() => void} redraw
 */

/** @type {Record<string, Tab<any>>} */
export const askingTabs = { relations: relationsTab, manifest: manifestTab };

/**
 * Keeps a tab's answer in the panel's body until the context's signal aborts.
 * @template T
 * @param {Tab<T>} tab @param {Subject} subject @param {import('../app/shell.js').Context} context
 * @param {HTMLElement} body @param {(state: import('../api/follow.js').State<T>) => void} report
 */
export function showAskingTab(tab, subject, { client, catalog, user, signal }, body, report) {
  /** @type {import('../api/follow.js').State<T>} */
  let state;
  const tabContext = { catalog, user, unfolded: new Map(), redraw };
  function redraw() {
    fill(body, state.data ? tab.draw(state.data, subject, tabContext) : placeholder(state));
  }
  // A tab's links keep the view beside it, whose query can change.
  addEventListener('hashchange', redraw, { signal });
  follow(client, { read: (client) => tab.read(client, subject) }, signal, (next) => {
    state = next;
    report(state);
    redraw();
  });
}
