// Keeps an answer up to date: read it, then watch from the revision that it was read at.
//
// A source that holds a whole list applies each change to it, as an informer does.
// A sorted page or a count cannot be mended from events, because a change may pull
// in a row that the client has never seen. Such a source has no apply: its first
// change ends the watch, and the server is asked again.

import { ApiError } from './client.js';
import { backoff, sleep, watchAll } from './watch.js';

/**
 * @template T
 * @typedef {object} Source
 * @property {(client: import('./client.js').Client) => Promise<Answer<T>>} read
 * @property {(data: T, change: import('./watch.js').Change) => void} [apply]
 * @property {number} [pause] The fewest milliseconds between reads.
 * @property {number} [poll] The milliseconds between reads of what cannot be watched.
 */

/**
 * @template T
 * @typedef {object} Answer
 * @property {T} data
 * @property {import('./watch.js').Target | import('./watch.js').Target[]} [watch] It must cover all that the data was made from.
 */

/**
 * @template T
 * @typedef {object} State
 * @property {'loading' | 'live' | 'polling' | 'past' | 'waiting' | 'reconnecting' | 'failed'} phase
 * @property {T} [data] It is kept while waiting for a silent server or reconnecting, and dropped on a refusal.
 * @property {string[]} warnings The server's reasons why the data may be incomplete or out of date.
 * @property {Error} [error]
 */

// A filter may hold an age, so even a quiet answer gets old.
const maxAge = 60_000;
// On a busy fleet, a source rests between reads so as to spare the server.
const restPerWork = 4;
// A read may have been slow only because of an outage, and the next one is then due at once.
const longestRest = 3000;

/**
 * Reports each state of a source until the signal aborts.
 * @template T
 * @param {import('./client.js').Client} client @param {Source<T>} source
 * @param {AbortSignal} signal @param {(state: State<T>) => void} report
 */
export async function follow(client, source, signal, report) {
  const { pause = 300, poll = 10_000 } = source;
  /** @type {State<T>} */
  let state = { phase: 'loading', warnings: [] };
  /** @param {Partial<State<T>>} changes */
  const update = (changes) => {
    state = { ...state, error: undefined, ...changes };
    if (!signal.aborted) report(state);
  };
  update({});
  const onSilence = () => update({ phase: 'waiting', error: new ApiError(0, 'the server or its database does not answer') });

  for (let failures = 0; !signal.aborted;) {
    /** @type {Set<string>} */
    const warnings = new Set();
    // A read that fails may leave other requests open.
    const attempt = new AbortController();
    const connected = client.with({ signal: AbortSignal.any([signal, attempt.signal]), onSilence });
    await untilVisible(signal);
    const started = performance.now();
    try {
      const answer = await source.read(connected.with({ onWarning: (text) => warnings.add(text) }));
      if (client.options.at) return update({ phase: 'past', data: answer.data, warnings: [...warnings] });
      const rested = sleep(Math.max(pause, Math.min(longestRest, restPerWork * (performance.now() - started))), signal);
      failures = 0;
      update({ phase: answer.watch ? 'live' : 'polling', data: answer.data, warnings: [...warnings] });
      if (!await untilOutdated(connected, source, answer, [...warnings], update)) {
        update({ phase: 'polling' });
        await sleep(poll, signal);
      }
      await rested;
    } catch (error) {
      attempt.abort();
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) reportError(error);
      // In a read, 410 says that the snapshot expired between two pages, or that a past time is no longer kept.
      const transient = error instanceof ApiError && (error.transient || (error.code === 410 && !client.options.at));
      update({
        error: /** @type {Error} */ (error),
        ...(transient ? { phase: 'reconnecting' } : { phase: 'failed', data: undefined, warnings: [...warnings] }),
      });
      await sleep(transient ? backoff(++failures) : poll, signal);
    }
  }
}

/**
 * Returns true when the answer must be read again, and false if it cannot be watched.
 * @template T
 * @param {import('./client.js').Client} client @param {Source<T>} source @param {Answer<T>} answer
 * @param {string[]} warnings Those of the read. @param {(changes: Partial<State<T>>) => void} update
 */
async function untilOutdated(client, { apply }, answer, warnings, update) {
  if (!answer.watch) return false;
  const expiry = apply ? Infinity : Date.now() + maxAge;
  let resumed = false;
  try {
    for await (const event of watchAll(client, [answer.watch].flat())) {
      if (event.type === 'DISCONNECTED') {
        update({ phase: 'reconnecting', error: event.error });
      } else if (event.type === 'CONNECTED') {
        // What a warning said was missing may be there once it is lifted.
        const lifted = warnings.some((text) => !event.warnings.includes(text));
        if (resumed && (lifted || Date.now() > expiry)) break;
        resumed = true;
        update({ phase: 'live', warnings: [...new Set([...warnings, ...event.warnings])] });
      } else if (apply) {
        apply(answer.data, event);
        update({});
      } else {
        break;
      }
    }
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // Any other refusal is of the watch alone, or the next read will meet it too.
    return error.code === 410 || error.code === 404;
  }
}

/**
 * Keeps a forgotten tab from asking a busy fleet for ever.
 * @param {AbortSignal} signal
 */
async function untilVisible(signal) {
  while (document.hidden && !signal.aborted) await sleep(250, signal);
}
