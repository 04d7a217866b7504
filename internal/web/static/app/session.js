// Who is signed in. A token lives in this tab's sessionStorage, and leaves it only in Authorization headers.

import { ApiError } from '../api/client.js';
import { kcpedia } from '../api/discovery.js';
import { Refusal, renew } from './oidc.js';

/** @typedef {{name: string, fleetReader: boolean}} User */

const keys = { token: 'kcpedia.token', renewal: 'kcpedia.renewal' };
const renewalPause = 5000;

const base = new URL('..', location.href).href.replace(/\/$/, '');

/** The server's URL, which is the page's less /ui/ and the path that kcp's front-proxy passes on. */
export const server = base.replace(/\/services\/kcpedia$/, '');

/** The path that a scope follows. Behind the front-proxy, /clusters is kcp's own. */
export const mount = server === base ? '/clusters' : '/services/kcpedia/scopes';

export function token() {
  return sessionStorage.getItem(keys.token) ?? '';
}

/** @param {import('./oidc.js').Grant} grant With an empty token to sign out. */
export function setGrant({ token, renewal }) {
  for (const [key, value] of [[keys.token, token], [keys.renewal, renewal && JSON.stringify(renewal)]]) {
    if (value) sessionStorage.setItem(key, value);
    else sessionStorage.removeItem(key);
  }
}

/** @type {Promise<void> | undefined} */
let renewing;

/** Returns the token, renewed first if that is due. Requests share one renewal, since a refresh token may count only once. */
export async function freshToken() {
  /** @type {import('./oidc.js').Grant['renewal']} */
  const renewal = JSON.parse(sessionStorage.getItem(keys.renewal) ?? 'null');
  if (renewal && Date.now() >= renewal.due) {
    const old = token();
    renewing ??= renew(renewal)
      // The old token serves until the server refuses it.
      .catch((error) => ({ token: old, renewal: error instanceof Refusal ? undefined : { ...renewal, due: Date.now() + renewalPause } }))
      .then((grant) => {
        renewing = undefined;
        // The user may have signed out meanwhile.
        if (token() === old) setGrant(grant);
      });
    await renewing;
  }
  return token();
}

/** Moves a sign-in link's token out of the URL and the tab's history, and reports whether there was one. */
export function takeTokenFromURL() {
  const parts = location.hash.slice(1).split('&');
  const isToken = (/** @type {string} */ part) => part.startsWith('token=');
  const found = parts.find(isToken);
  if (found === undefined) return false;
  const rest = parts.filter((part) => !isToken(part)).join('&');
  history.replaceState(null, '', location.pathname + (rest && `#${rest}`));
  // A token may hold a plus, and never a space.
  setGrant({ token: new URLSearchParams(found.replaceAll('+', '%2B')).get('token') ?? '' });
  return true;
}

/**
 * Asks the server who the caller is. It throws code 401 if nobody.
 * @param {import('../api/client.js').Client} client @returns {Promise<User>}
 */
export async function identify(client) {
  if (!/^[!-~]*$/.test(token())) throw new ApiError(401, 'no header can hold this token');
  const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };
  const response = await unlessForbidden(client.request(`/apis/${review.apiVersion}/selfsubjectreviews`, {}, undefined, review));
  const name = (await response?.json())?.status.userInfo.username ?? 'Signed in';
  // Only a fleet reader may read syncstatuses.
  const statuses = await unlessForbidden(client.get(`${kcpedia}/syncstatuses`, { fieldSelector: 'metadata.name=' }));
  return { name, fleetReader: statuses !== undefined };
}

/** @template T @param {Promise<T>} request */
function unlessForbidden(request) {
  return request.catch((error) => {
    if (error.code !== 403) throw error;
    return undefined;
  });
}
