// The difference between two texts, line by line.

/** @typedef {{type: 'same' | 'added' | 'removed', text: string}} Edit */
/** @typedef {Edit | {type: 'skipped', count: number}} Hunk */

// Beyond this many pairs of lines, a changed region is shown as replaced whole.
const maxPairs = 4_000_000;

/** @param {string[]} before @param {string[]} after @returns {Edit[]} */
export function diff(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    ...mark('same', before.slice(0, head)),
    ...align(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
    ...mark('same', before.slice(before.length - tail)),
  ];
}

/** @param {Edit['type']} type @param {string[]} lines */
function mark(type, lines) {
  return lines.map((text) => ({ type, text }));
}

/**
 * Keeps a longest common subsequence.
 * @param {string[]} a @param {string[]} b @returns {Edit[]}
 */
function align(a, b) {
  if (a.length * b.length > maxPairs) return [...mark('removed', a), ...mark('added', b)];
  // common[i][j] is its length for what follows i in a and j in b.
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  /** @type {Edit[]} */
  const edits = [];
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    if (a[i] === b[j]) {
      edits.push({ type: 'same', text: a[i] });
      i++;
      j++;
    } else if (common[i + 1][j] >= common[i][j + 1]) {
      edits.push({ type: 'removed', text: a[i++] });
    } else {
      edits.push({ type: 'added', text: b[j++] });
    }
  }
  return [...edits, ...mark('removed', a.slice(i)), ...mark('added', b.slice(j))];
}

/**
 * Folds the unchanged lines that are far from any change.
 * @param {Edit[]} edits @param {number} context @returns {Hunk[]}
 */
export function fold(edits, context) {
  /** @type {Hunk[]} */
  const hunks = [];
  edits.forEach((edit, i) => {
    const last = hunks.at(-1);
    if (edits.slice(Math.max(0, i - context), i + context + 1).some(({ type }) => type !== 'same')) hunks.push(edit);
    else if (last?.type === 'skipped') last.count++;
    else hunks.push({ type: 'skipped', count: 1 });
  });
  return hunks;
}
