// What the caller may read.

const apiVersion = 'authorization.k8s.io/v1';

/**
 * Returns a test of whether the caller may list a resource, in any part of the scope.
 * Discovery does not tell: it has all that their workspaces serve.
 * @param {import('./client.js').Client} client
 * @returns {Promise<(resource: import('./discovery.js').Resource) => boolean>}
 */
export async function mayList(client) {
  const response = await client.request(`/apis/${apiVersion}/selfsubjectrulesreviews`, {}, undefined, { apiVersion, kind: 'SelfSubjectRulesReview', spec: {} });
  /** @type {{status: {incomplete: boolean, resourceRules?: {verbs: string[], apiGroups: string[], resources: string[]}[]}}} */
  const { status } = await response.json();
  const listable = new Set((status.resourceRules ?? []).filter(({ verbs }) => verbs.includes('list')).map(({ apiGroups, resources }) => `${resources[0]}.${apiGroups[0]}`));
  // While kcp leaves some reviews unanswered, nothing can be ruled out.
  return ({ plural, group }) => status.incomplete || listable.has(`${plural}.${group}`);
}
