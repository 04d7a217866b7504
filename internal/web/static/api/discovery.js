// What a scope serves, from aggregated discovery.

import { segment } from './client.js';

/**
 * @typedef {object} Resource
 * @property {string} id The form resource[.group], which kubectl and kcpedia's parameters take.
 * @property {string} plural
 * @property {string} group
 * @property {string} version The preferred one.
 * @property {string} kind
 * @property {boolean} namespaced
 * @property {string[]} shortNames
 */

const aggregated = 'application/json;as=APIGroupDiscoveryList;v=v2;g=apidiscovery.k8s.io';

/** The path of kcpedia's own group. */
export const kcpedia = '/apis/kcpedia.io/v1alpha1';

/**
 * Returns the resources by id. A tenant learns only of those in their workspaces.
 * @param {import('./client.js').Client} client
 */
export async function discover(client) {
  const lists = await Promise.all(['/api', '/apis'].map((path) => client.get(path, {}, aggregated)));
  /** @type {Map<string, Resource>} */
  const resources = new Map();
  for (const { metadata, versions } of lists.flatMap((list) => list.items ?? [])) {
    const group = metadata?.name ?? '';
    // Versions come in order of preference.
    for (const { version, resources: served } of versions ?? []) {
      for (const { resource: plural, responseKind, scope, shortNames = [] } of served ?? []) {
        const id = group ? `${plural}.${group}` : plural;
        if (resources.has(id)) continue;
        resources.set(id, { id, plural, group, version, shortNames, kind: responseKind.kind, namespaced: scope === 'Namespaced' });
      }
    }
  }
  return resources;
}

/**
 * Returns the path that lists a resource, in one namespace or in all.
 * @param {Resource} resource @param {string} [namespace]
 */
export function pathOf({ group, version, plural, namespaced }, namespace) {
  const within = namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${group ? `/apis/${group}` : '/api'}/${version}${within}/${plural}`;
}
