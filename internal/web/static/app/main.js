// Signs the user in, and starts again whenever that changes.

import { ApiError, Client } from '../api/client.js';
import { backoff, sleep } from '../api/watch.js';
import { keepAges } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { placeholder } from '../parts/states.js';
import { signIn } from '../views/signin.js';
import { identify, server, setToken, takeTokenFromURL, token } from './session.js';
import { shell } from './shell.js';
import { applyTheme } from './theme.js';

let session = new AbortController();

/** Ends every request of the last user, and clears what they saw. */
function reset() {
  session.abort();
  session = new AbortController();
  document.title = 'kcpedia';
  document.body.replaceChildren();
  return session.signal;
}

/** @param {string} problem */
function askForToken(problem) {
  setToken('');
  reset();
  document.body.append(signIn(problem, (entered) => {
    setToken(entered);
    start();
  }));
  document.querySelector('input')?.focus();
}

async function start() {
  const signal = reset();
  const client = new Client({ server, scope: '*', token: token(), signal });
  const waiting = document.body.appendChild(h('main.centred', {}, placeholder({ phase: 'loading', warnings: [] })));
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      const user = await identify(client);
      const onUnauthorized = () => askForToken('The server no longer accepts your credentials.');
      waiting.replaceWith(shell(client.with({ onUnauthorized }), user, signal, token() ? () => askForToken('') : undefined));
      return;
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) throw error;
      if (error.code === 401) return askForToken(token() && 'The server did not accept that token.');
      waiting.replaceChildren(placeholder({ phase: 'reconnecting', error, warnings: [] }));
      await sleep(backoff(failures), signal);
    }
  }
}

takeTokenFromURL();
addEventListener('hashchange', () => takeTokenFromURL() && start());
applyTheme();
keepAges();
start();
