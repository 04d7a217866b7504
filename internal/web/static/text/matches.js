// Finds where in an object the words of a search occur, by the rules of the parameter q.

/** @typedef {{path: string, before: string, word: string, after: string}} Match */

const context = 40;

/** @param {string} path @param {string} key */
const member = (path, key) => (/^[\w-]+$/.test(key) ? `${path}.${key}` : `${path}['${key}']`);

/** Yields each string with its path. @param {unknown} value @param {string} path @returns {Generator<[string, string]>} */
function* strings(value, path, depth = 0) {
  if (typeof value === 'string') yield [path, value];
  if (typeof value !== 'object' || value === null || depth > 200) return;
  for (const [key, item] of Object.entries(value)) {
    if (path === '.metadata.labels') yield [path, key];
    const added = (path === '.metadata' && key === 'resourceVersion') || (path === '.metadata.annotations' && key.startsWith('kcpedia.io/'));
    if (!added) yield* strings(item, Array.isArray(value) ? `${path}[${key}]` : member(path, key), depth + 1);
  }
}

/**
 * Returns each word's first occurrence, with a little of the text around it.
 * @param {unknown} object @param {string} words @returns {Match[]}
 */
export function findWords(object, words) {
  return [...new Set(words.split(/\s+/).filter(Boolean))].flatMap((word) => {
    const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu');
    for (const [path, text] of strings(object, '')) {
      const found = pattern.exec(text);
      if (!found) continue;
      const [start, end] = [found.index, found.index + found[0].length];
      return [{
        path: path.replace(/^\./, ''),
        before: (start > context ? '…' : '') + text.slice(Math.max(0, start - context), start),
        word: found[0],
        after: text.slice(end, end + context) + (text.length > end + context ? '…' : ''),
      }];
    }
    return [];
  });
}
