// Makes an object ready for kubectl apply in kcp. The rules are those of kubectl pedia manifest, and a test compares the two.

/** @typedef {import('../api/client.js').KubeObject} KubeObject */

const refusals = new Map([
  ['secrets', 'a Secret has no manifest: kcpedia never stores its data, so applying one would make a Secret that is empty'],
  ['logicalclusters.core.kcp.io', 'a LogicalCluster has no manifest: kcp makes it, so ask for the Workspace in its parent'],
]);

/** The labels and annotations of kcp's that look like those which a user may set. */
const setByKCP = ['core.kcp.io/shard', 'tenancy.kcp.io/phase', 'experimental.tenancy.kcp.io/owner'];

/** @param {string} key */
function isReserved(key) {
  const [domain] = key.split('/');
  const internal = domain.endsWith('.kcp.io') && domain.split('.').includes('internal');
  return internal || domain === 'kcp.io' || domain === 'kcpedia.io' || key.endsWith('.kcp.io') || setByKCP.includes(key);
}

/** The garbage collector's two have no domain, and are there only during a deletion. @param {string} finalizer */
function isOwnFinalizer(finalizer) {
  return finalizer.includes('/') && !`.${finalizer.split('/')[0]}`.endsWith('.kcp.io');
}

/** @template T @param {Record<string, T>} entries @param {(key: string, value: T) => boolean} unwanted */
function without(entries, unwanted) {
  return Object.fromEntries(Object.entries(entries).filter(([key, value]) => !unwanted(key, value)));
}

/**
 * @param {string} resource As resource[.group]. @param {KubeObject} object
 * @returns {{refusal: string} | {manifest: KubeObject, warnings: string[]}}
 */
export function manifestOf(resource, object) {
  const refusal = refusals.get(resource);
  if (refusal) return { refusal };
  const { name, namespace = '', labels = {}, annotations = {}, finalizers = [], ownerReferences = [] } = object.metadata;
  const metadata = without({
    name, namespace, labels: without(labels, isReserved), annotations: without(annotations, isReserved), finalizers: finalizers.filter(isOwnFinalizer),
  }, (_, value) => Object.keys(value).length === 0);
  const manifest = { ...without(object, (key) => key === 'status'), metadata };
  if (resource === 'workspaces.tenancy.kcp.io' && object.spec) manifest.spec = without(object.spec, (key) => key === 'cluster' || key === 'URL');
  return {
    manifest,
    warnings: ownerReferences.map((owner) =>
      `the owner reference to ${owner.kind} "${owner.name}" is left out: if that has been deleted since, kcp would delete this object again`),
  };
}
