// Workspaces as a tree, worked out from their paths.

import { byName } from '../text/format.js';

/** @typedef {{path: string, cluster: string, shard: string, phase?: string, metadata: import('../api/client.js').Metadata}} Scope */

/**
 * @typedef {object} Branch
 * @property {string} path
 * @property {string} name
 * @property {Scope} [scope] A parent that the caller may not enter, or that is out of scope, has none.
 * @property {Branch[]} children
 * @property {number} below How many workspaces are under it.
 */

/** @typedef {{branch: Branch, level: number, position: number, siblings: number, expanded?: boolean}} Line A leaf has no expanded. */

/** Returns the path above, or '' at the top. @param {string} path */
export function parentOf(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf(':')));
}

/** Returns every branch by path. That of '' holds the roots. @param {Iterable<Scope>} scopes */
export function grow(scopes) {
  /** @type {Map<string, Branch>} */
  const branches = new Map([['', { path: '', name: '', children: [], below: 0 }]]);
  /** @param {string} path @returns {Branch} */
  function branchAt(path) {
    let branch = branches.get(path);
    if (!branch) {
      branch = { path, name: path.slice(path.lastIndexOf(':') + 1), children: [], below: 0 };
      branches.set(path, branch);
      branchAt(parentOf(path)).children.push(branch);
    }
    return branch;
  }
  for (const scope of scopes) {
    const branch = branchAt(scope.path);
    for (let path = scope.path; path && !branch.scope;) branchAt(path = parentOf(path)).below++;
    // While a shard lags, a workspace that was made again shares its path with the old one.
    if ((scope.metadata.creationTimestamp ?? '') >= (branch.scope?.metadata.creationTimestamp ?? '')) branch.scope = scope;
  }
  for (const { children } of branches.values()) children.sort((a, b) => byName(a.name, b.name));
  return branches;
}

/**
 * Returns the paths whose path or cluster holds a text, and with them, those above.
 * @param {Map<string, Branch>} branches @param {string} text In lower case.
 */
export function search(branches, text) {
  const matches = [...branches.values()].filter(({ scope }) => scope && (scope.path.includes(text) || scope.cluster.startsWith(text))).map(({ path }) => path);
  const shown = new Set();
  for (const match of matches) {
    for (let path = match; path && !shown.has(path); path = parentOf(path)) shown.add(path);
  }
  return { matches: new Set(matches), shown };
}

/**
 * Returns the lines that are in view, from top to bottom.
 * @param {Branch} top @param {(branch: Branch) => boolean} isShown @param {(branch: Branch) => boolean} isExpanded
 */
export function flatten(top, isShown, isExpanded) {
  /** @type {Line[]} */
  const lines = [];
  /** @param {Branch} parent @param {number} level */
  function add(parent, level) {
    parent.children.filter(isShown).forEach((branch, i, { length }) => {
      const expanded = branch.children.some(isShown) ? isExpanded(branch) : undefined;
      lines.push({ branch, level, position: i + 1, siblings: length, expanded });
      if (expanded) add(branch, level + 1);
    });
  }
  add(top, 1);
  return lines;
}
