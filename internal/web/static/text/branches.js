// Turns the edges that lead from an object into a tree.

import { healthStates } from '../api/objects.js';
import { byName } from './format.js';

/** @typedef {import('../views/tabs.js').Subject} End */
/** @typedef {{state: string, reason?: string}} Health */
/** @typedef {{from: End, to: End, type: string, depth: number, missing: boolean, fromHealth?: Health, toHealth?: Health}} Edge */

/**
 * @typedef {object} Branch
 * @property {End} end
 * @property {string} type That of the edge which leads to it.
 * @property {Health} health Its state may also be Missing or Not mirrored.
 * @property {boolean} repeated What is beyond it is at another place in the tree.
 * @property {number} worst The rank of the worst health in it or beyond it. Lower is worse.
 * @property {Branch[]} beyond The worst first.
 */

const worstFirst = ['Missing', ...healthStates, 'Not mirrored'];

/** @param {End} end */
export const keyOf = ({ resource, workspace, namespace, name }) => [resource, workspace, namespace, name].join('/');

/** @param {Edge} edge @param {'from' | 'to'} side @returns {Health} */
export function healthAt(edge, side) {
  return edge[`${side}Health`] ?? { state: edge.missing ? 'Missing' : 'Not mirrored' };
}

/**
 * @param {Edge[]} edges The nearest first. @param {'from' | 'to'} near The side of each that is towards the start.
 * @returns {Branch[]}
 */
export function branchOut(edges, near) {
  if (edges.length === 0) return [];
  const far = near === 'from' ? 'to' : 'from';
  /** @type {Branch[]} */
  const top = [];
  const placed = new Map([[keyOf(edges[0][near]), top]]);
  const leadOn = new Set(edges.map((edge) => keyOf(edge[near])));
  for (const edge of edges) {
    const key = keyOf(edge[far]);
    const health = healthAt(edge, far);
    /** @type {Branch} */
    const branch = { end: edge[far], type: edge.type, health, repeated: placed.has(key) && leadOn.has(key), worst: worstFirst.indexOf(health.state), beyond: [] };
    placed.get(keyOf(edge[near]))?.push(branch);
    // An owner that was replaced by another of its name leads nowhere.
    if (!placed.has(key) && !(far === 'to' && edge.missing)) placed.set(key, branch.beyond);
  }
  return rank(top);
}

/** @param {Branch[]} branches */
function rank(branches) {
  for (const branch of branches) branch.worst = Math.min(branch.worst, rank(branch.beyond)[0]?.worst ?? Infinity);
  return branches.sort((a, b) => a.worst - b.worst || worstFirst.indexOf(a.health.state) - worstFirst.indexOf(b.health.state) || byName(keyOf(a.end), keyOf(b.end)));
}
