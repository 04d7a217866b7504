// An object as a manifest to copy, even once it has been deleted.

import { as } from '../api/client.js';
import { kcpedia } from '../api/discovery.js';
import { objectsPath, selectOne } from '../api/objects.js';
import { h } from '../parts/dom.js';
import { empty, notice } from '../parts/states.js';
import { sentence } from '../text/format.js';
import { manifestOf } from '../text/manifest.js';
import { yaml } from './source.js';

/** @typedef {import('../api/client.js').KubeObject} KubeObject */

/** @param {string} resource @param {KubeObject} object @param {string} [remark] */
export function manifest(resource, object, remark) {
  const made = manifestOf(resource, object);
  if ('refusal' in made) return empty('No manifest', sentence(made.refusal));
  return h('div.manifest', {},
    h('div.remarks', {},
      remark && notice('warn', remark),
      made.warnings.map((text) => notice('warn', sentence(text))),
      h('p.dim', {}, 'For ', h('code', {}, 'kubectl apply'), ' in ', h('code', {}, object.metadata.annotations?.['kcpedia.io/path']),
        '. It lacks the status, what kcp and kcpedia added, and any field that the mirror is set to drop.')),
    yaml(made.manifest));
}

/** @type {import('./tabs.js').Tab<{object?: KubeObject, deleted?: import('./source.js').Change}>} */
export const manifestTab = {
  async read(client, { resource, workspace, namespace, name }) {
    const params = { resources: resource, namespaces: namespace, ...selectOne(workspace, name) };
    const { items: [object], metadata } = await client.get(objectsPath, params).catch((error) => {
      // Only the history still knows a workspace or a resource that has gone.
      if (error.code === 400 || error.code === 404) return { items: [] };
      throw error;
    });
    const watch = metadata && { path: objectsPath, params, resourceVersion: metadata.resourceVersion, accept: as.metadata };
    if (object) return { data: { object: { ...object, metadata: { ...object.metadata, name } } }, watch };
    const { items: [last] } = await client.get(`${kcpedia}/changes`, { resource, workspace, namespace, name, limit: 1 });
    return { data: { deleted: last?.type === 'Deleted' ? last : undefined }, watch };
  },
  draw({ object, deleted }, { resource }) {
    if (object) return manifest(resource, object);
    if (deleted?.old) return manifest(resource, deleted.old, `This is its last state. It was deleted at ${new Date(deleted.time ?? '').toLocaleString()}.`);
    return empty('No manifest', 'The object is not there, and the history that you may read has no state of it.');
  },
};
