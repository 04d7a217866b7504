// Reads the quantities and durations that Kubernetes prints.

/** @type {Record<string, number>} */
const multiples = {
  n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18, Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50, Ei: 2 ** 60,
};

/** @type {Record<string, number>} */
const seconds = { s: 1, m: 60, h: 3600, d: 86_400, y: 31_536_000 };

/** Returns the amount of a number or a quantity such as 2Gi, or NaN. @param {string} text */
export function quantity(text) {
  const [, digits, suffix] = /^([+-]?\d+(?:\.\d+)?)([KMGTPE]i|[numkMGTPE])?$/.exec(text) ?? [];
  return Number(digits) * (multiples[suffix] ?? 1);
}

/** Returns the seconds in a text such as 5d10h, or NaN. @param {string} text */
export function duration(text) {
  if (!/^(?:\d+[smhdy])+$/.test(text)) return NaN;
  return [...text.matchAll(/(\d+)(\w)/g)].reduce((sum, [, count, unit]) => sum + Number(count) * seconds[unit], 0);
}
