// Says how far what is on screen can be trusted: loading, empty, stale or failed.

import { ApiError } from '../api/client.js';
import { sentence } from '../text/format.js';
import { status } from './controls.js';
import { fill, h } from './dom.js';
import { icon } from './icons.js';

/** @typedef {import('../api/follow.js').State<unknown>} State */

/** @param {string} title @param {import('./dom.js').Child[]} content */
export function empty(title, ...content) {
  return h('div.blank', { 'data-state': 'empty' }, icon('empty'), h('strong', {}, title), ...content.map((part) => part && h('p', {}, part)));
}

/** @type {Record<number, string>} */
const failures = { 0: 'No connection', 400: 'The server refused this query', 403: 'You may not read this', 404: 'Not found', 503: 'The mirror is unavailable' };

/** What stands in for data that a state does not have. @param {State} state */
export function placeholder({ error, phase }) {
  if (!error) return h('div.skeleton', { 'data-state': 'loading', role: 'status', 'aria-label': 'Loading' }, h('i'), h('i'), h('i'), h('i'));
  return h('div.blank', { 'data-state': 'error', role: 'alert' },
    icon('warning'),
    h('strong', {}, (error instanceof ApiError && failures[error.code]) || 'Something went wrong'),
    h('p', {}, error.message),
    phase === 'reconnecting' && h('p', {}, 'Trying again…'));
}

/** @param {State} state @returns {[import('./controls.js').Tone, string]} */
function describe({ phase, warnings }) {
  if (phase === 'loading') return ['neutral', 'Loading'];
  if (phase === 'failed') return ['bad', 'Failed'];
  if (phase === 'reconnecting') return ['bad', 'Reconnecting'];
  if (warnings.length) return ['warn', 'May be stale'];
  return phase === 'live' ? ['good', 'Live'] : ['neutral', 'Polling'];
}

/** @param {'warn' | 'bad'} tone @param {string} text */
export function notice(tone, text) {
  return h('p.notice', { 'data-tone': tone }, icon('warning'), h('span', {}, text));
}

/** A pill for a view's heading, and notices to go above its data. */
export function freshness() {
  const pill = h('span.pill', { role: 'status' });
  const notices = h('div.notices', { role: 'status' });
  return {
    pill,
    notices,
    /** @param {State} state */
    update(state) {
      fill(pill, status(...describe(state)));
      fill(notices,
        state.error && state.data !== undefined && notice('bad', `${sentence(state.error.message)} This is the last answer, and may be out of date. Trying again…`),
        state.warnings.map((text) => notice('warn', sentence(text))));
    },
  };
}
