// Signs the user in, and starts again whenever that changes.

import { ApiError, Client } from '../api/client.js';
import { backoff, sleep } from '../api/watch.js';
import { keepAges } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { placeholder } from '../parts/states.js';
import { sentence } from '../text/format.js';
import { signIn } from '../views/signin.js';
import { claimPlace, place, setPlace } from './address.js';
import { leaveForIssuer, redeem, takeAnswer } from './oidc.js';
import { freshToken, identify, mount, server, setGrant, takeTokenFromURL, token } from './session.js';
import { shell } from './shell.js';
import { applyTheme } from './theme.js';
import { viewpointBanner } from './viewpoint.js';

// The issuer's own session outlasts this tab, so the note of a sign-out must too.
const signedOutKey = 'kcpedia.signed-out';

let session = new AbortController();
/** @type {import('./session.js').User | undefined} */
let user;

/** Ends every request of the last user, and clears what they saw. */
function reset() {
  session.abort();
  session = new AbortController();
  user = undefined;
  document.title = 'kcpedia';
  document.body.replaceChildren();
  return session.signal;
}

/** @param {string} problem */
function askToSignIn(problem) {
  setGrant({ token: '' });
  reset();
  document.body.append(signIn(problem, {
    withToken(entered) {
      setGrant({ token: entered });
      start();
    },
    withIssuer: (settings) => leaveForIssuer(settings, place(), localStorage.getItem(signedOutKey) !== null),
  }));
  document.querySelector('input')?.focus();
}

function signOut() {
  localStorage.setItem(signedOutKey, 'true');
  setPlace({ fragment: '' });
  askToSignIn('');
}

function showWaiting() {
  return document.body.appendChild(h('main.centred', {}, placeholder({ phase: 'loading', warnings: [] })));
}

/** @param {string} [refused] What to say if the server does not accept the token. */
async function start(refused = 'The server did not accept that token.') {
  const signal = reset();
  const client = new Client({ server, mount, scope: '*', token: freshToken, signal });
  const waiting = showWaiting();
  for (let failures = 1; !signal.aborted; failures++) {
    try {
      user = await identify(client);
      claimPlace(user.name);
      const onUnauthorized = () => askToSignIn('The server no longer accepts your credentials.');
      const frame = shell(client.with({ onUnauthorized }), user, signal, token() ? signOut : undefined);
      waiting.replaceWith(h('div.page', {}, viewpointBanner(signal), frame));
      return;
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) throw error;
      if (error.code === 401) return askToSignIn(token() && refused);
      waiting.replaceChildren(placeholder({ phase: 'reconnecting', error, warnings: [] }));
      await sleep(backoff(failures), signal);
    }
  }
}

/** @param {NonNullable<ReturnType<typeof takeAnswer>>} answer */
async function returnFromIssuer(answer) {
  showWaiting();
  setPlace(answer.attempt?.place ?? { fragment: '' });
  try {
    setGrant(await redeem(answer));
  } catch (error) {
    return askToSignIn(sentence(`signing in failed: ${/** @type {Error} */ (error).message}`));
  }
  localStorage.removeItem(signedOutKey);
  return start('The identity provider signed you in, but the server does not accept its token. It must trust that issuer and client.');
}

// This comes before any view's listener, so that none sees another user's address.
addEventListener('hashchange', () => (takeTokenFromURL() ? start() : claimPlace(user?.name)));
// A page that the browser has kept for Back may be that of a user who has signed out since.
addEventListener('pageshow', ({ persisted }) => persisted && start());
applyTheme();
keepAges();
takeTokenFromURL();
const answer = takeAnswer();
if (answer) returnFromIssuer(answer);
else start();
