// Follows the answer to whichever query a view was last given.

import { follow } from '../api/follow.js';
import { href } from './route.js';

/**
 * Returns a function that starts to follow a source, and ends the one before.
 * @template T
 * @param {import('./shell.js').Context} context @param {(state: import('../api/follow.js').State<T>) => void} report
 * @returns {(source: import('../api/follow.js').Source<T>) => void}
 */
export function follower({ client, signal }, report) {
  let reading = new AbortController();
  return (source) => {
    reading.abort();
    reading = new AbortController();
    follow(client, source, AbortSignal.any([signal, reading.signal]), report);
  };
}

/** Opening an object beside a view does not change its query. @param {import('./route.js').Route} route */
export function queryOf(route) {
  return href({ ...route, open: '', tab: '' });
}
