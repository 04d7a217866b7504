// Reads an export's consumers. The server counts and pages them, so their number does not matter.
//
// What is an old schema, and an unaccepted claim, is as in the fleet metrics and the SQL views.

import { as } from './client.js';
import { count, sameSnapshot } from './counts.js';
import { objectsPath, readObjects } from './objects.js';

/** @typedef {import('./client.js').Client} Client */
/** @typedef {import('./client.js').KubeObject} KubeObject */
/** @typedef {{group?: string, resource: string, identityHash?: string, state?: string}} Claim */

export const kinds = {
  binding: 'apibindings.apis.kcp.io',
  export: 'apiexports.apis.kcp.io',
  slice: 'filteredapiexportendpointslices.filteredvw.kcp.io',
};

/** These name an export, and are not among the objects that it serves. */
const namers = [kinds.binding, kinds.slice, 'apiexportendpointslices.apis.kcp.io'];

const schemaField = 'status.boundResources[].schema.name';
const notUpToDate = 'status.boundResources,status.conditions[type=BindingUpToDate].status=False';
const unaccepted = {
  fieldSelector: 'status.exportPermissionClaims',
  where: `object.status.exportPermissionClaims.exists(c, !object.spec.?permissionClaims.orValue([]).exists(a, a.?state.orValue('') == 'Accepted' && ${
    ['group', 'resource', 'identityHash'].map((key) => `a.?${key}.orValue('') == c.?${key}.orValue('')`).join(' && ')}))`,
};

/** A schema is named <prefix>.<resource>.<group>. @param {string} schema */
const resourceOf = (schema) => schema.slice(schema.indexOf('.') + 1);

/** @param {{group?: string, resource: string}} named */
const idOf = ({ group, resource }) => (group ? `${resource}.${group}` : resource);

/** @param {KubeObject} apiExport In any version. @returns {string[]} */
function latestSchemas({ spec }) {
  return spec?.resources?.map((/** @type {{schema: string}} */ { schema }) => schema) ?? spec?.latestResourceSchemas ?? [];
}

/** @param {KubeObject} binding @returns {{name: string, state: string}[]} */
function claimsOf({ spec, status }) {
  const key = (/** @type {Claim} */ claim) => `${idOf(claim)} ${claim.identityHash ?? ''}`;
  return (status?.exportPermissionClaims ?? []).map((/** @type {Claim} */ claim) => {
    const answers = (spec?.permissionClaims ?? []).filter((/** @type {Claim} */ answer) => key(answer) === key(claim)).map((/** @type {Claim} */ { state }) => state);
    return { name: idOf(claim), state: answers.includes('Accepted') ? 'Accepted' : answers[0] ?? 'Unanswered' };
  });
}

/**
 * Returns the filter for the bindings on an old schema, or undefined if there are none, and the old schemas.
 * @param {KubeObject | undefined} apiExport Without it, the bindings' own condition decides. @param {Iterable<string>} inUse
 */
function findOutdated(apiExport, inUse) {
  if (!apiExport) return { filter: { fieldSelector: notUpToDate }, old: [] };
  const latest = new Map(latestSchemas(apiExport).map((name) => [resourceOf(name), name]));
  const old = [...inUse].filter((name) => (latest.get(resourceOf(name)) ?? name) !== name);
  return { filter: old.length ? { fieldSelector: `${schemaField} in (${old.join()})` } : undefined, old };
}

/**
 * @typedef {object} Question
 * @property {string} [export] Its name, or <workspace>:<name>.
 * @property {KubeObject} [apiExport]
 * @property {string} health
 * @property {string} only The page has only those that are 'outdated', or with a claim 'unaccepted'.
 * @property {string} find Part of a workspace's path.
 * @property {number} offset
 * @property {number} limit
 */

/** All of the answer is of one revision. @param {Client} client @param {Question} question */
export async function readConsumers(client, { export: id, apiExport, health, only, find, offset, limit }) {
  const byResource = await count(client, { export: id, groupBy: 'resource' });
  const watch = { path: objectsPath, params: { export: id }, resourceVersion: byResource.resourceVersion, accept: as.metadata };
  // A caller who counts no bindings may have no right to ask about them.
  if (!byResource.groups.has(kinds.binding)) return { data: null, watch };
  const served = [...byResource.groups].filter(([resource]) => !namers.includes(resource));
  const all = { export: id, resources: kinds.binding, ...sameSnapshot(byResource) };

  const bySchema = await count(client, { ...all, groupBy: `field:${schemaField}` });
  const { filter: outdated, old } = findOutdated(apiExport, bySchema.groups.keys());
  /** @type {{fieldSelector?: string, where?: string} | undefined} */
  const chosen = only === 'outdated' ? outdated : only === 'unaccepted' ? unaccepted : {};
  const where = [chosen?.where, find && `object.metadata.annotations['kcpedia.io/path'].contains(${JSON.stringify(find)})`].filter(Boolean).join(' && ');
  const [byHealth, outdatedCount, unacceptedCount, page] = await Promise.all([
    count(client, { ...all, groupBy: 'health' }),
    outdated && count(client, { ...all, ...outdated }),
    count(client, { ...all, ...unaccepted }),
    chosen ? readObjects(client, { ...all, ...chosen, where, health, orderby: 'workspace' }, offset, limit) : { items: [], total: 0 },
  ]);

  const objects = { ...all, resources: served.map(([resource]) => resource).join(), groupBy: 'workspace' };
  const clusters = page.items.map(({ object }) => object.metadata.annotations?.['kcp.io/cluster']).join();
  const [largest, byWorkspace] = await Promise.all([
    served.length > 0 && count(client, { ...objects, limit: 5 }),
    served.length > 0 && clusters && count(client, { ...objects, workspaces: clusters }),
  ]);
  const consumers = page.items.map((item) => {
    const { metadata, status } = item.object;
    const workspace = metadata.annotations?.['kcpedia.io/path'] ?? '';
    /** @type {{group?: string, resource: string, schema?: {name?: string}}[]} */
    const bound = status?.boundResources ?? [];
    const schemas = bound.map(({ schema }) => schema?.name ?? '');
    const behind = status?.conditions?.some((/** @type {{type: string, status: string}} */ c) => c.type === 'BindingUpToDate' && c.status === 'False');
    return {
      ...item, workspace, schemas, resources: bound.map(idOf), claims: claimsOf(item.object),
      outdated: apiExport ? schemas.some((name) => old.includes(name)) : bound.length > 0 && behind === true,
      objects: (byWorkspace && byWorkspace.groups.get(workspace)) || 0,
    };
  });
  return {
    data: {
      consumers, total: page.total, byHealth, bySchema, old, served, largest: largest ? [...largest.groups] : [],
      latest: apiExport && latestSchemas(apiExport), outdated: outdatedCount?.total ?? 0, unaccepted: unacceptedCount.total,
    },
    watch,
  };
}
