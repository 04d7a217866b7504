// An object as YAML, and its changes as diffs of that.

import { copyButton, since } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { empty } from '../parts/states.js';
import { diff, fold } from '../text/diff.js';
import { number, plural } from '../text/format.js';
import { lineText, yamlLines } from '../text/yaml.js';

/** @typedef {import('../api/client.js').KubeObject} KubeObject */
/** @typedef {{revision: string, time?: string, type: 'Added' | 'Modified' | 'Deleted' | 'Earliest', old?: KubeObject, new?: KubeObject}} Change */

export const mostChanges = 20;
const linesPerBlock = 1000;

/**
 * Groups lines, so that the browser lays out a later block only when it comes into sight.
 * @param {HTMLElement[]} lines
 */
function inBlocks(lines) {
  return Array.from({ length: Math.ceil(lines.length / linesPerBlock) }, (_, i) => {
    const block = lines.slice(i * linesPerBlock, (i + 1) * linesPerBlock);
    return h('span.block', { '--lines': block.length }, block);
  });
}

/** @param {KubeObject} object */
export function yaml(object) {
  const lines = yamlLines(object);
  return h('div.source', { 'data-revision': object.metadata.resourceVersion },
    h('div.tools', {}, copyButton('Copy the YAML', () => lines.map((line) => `${lineText(line)}\n`).join(''))),
    h('pre.code.yaml', {}, inBlocks(lines.map(({ lead, key, value, type }, i) =>
      h('span.row', { '--hang': lead.length + 2, 'data-line': i + 1 }, lead, key && h('span.key', {}, key), value && h(`span.${type}`, {}, value), '\n')))));
}

/** Leaves out the two versions that differ in every change. @param {KubeObject | undefined} object */
function comparable(object) {
  if (!object) return [];
  const { resourceVersion: _, annotations: { 'kcpedia.io/source-resource-version': __, ...annotations } = {}, ...metadata } = object.metadata;
  return yamlLines({ ...object, metadata: { ...metadata, annotations } }).map(lineText);
}

const signs = { same: ' ', added: '+', removed: '-' };
const tags = /** @type {const} */ ({ same: 'span.row', added: 'ins.row', removed: 'del.row' });

/** @param {Change} change */
function editsOf(change) {
  return diff(comparable(change.old), comparable(change.new));
}

/** Every line that a change added or removed, with a few around each. @param {Change} change */
export function diffOf(change, edits = editsOf(change)) {
  if (edits.every(({ type }) => type === 'same')) return h('p.more', {}, 'Only the resource version changed.');
  return h('pre.code.diff', {}, inBlocks(fold(edits, 3).map((hunk) =>
    (hunk.type === 'skipped'
      ? h('span.row.skipped', {}, `${plural(hunk.count, 'unchanged line')}\n`)
      : h(tags[hunk.type], {}, `${signs[hunk.type]} ${hunk.text}\n`)))));
}

/** @param {Change} change @param {number} index */
function changeItem(change, index) {
  const edits = editsOf(change);
  const [added, removed] = ['added', 'removed'].map((kind) => edits.filter(({ type }) => type === kind).length);
  // Any other change is the whole object, which says little.
  return h('details.change', { open: index === 0 || change.type === 'Modified', 'data-revision': change.revision },
    h('summary', { 'data-key': change.revision, title: `Revision ${change.revision}` },
      h('strong', {}, change.type === 'Earliest' ? 'Earliest kept state' : change.type),
      added > 0 && h('span.plus', {}, `+${number(added)}`),
      removed > 0 && h('span.minus', {}, `−${number(removed)}`),
      since(change.time)),
    diffOf(change, edits));
}

/** @param {Change[]} changes Newest first. */
export function history(changes) {
  if (changes.length === 0) return empty('No changes', 'The kept history has none for this object.');
  return h('div.changes', {}, changes.map(changeItem), changes.length === mostChanges && h('p.more', {}, `Only the newest ${mostChanges} changes are shown.`));
}
