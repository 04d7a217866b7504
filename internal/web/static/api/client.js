// Requests to kcpedia's public API. Nothing in this directory knows of the page,
// so a dashboard can take it as it is.

import { paramsAt } from './past.js';

/** @typedef {Record<string, string | number | boolean | undefined>} Params Empty values are left out. */

/**
 * @typedef {object} Metadata
 * @property {string} name
 * @property {string} [namespace]
 * @property {string} [uid]
 * @property {string} resourceVersion
 * @property {string} [creationTimestamp]
 * @property {string} [deletionTimestamp]
 * @property {string[]} [finalizers]
 * @property {Record<string, string>} [labels]
 * @property {Record<string, string>} [annotations]
 * @property {{kind: string, name: string}[]} [ownerReferences]
 */

/** @typedef {{apiVersion: string, kind: string, metadata: Metadata, spec?: any, status?: any}} KubeObject */
/** @typedef {{resourceVersion: string, continue?: string, remainingItemCount?: number}} ListMeta */

/**
 * @typedef {object} ClientOptions
 * @property {string} server The URL that the mount follows.
 * @property {string} [mount] The path that the scope follows: /clusters unless it is given.
 * @property {string} scope `*`, a cluster name, a workspace's path, or a path followed by `:*`.
 * @property {string} [at] A past time, as of which every list and count is read.
 * @property {string | (() => Promise<string>)} [token] Without one, the browser's client certificate signs in.
 * @property {AbortSignal} [signal]
 * @property {(text: string) => void} [onWarning] Told when an answer may be incomplete or out of date.
 * @property {() => void} [onUnauthorized]
 * @property {() => void} [onSilence] Told when a request, which goes on, has had no answer for too long.
 * @property {number} [patience] How many milliseconds are too long: 4,000 unless it is given.
 */

/** The Accept headers of the forms that a list can take. */
export const as = {
  objects: 'application/json',
  /** With timestamps in place of ages, and the field that each column shows. */
  table: 'application/json;as=Table;v=v1;g=meta.k8s.io;cells=raw',
  metadata: 'application/json;as=PartialObjectMetadata;v=v1;g=meta.k8s.io',
};

// The server gives up on a request after a minute, so the connection of a longer one is dead.
const deadline = 70_000;

/** A Status from the server, or with code 0, no answer at all. */
export class ApiError extends Error {
  /** @param {number} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  /** Whether the same request may work a moment later. */
  get transient() {
    return this.code === 0 || this.code === 429 || this.code >= 500;
  }
}

export class Client {
  /** @param {ClientOptions} options */
  constructor(options) {
    this.options = options;
  }

  /** @param {Partial<ClientOptions>} changes */
  with(changes) {
    return new Client({ ...this.options, ...changes });
  }

  /** @param {string} path @param {Params} [params] */
  url(path, params = {}) {
    const { server, mount = '/clusters', scope, at } = this.options;
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(at ? paramsAt(at, path, params) : params)) {
      if (value !== undefined && value !== '') query.set(name, String(value));
    }
    return `${server}${mount}/${segment(scope)}${path}${query.size ? `?${query}` : ''}`;
  }

  /**
   * Returns a successful response, whose body is still to be read.
   * @param {string} path @param {Params} [params] @param {string} [accept] @param {object} [body] Makes it a POST.
   */
  async request(path, params, accept = as.objects, body) {
    const { token, signal, onWarning, onUnauthorized, onSilence, patience = 4000 } = this.options;
    const headers = new Headers({ Accept: accept });
    const bearer = typeof token === 'function' ? await token() : token;
    if (bearer) headers.set('Authorization', `Bearer ${bearer}`);
    if (body) headers.set('Content-Type', as.objects);
    const init = { method: body ? 'POST' : 'GET', body: JSON.stringify(body), headers, signal };
    const url = this.url(path, params);
    const silence = setTimeout(() => onSilence?.(), patience);
    const response = await fetch(url, init).catch(unreachable).finally(() => clearTimeout(silence));

    for (const [, text] of (response.headers.get('Warning') ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)) {
      onWarning?.(text.replace(/\\(.)/g, '$1'));
    }
    if (response.ok) return response;
    if (response.status === 401) onUnauthorized?.();
    const status = await response.json().catch(() => null);
    throw new ApiError(response.status, status?.message ?? `the server answered with status ${response.status}`);
  }

  /** @param {string} path @param {Params} [params] @param {string} [accept] */
  async get(path, params, accept) {
    const { signal = new AbortController().signal } = this.options;
    const response = await this.with({ signal: AbortSignal.any([signal, AbortSignal.timeout(deadline)]) }).request(path, params, accept);
    return parse(await response.text().catch(unreachable));
  }

  /**
   * Yields every page of a list. Together they are one snapshot.
   * @param {string} path @param {Params} params @param {string} [accept]
   */
  async *pages(path, params, accept) {
    let next = '';
    do {
      const page = await this.get(path, { limit: 2000, ...params, continue: next }, accept);
      yield page;
      next = page.metadata.continue;
    } while (next);
  }
}

/**
 * Escapes one segment of a path. It refuses what a URL would take for a way to another path.
 * @param {string} text
 */
export function segment(text) {
  if (/^\.{0,2}$|\//.test(text)) throw new ApiError(400, `"${text}" is not a valid name`);
  return encodeURIComponent(text).replaceAll('%3A', ':');
}

/**
 * JSON.parse, but a 64-bit integer that a number would round becomes a bigint.
 * @param {string} text
 */
export function parse(text) {
  if (!/[:,[]-?\d{16,}[,\]}]/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value, /** @type {{source?: string}} */ { source = '' } = {}) =>
    !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value);
}

/** @returns {never} */
export function unreachable() {
  throw new ApiError(0, 'the server cannot be reached');
}
