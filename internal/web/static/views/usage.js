// Draws the numbers and the rows of an export's page.

import { kinds } from '../api/consumers.js';
import { allObjects } from '../app/navigation.js';
import { href, reference } from '../app/route.js';
import { bars } from '../parts/bars.js';
import { card, healthTone, since, status } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { number, plural } from '../text/format.js';

/** @typedef {import('../app/route.js').Route} Route */
/** @typedef {NonNullable<Awaited<ReturnType<typeof import('../api/consumers.js').readConsumers>>['data']>} Usage */

/** @param {Usage} usage @param {Route} route */
export function tiles({ byHealth, outdated, unaccepted, served }, route) {
  const all = { ...route, health: '', only: '', find: '', page: '' };
  /** @param {string} label @param {number} value @param {string} detail @param {Partial<Route>} to */
  const tile = (label, value, detail, to) =>
    h('a.card.tile', { href: href(to), 'data-key': label }, h('span', {}, label), h('strong', {}, number(value)), h('small', {}, detail));
  return h('div.tiles', {},
    tile('Consumers', byHealth.total, `${number(byHealth.total - (byHealth.groups.get('Healthy') ?? 0))} not healthy`, all),
    tile('Old schema', outdated, 'consumers on one', { ...all, only: 'outdated' }),
    tile('Unaccepted claims', unaccepted, 'consumers with any', { ...all, only: 'unaccepted' }),
    tile('Objects', served.reduce((sum, [, count]) => sum + count, 0), `of ${plural(served.length, 'resource')}`, objectsLink(served.map(([id]) => id), route)));
}

/** @param {string[]} resources @param {Route} route @param {string} [scope] @returns {Partial<Route>} */
function objectsLink(resources, route, scope = route.scope) {
  const table = resources.length > 1 ? { resource: allObjects, labels: `search.kcpedia.io/resources in (${resources.join()})` } : { resource: resources[0] };
  return resources.length ? { ...table, export: route.export, scope } : route;
}

/** @param {Usage} usage @param {Route} route */
export function charts({ bySchema, old, latest = [], served, largest }, route) {
  // A binding that has bound nothing counts under the empty key.
  const schemas = [...new Set([...bySchema.groups.keys(), ...latest])].filter(Boolean).map((name) => ({
    label: name,
    detail: old.includes(name) ? 'old' : latest.includes(name) ? 'latest' : undefined,
    href: href({ resource: kinds.binding, export: route.export, fields: `status.boundResources[].schema.name=${name}` }),
    segments: [{ name: 'consumers', tone: old.includes(name) ? 'warn' : 'accent', count: bySchema.groups.get(name) ?? 0 }],
  }));
  const holders = largest.map(([path, count]) => ({
    label: path, href: href(objectsLink(served.map(([id]) => id), route, path)), segments: [{ name: 'objects', tone: 'accent', count }],
  }));
  return [
    card('Consumers by schema', null, ...(schemas.length ? bars(schemas, 6, href({ resource: kinds.binding, export: route.export })) : [h('p.more', {}, 'No binding names a schema.')])),
    card('Consumers with the most objects', null, ...(holders.length ? bars(holders, holders.length) : [h('p.more', {}, 'None has any.')])),
  ];
}

/** @param {Usage['consumers'][number]} consumer */
function claimsCell({ claims }) {
  const open = claims.filter(({ state }) => state !== 'Accepted');
  if (open.length) return open.map(({ name, state }) => h('div', {}, status('warn', `${name} ${state.toLowerCase()}`)));
  return claims.length ? status('good', `${number(claims.length)} accepted`) : h('span.dim', {}, 'None');
}

/** @param {Usage['consumers']} consumers @param {string[]} uncounted Resources. @param {Route} route */
export function consumerTable(consumers, uncounted, route) {
  const headings = ['Workspace', 'Health', 'Schema', 'Claims', 'Objects', 'Age'];
  return h('table.rows', { 'aria-label': 'Consumers' },
    h('thead', {}, h('tr', {}, headings.map((name) => h('th', { scope: 'col', 'data-numeric': name === 'Objects' }, name)))),
    h('tbody', {}, consumers.map((consumer) => {
      const { object: { metadata }, workspace, health, reason, schemas, resources, outdated, objects } = consumer;
      const open = reference(kinds.binding, metadata);
      const unknown = resources.length > 0 && resources.every((id) => uncounted.includes(id));
      return h('tr', { 'aria-current': open === route.open ? 'true' : undefined },
        h('th', { scope: 'row' }, h('a', { href: href({ ...route, open }), 'data-key': open, title: `The binding ${metadata.name}` }, workspace)),
        h('td', {}, status(healthTone(health), reason ? `${health}: ${reason}` : health)),
        h('td', { title: schemas.join('\n') }, outdated && h('span.tag', { 'data-tone': 'warn' }, 'Old'), ' ', schemas.join(', ')),
        h('td', {}, claimsCell(consumer)),
        h('td', { 'data-numeric': true }, unknown ? h('span.dim', {}, 'Not known')
          : objects && h('a', { href: href(objectsLink(resources, route, workspace)), 'data-key': `${open} objects` }, number(objects))),
        h('td.dim', {}, since(metadata.creationTimestamp)));
    })));
}
