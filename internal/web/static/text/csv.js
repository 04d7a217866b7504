// CSV that is safe to open in a spreadsheet.

// Spreadsheets skip leading space, and some take the full-width signs too.
const formula = /^[\t\r\n]|^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]/;

/** Tells Excel that the file is UTF-8. */
export const byteOrderMark = '\ufeff';

/**
 * Returns one record. Text that looks like a formula gets a leading apostrophe; a number stays a number.
 * @param {unknown[]} cells
 */
export function record(cells) {
  const fields = cells.map((cell) => {
    if (cell === null || cell === undefined) return '';
    if (typeof cell === 'number' || typeof cell === 'bigint') return String(cell);
    const text = String(cell);
    return `"${formula.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
  });
  return `${fields.join(',')}\r\n`;
}
