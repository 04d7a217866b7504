// Says how far what is on screen can be trusted: loading, empty, stale or failed.

import { ApiError } from '../api/client.js';
import { current, href } from '../app/route.js';
import { sentence } from '../text/format.js';
import { sortWarnings } from '../text/warnings.js';
import { status } from './controls.js';
import { fill, h } from './dom.js';
import { icon } from './icons.js';

/** @typedef {import('../api/follow.js').State<unknown>} State */

/** @param {string} title @param {import('./dom.js').Child[]} content */
export function empty(title, ...content) {
  return h('div.blank', { 'data-state': 'empty' }, icon('empty'), h('strong', {}, title), ...content.map((part) => part && h('p', {}, part)));
}

/** @type {Record<number, string>} */
const failures = { 0: 'No connection', 400: 'This query cannot be answered', 404: 'Not found', 410: 'The history does not go back that far', 503: 'The mirror is unavailable' };

/** What stands in for data that a state does not have. @param {State} state */
export function placeholder({ error, phase }) {
  if (!error) return h('div.skeleton', { 'data-state': 'loading', role: 'status', 'aria-label': 'Loading' }, h('i'), h('i'), h('i'), h('i'));
  const code = error instanceof ApiError ? error.code : -1;
  const noScope = code === 404 && error.message.startsWith('scopes.kcpedia.io');
  const title = phase === 'waiting' ? 'No answer' : noScope ? 'There is no such workspace that you may enter' : failures[code] ?? 'Something went wrong';
  return h('div.blank', { 'data-state': 'error', role: 'alert' },
    icon('warning'),
    code === 403 ? refusal(error) : [h('strong', {}, title), h('p', {}, error.message)],
    phase === 'waiting' && h('p', {}, 'Still waiting…'),
    phase === 'reconnecting' && h('p', {}, 'Trying again…'),
    (code === 403 || code === 404) && waysBack(!noScope));
}

/** Kubernetes's own words are kept for whoever has to write the role. @param {Error} error */
function refusal({ message }) {
  const { scope, at, through } = current();
  return [
    h('strong', {}, 'You may not read this'),
    h('p', {}, at ? 'Only fleet readers may view the past.'
      : through ? `You need list and watch on the content of the ${through.replace('/', ' ')}.`
        : scope ? `Your roles do not cover it in ${scope}.` : 'Your roles do not cover all workspaces. Type a scope that you were given into the box at the top.'),
    h('details', {}, h('summary', { 'data-key': 'refusal' }, 'What the server said'), h('p', {}, message)),
  ];
}

/** @param {boolean} scopeExists */
function waysBack(scopeExists) {
  const { scope, view, resource, open } = current();
  return h('div.actions', {},
    scopeExists && (view || resource || open) && h('a.button', { href: href({}), 'data-key': 'to overview' }, 'Go to the overview'),
    scope && h('a.button', { href: href({ scope: '' }), 'data-key': 'to all' }, 'Show all my workspaces'));
}

/** @param {State} state @returns {[import('./controls.js').Tone, string]} */
function describe({ phase, warnings }) {
  if (phase === 'loading') return ['neutral', 'Loading'];
  if (phase === 'failed') return ['bad', 'Failed'];
  if (phase === 'waiting') return ['bad', 'No answer'];
  if (phase === 'reconnecting') return ['bad', 'Reconnecting'];
  if (warnings.length) return ['warn', warnings.every((text) => text.includes(' left out')) ? 'Partial' : 'May be stale'];
  if (phase === 'past') return ['warn', 'The past'];
  return phase === 'live' ? ['good', 'Live'] : ['neutral', 'Polling'];
}

/** @param {'warn' | 'bad'} tone @param {string} text @param {string} [topic] Only the first notice on a topic is shown in a page. */
export function notice(tone, text, topic) {
  return h('p.notice', { 'data-tone': tone, 'data-topic': topic }, icon('warning'), h('span', {}, text));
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
      // For kubectl's sake, a discovery that fails repeats its error as a warning.
      const { behind, others } = sortWarnings(state.warnings.filter((text) => text !== state.error?.message));
      fill(notices,
        state.error && state.data !== undefined && notice('bad', `${sentence(state.error.message)} This is the last answer, and may be out of date.`, 'outage'),
        behind && notice('warn', sentence(behind), 'shards'),
        others.map((text) => notice('warn', sentence(text))));
    },
  };
}
