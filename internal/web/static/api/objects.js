// Objects of any kind.

import { kcpedia } from './discovery.js';
import { healthOfRows } from './health.js';
import { readPage } from './table.js';

export const objectsPath = `${kcpedia}/objects`;

/** The states of health, the worst first. */
export const healthStates = ['Unhealthy', 'Terminating', 'Progressing', 'Healthy'];

/**
 * Reads whole objects from an offset on, each with its health.
 * @param {import('./client.js').Client} client @param {import('./client.js').Params} params @param {number} offset @param {number} limit
 */
export async function readObjects(client, params, offset, limit) {
  const { table, total } = await readPage(client, objectsPath, { ...params, includeObject: 'Object' }, offset, limit);
  return { items: healthOfRows(table), total, resourceVersion: table.metadata.resourceVersion };
}

/**
 * Returns the filters that select one object. If its name has a ~, the answer has it with the workspace before it.
 * @param {string} workspace @param {string} name
 */
export function selectOne(workspace, name) {
  // The server would take what comes before a ~ for a workspace.
  const asked = name.includes('~') ? `${workspace}~${name}` : name;
  return { workspaces: workspace, fieldSelector: `metadata.name=${asked.replace(/[\\,=]/g, '\\$&')}` };
}
