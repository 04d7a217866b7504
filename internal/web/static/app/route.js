// The URL's fragment holds all that a view shows, so a link or a reload brings it back.

const keys = /** @type {const} */ ([
  'view', 'resource', 'scope', 'through', 'at', 'q', 'health', 'kind', 'namespace', 'name', 'labels', 'fields', 'export', 'shard',
  'since', 'types', 'causes', 'only', 'more', 'sort', 'page', 'find', 'workspace', 'open', 'tab',
]);

/** @typedef {Record<typeof keys[number], string>} Route A key that is not given is empty. */

/** @returns {Route} */
export function current() {
  const given = new URLSearchParams(location.hash.slice(1));
  // A link's text ends up in a command to paste, where a control character could do harm.
  const route = /** @type {Route} */ (Object.fromEntries(keys.map((key) => [key, (given.get(key) ?? '').replace(/[\p{Cc}\p{Bidi_Control}]/gu, '').trim()])));
  // An object's name may hold any character, and is in no command.
  return { ...route, open: given.get('open') ?? '', through: parseThrough(route.through) ? route.through : '' };
}

/**
 * Reads the key through, which is export/<workspace>:<name> or slice/<workspace>:<name>.
 * @param {string} through
 */
export function parseThrough(through) {
  const [, type, workspace, name] = /^(export|slice)\/([^/]+):([^/:]+)$/.exec(through) ?? [];
  return type ? { type, workspace, name, id: `${workspace}:${name}` } : undefined;
}

/**
 * Returns the link to a route, from the current viewpoint unless it names another.
 * @param {Partial<Route>} route
 */
export function href(route) {
  const { scope, through, at } = current();
  const whole = { scope, through, at, ...route };
  const readable = (/** @type {string} */ text) => encodeURIComponent(text).replace(/%(?:3A|2C|2F|3D)/g, decodeURIComponent);
  return `#${keys.filter((key) => whole[key]).map((key) => `${key}=${readable(whole[key] ?? '')}`).join('&')}`;
}

/** Goes to the current route with some changes. @param {Partial<Route>} changes */
export function go(changes) {
  location.hash = href({ ...current(), ...changes });
}

/** Notes changes that the view has already made, with no new step in the history. @param {Partial<Route>} changes */
export function note(changes) {
  history.replaceState(history.state, '', href({ ...current(), ...changes }));
}

/**
 * Names an object for the key open.
 * @param {string} resource @param {import('../api/client.js').Metadata} metadata
 */
export function reference(resource, { annotations, namespace = '', name }) {
  return [resource, annotations?.['kcp.io/cluster'], namespace, name].join('/');
}
