// Saves every row of a query as CSV.

import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { notice } from '../parts/states.js';
import { byteOrderMark, record } from '../text/csv.js';
import { number, sentence } from '../text/format.js';
import { columnsOf } from './columns.js';

/** @typedef {import('./listing.js').Listing} Listing */

/**
 * @param {import('../api/client.js').Client} client @param {Listing} listing @param {(rows: number) => void} onProgress
 */
async function readCSV(client, listing, onProgress) {
  /** @type {BlobPart[]} */
  const parts = [];
  let heading = '';
  let rows = 0;
  for await (const table of listing.all(client)) {
    const columns = columnsOf(table, listing.withNamespace);
    const names = record(columns.map(({ name, field }) => (name === 'Age' && field === 'metadata.creationTimestamp' ? 'Created' : name)));
    if (heading && names !== heading) throw new Error('the columns changed while the rows were read');
    heading = names;
    // A blob, unlike a string, can be kept on disk.
    parts.push(new Blob(table.rows.map((row) => record(columns.map(({ value }) => value(row))))));
    onProgress(rows += table.rows.length);
  }
  return new Blob([byteOrderMark, heading, ...parts], { type: 'text/csv' });
}

/** @param {Blob} file @param {string} name */
function save(file, name) {
  const url = URL.createObjectURL(file);
  h('a', { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * A button that starts an export or cancels it, and a place for its troubles.
 * @param {import('../app/shell.js').Context} context @param {() => Listing | undefined} listing
 */
export function exporter({ client, signal }, listing) {
  const idle = () => [icon('download'), 'Export CSV'];
  const button = h('button.button', { type: 'button', onclick: toggle }, idle());
  const notices = h('div.notices', { role: 'alert' });
  /** @type {AbortController | undefined} */
  let running;

  /** @param {MouseEvent} event */
  async function toggle({ detail: clicks }) {
    // The second half of a double click would cancel what the first began.
    if (clicks > 1) return;
    const chosen = listing();
    if (running || !chosen) return running?.abort();
    running = new AbortController();
    /** @type {Set<string>} */
    const warnings = new Set();
    const progress = (/** @type {number} */ rows) => fill(button, icon('close'), `Cancel (${number(rows)} rows)`);
    progress(0);
    fill(notices);
    try {
      const reader = client.with({ signal: AbortSignal.any([signal, running.signal]), onWarning: (text) => warnings.add(text) });
      save(await readCSV(reader, chosen, progress), `${chosen.resource.id}.csv`);
      fill(notices, [...warnings].map((text) => notice('warn', sentence(`the export came with a warning: ${text}`))));
    } catch (error) {
      if (!running.signal.aborted) fill(notices, notice('bad', sentence(`nothing was exported: ${/** @type {Error} */ (error).message}`)));
    }
    running = undefined;
    fill(button, idle());
  }

  return { button, notices };
}
