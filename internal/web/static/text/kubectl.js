// The kubectl command that lists what a table shows.

import { pathOf } from '../api/discovery.js';

/** The search labels that stand for parameters, since kubectl can send only selectors. */
const labels = { nameContains: 'name-contains', q: 'q', health: 'health', export: 'export', shards: 'shards', orderby: 'orderby', at: 'at' };

/**
 * @param {import('../api/client.js').Client} client @param {import('../api/discovery.js').Resource} resource
 * @param {string} namespace @param {Record<string, string>} params
 */
export function kubectlCommand(client, resource, namespace, params) {
  const terms = [params.labelSelector];
  /** @type {Record<string, string | undefined>} */
  const values = { ...params, at: client.options.at, orderby: params.orderby.replace(/\s+(asc|desc)\b/gi, (_, way) => `_${way.toLowerCase()}`) };
  for (const [name, label] of Object.entries(labels)) {
    const value = values[name];
    if (!value) continue;
    const listed = value.includes(',') && ['orderby', 'shards', 'health'].includes(name);
    // No label can spell such a value.
    if ((name === 'orderby' ? /[()]/ : /[=!<>()\s]/).test(value) || (value.includes(',') && !listed)) {
      const url = new URL(client.url(pathOf(resource, namespace), params));
      return shell(['kubectl', 'get', '--raw', url.pathname + url.search, '--server', url.origin]);
    }
    terms.push(`search.kcpedia.io/${label}${listed ? ` in (${value})` : `=${value}`}`);
  }

  const selector = terms.filter(Boolean).join(',');
  const words = ['kubectl', 'get', resource.id];
  if (resource.namespaced) words.push(...(namespace ? ['-n', namespace] : ['-A']));
  if (selector) words.push('-l', selector);
  if (params.fieldSelector) words.push('--field-selector', params.fieldSelector);
  return shell([...words, '-o', 'wide', '--server', client.url('')]);
}

/**
 * Quotes for a POSIX shell. The words may come from a link that someone else made.
 * @param {string[]} words
 */
function shell(words) {
  return words.map((word) => (/^\w[\w.,:/=-]*$|^-[\w-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}
