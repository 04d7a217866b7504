// What a scope served at a past time. Discovery knows only the present, so the objects themselves tell the rest.

import { count } from './counts.js';
import { discover } from './discovery.js';
import { objectsPath } from './objects.js';

const everyKind = { id: 'objects.kcpedia.io', plural: 'objects', group: 'kcpedia.io', version: 'v1alpha1', kind: 'Object', namespaced: true, shortNames: [] };

/**
 * Returns today's resources, and those that had objects at the client's time.
 * @param {import('./client.js').Client} client
 */
export async function discoverPast(client) {
  /** @type {Awaited<ReturnType<typeof discover>>} */
  const resources = await discover(client).catch((error) => {
    // The scope's workspace has been deleted since.
    if (error.code === 404) return new Map();
    throw error;
  });
  const counts = await count(client, { groupBy: 'resource' }).catch((error) => {
    // Some resources may still be read at a time that is too early for others, and each view says which.
    if (error.transient || resources.size === 0) throw error;
    return undefined;
  });
  const retired = [...counts?.groups.keys() ?? []].filter((id) => !resources.has(id));
  for (const id of retired) {
    const [{ apiVersion, kind, metadata }] = (await client.get(objectsPath, { resources: id, limit: 1, fields: 'kind' })).items;
    const [plural, ...group] = id.split('.');
    resources.set(id, { id, plural, group: group.join('.'), version: apiVersion.split('/').at(-1), kind, namespaced: Boolean(metadata.namespace), shortNames: [] });
  }
  return resources.set(everyKind.id, everyKind);
}
