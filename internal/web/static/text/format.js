// Numbers and times as people read them.

const grouped = new Intl.NumberFormat('en');

/** @param {number} n */
export function number(n) {
  return grouped.format(n);
}

/** @param {number} n @param {string} noun One that takes an s. */
export function plural(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/**
 * Returns the time since a timestamp, or until it, in its largest unit that leaves at least 2.
 * @param {string} timestamp
 */
export function age(timestamp) {
  const elapsed = (Date.now() - Date.parse(timestamp)) / 1000;
  if (Number.isNaN(elapsed)) return timestamp;
  // The browser's clock may be a little behind the server's.
  const ahead = elapsed < -120;
  const seconds = ahead ? -elapsed : Math.max(0, elapsed);
  const [unit, size] = Object.entries({ y: 31_536_000, d: 86_400, h: 3600, m: 60 }).find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return `${ahead ? 'in ' : ''}${Math.floor(seconds / size)}${unit}`;
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? '' : '.');
}

/** Orders names so that team-2 comes before team-10. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;
