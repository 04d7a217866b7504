// Reads the mirror as it was at a past time.

/** Discovery, reviews and the state of the streams have no past. */
const presentOnly = /^(?:|\/apis?|\/apis\/auth\w+\.k8s\.io\/v1\/self\w+|\/apis\/kcpedia\.io\/\w+\/syncstatuses)$/;

/**
 * Returns the parameters that ask the same of a past time.
 * @param {string} at @param {string} path @param {import('./client.js').Params} params
 * @returns {import('./client.js').Params}
 */
export function paramsAt(at, path, params) {
  if (presentOnly.test(path)) return params;
  if (/^\/apis\/kcpedia\.io\/\w+\/changes$/.test(path)) return { ...params, before: params.before || at };
  // The time names the snapshot, and the server takes only one name for it.
  return { ...params, at, resourceVersion: undefined, resourceVersionMatch: undefined };
}

/**
 * Returns a time that is a millisecond before or after a change's, which has microseconds.
 * @param {string} time @param {-1 | 1} side
 */
export function beside(time, side) {
  return new Date(Date.parse(time) + side).toISOString();
}
