// A watch that outlives its connections.

import { ApiError, parse, unreachable } from './client.js';

/**
 * @typedef {object} Target
 * @property {string} path
 * @property {import('./client.js').Params} [params] The list's filters. A watch takes no orderby.
 * @property {string} resourceVersion The list's.
 * @property {string} [accept]
 * @property {{mount?: string, scope?: string}} [from] Where the list was read, if not in the client's own scope.
 */

/**
 * @typedef {{type: 'ADDED' | 'MODIFIED' | 'DELETED', object: any}} Change
 * @typedef {Change | {type: 'CONNECTED', warnings: string[]} | {type: 'DISCONNECTED', error: ApiError}} Event
 */

// An open watch says nothing of a stale shard, or of a database that has stopped
// answering. Only the start of one does, so connections are kept short.
const timeoutSeconds = 3;
// Firefox hands over a response only with the first byte of its body, which for a quiet watch is the bookmark at its end.
const patience = 2 * timeoutSeconds * 1000;
const connectDeadline = 30_000;

/**
 * Yields each change after a list once, in order, and says when it connects and
 * disconnects. It throws what trying again would not mend. After code 410, list again.
 * @param {import('./client.js').Client} client @param {Target} target
 * @returns {AsyncGenerator<Event>}
 */
export async function* watch(client, { path, params, resourceVersion, accept, from }) {
  const { signal = new AbortController().signal } = client.options;
  for (let failures = 0; !signal.aborted;) {
    const soonest = sleep(backoff(failures), signal);
    /** @type {string[]} */
    const warnings = [];
    const dead = new AbortController();
    let timer = setTimeout(() => dead.abort(), connectDeadline);
    const connection = client.with({ ...from, signal: AbortSignal.any([signal, dead.signal]), patience, onWarning: (text) => warnings.push(text) });
    try {
      const response = await connection.request(path, { ...params, watch: true, resourceVersion, allowWatchBookmarks: true, timeoutSeconds }, accept);
      // A connection that the server has not ended when it said it would is dead.
      clearTimeout(timer);
      timer = setTimeout(() => dead.abort(), patience);
      yield { type: 'CONNECTED', warnings };
      for await (const line of lines(response)) {
        const { type, object } = parse(line);
        if (type === 'ERROR') throw new ApiError(object.code, object.message);
        // A bookmark only moves the place to resume from, so that a quiet watch does not expire.
        resourceVersion = object.metadata.resourceVersion;
        if (type !== 'BOOKMARK') yield { type, object };
      }
      failures = 0;
    } catch (error) {
      if (signal.aborted || !(error instanceof ApiError) || !error.transient) throw error;
      // 504 says that the revision is ahead of the database, as after a restore.
      if (error.code === 504) throw new ApiError(410, error.message);
      failures++;
      yield { type: 'DISCONNECTED', error };
    } finally {
      clearTimeout(timer);
    }
    await soonest;
  }
}

/**
 * Yields the events of several watches as one. It says that it is connected each time that all of them have connected.
 * @param {import('./client.js').Client} client @param {Target[]} targets
 * @returns {AsyncGenerator<Event>}
 */
export async function* watchAll(client, targets) {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, client.options.signal ?? stop.signal]);
  /** The warnings of each watch that has connected. @type {Map<number, string[]>} */
  const connected = new Map();
  const watches = targets.map((target, i) => watch(client.with({
    signal,
    onSilence() {
      connected.delete(i);
      client.options.onSilence?.();
    },
  }), target));
  const advance = async (/** @type {number} */ i) => ({ i, step: await watches[i].next() });
  const pending = watches.map((_, i) => advance(i));
  try {
    for (;;) {
      const { i, step } = await Promise.race(pending);
      if (step.done) return;
      const event = step.value;
      if (event.type === 'DISCONNECTED') connected.delete(i);
      if (event.type !== 'CONNECTED') {
        yield event;
      } else if (connected.set(i, event.warnings).size === watches.length) {
        const warnings = [...connected.values()].flat();
        connected.clear();
        yield { type: 'CONNECTED', warnings };
      }
      pending[i] = advance(i);
    }
  } finally {
    stop.abort();
    for (const one of watches) one.return(undefined);
  }
}

/**
 * Yields the complete lines of a body, and closes it when the caller stops.
 * @param {Response} response
 */
async function* lines(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let rest = ''; ;) {
      const { done, value } = await reader.read().catch(unreachable);
      if (done) return;
      const parts = (rest + value).split('\n');
      rest = parts.pop() ?? '';
      yield* parts;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Returns the milliseconds between attempts. Jitter keeps many pages from coming back at once.
 * @param {number} failures
 */
export function backoff(failures) {
  return Math.min(500 * 2 ** failures, 3000) * (1 + Math.random() / 4);
}

/**
 * Resolves after a time, or as soon as the signal aborts.
 * @param {number} milliseconds @param {AbortSignal} signal @returns {Promise<void>}
 */
export function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener('abort', wake);
  });
}
