// OpenID Connect's authorization code flow with PKCE, as a public client.
//
// The ID token is the bearer token, as it is for kubectl. The server verifies its
// signature. The page only checks that it answers the request which this tab made.

/** @typedef {{issuer: string, clientID: string, scopes: string[], origins: string[]}} Settings */
/** @typedef {{issuer: string, clientID: string, endpoint: string}} TokenEndpoint */
/** @typedef {TokenEndpoint & {state: string, nonce: string, verifier: string, place: import('./address.js').Place}} Attempt */

/**
 * @typedef {object} Grant
 * @property {string} token
 * @property {TokenEndpoint & {refreshToken: string, due: number}} [renewal] It is due at a time by this browser's clock.
 */

const attemptKey = 'kcpedia.sign-in';
const redirectURI = location.origin + location.pathname;
const timeout = 10_000;

/** The issuer has answered, and asking again would get the same. */
export class Refusal extends Error {}

/** Returns the issuer that the server was started with, if any. @returns {Promise<Settings | undefined>} */
export async function readSettings() {
  const response = await fetch('settings.json', { signal: AbortSignal.timeout(timeout) });
  if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
  return (await response.json()).oidc;
}

/** @param {ArrayBuffer | Uint8Array} bytes */
function base64URL(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

const secret = () => base64URL(crypto.getRandomValues(new Uint8Array(32)));

/** @param {{error?: unknown, error_description?: unknown}} answer */
function refusal({ error, error_description: description }) {
  return new Refusal(`the identity provider refused: ${[error, description].filter(Boolean).join(': ').slice(0, 300)}`);
}

/** @param {string} url @param {Record<string, string>} [form] Makes it a POST. */
async function ask(url, form) {
  const init = { ...(form && { method: 'POST', body: new URLSearchParams(form) }), signal: AbortSignal.timeout(timeout) };
  const response = await fetch(url, { ...init, credentials: 'omit', cache: 'no-store' }).catch(() => {
    throw new Error(`${new URL(url).origin} cannot be reached, or does not allow requests from ${location.origin}`);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw answer?.error && response.status < 500 ? refusal(answer) : new Error(`${url} gave no usable answer (status ${response.status})`);
}

/**
 * Sends the browser to the issuer's own page.
 * @param {Settings} settings @param {import('./address.js').Place} place Where to come back to.
 * @param {boolean} askAgain Keeps the issuer from signing the last user in unasked.
 */
export async function leaveForIssuer({ issuer, clientID, scopes, origins }, place, askAgain) {
  if (!isSecureContext) throw new Error('this page must be served over https');
  const found = await ask(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  if (found.issuer !== issuer) throw new Error(`the identity provider calls itself ${found.issuer}, and --explorer-oidc-issuer-url is ${issuer}`);
  const [page, endpoint] = [found.authorization_endpoint, found.token_endpoint].map((address) => {
    if (!String(address).startsWith('https://')) throw new Error('the identity provider names no https endpoints for the authorization code flow');
    return new URL(address);
  });
  if (!origins.some((origin) => new URL(origin).origin === endpoint.origin)) {
    throw new Error(`the identity provider gives out tokens elsewhere, so the server needs --explorer-oidc-token-origin=${endpoint.origin}`);
  }

  /** @type {Attempt} */
  const attempt = { issuer, clientID, endpoint: endpoint.href, state: secret(), nonce: secret(), verifier: secret(), place };
  const params = {
    response_type: 'code', client_id: clientID, redirect_uri: redirectURI, scope: scopes.join(' '), state: attempt.state, nonce: attempt.nonce,
    code_challenge: base64URL(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(attempt.verifier))), code_challenge_method: 'S256',
    ...(askAgain && { prompt: 'login' }),
  };
  for (const [name, value] of Object.entries(params)) page.searchParams.set(name, value);
  sessionStorage.setItem(attemptKey, JSON.stringify(attempt));
  location.assign(page);
}

/** Moves the issuer's answer out of the address, if it has one, with the attempt that awaited it. An attempt counts once. */
export function takeAnswer() {
  const params = new URLSearchParams(location.search);
  if (!params.has('code') && !params.has('error')) return undefined;
  history.replaceState(null, '', location.pathname);
  /** @type {Attempt | null} */
  const attempt = JSON.parse(sessionStorage.getItem(attemptKey) ?? 'null');
  sessionStorage.removeItem(attemptKey);
  return { params, attempt };
}

/** @param {NonNullable<ReturnType<typeof takeAnswer>>} answer */
export async function redeem({ params, attempt }) {
  if (params.get('state') !== attempt?.state) throw new Error('this tab did not ask for that answer');
  if ((params.get('iss') ?? attempt.issuer) !== attempt.issuer) throw new Error('the answer is from another identity provider');
  if (params.has('error')) throw refusal(Object.fromEntries(params));
  const grant = await getTokens(attempt, { grant_type: 'authorization_code', code: params.get('code') ?? '', redirect_uri: redirectURI, code_verifier: attempt.verifier });
  if (claimsOf(grant.token).nonce !== attempt.nonce) throw new Error('the ID token is for another sign-in');
  return grant;
}

/** @param {NonNullable<Grant['renewal']>} renewal */
export function renew(renewal) {
  return getTokens(renewal, { grant_type: 'refresh_token', refresh_token: renewal.refreshToken });
}

/** @param {TokenEndpoint} from @param {Record<string, string>} form @returns {Promise<Grant>} */
async function getTokens({ issuer, clientID, endpoint }, form) {
  const { id_token: token, refresh_token: refreshToken = form.refresh_token } = await ask(endpoint, { ...form, client_id: clientID });
  const { iss, aud, iat, exp } = claimsOf(token);
  if (iss !== issuer || ![aud].flat().includes(clientID)) throw new Refusal('the ID token is from another issuer, or for another client');
  // Counting from now makes the two clocks' difference harmless.
  const due = Date.now() + 0.75 * (exp - (iat ?? Date.now() / 1000)) * 1000;
  return { token, ...(refreshToken && { renewal: { issuer, clientID, endpoint, refreshToken, due } }) };
}

/** @param {string} token @returns {{iss?: string, aud?: string | string[], nonce?: string, iat?: number, exp: number}} */
function claimsOf(token) {
  try {
    return JSON.parse(atob(token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/')));
  } catch {
    throw new Refusal('the identity provider sent no ID token');
  }
}
