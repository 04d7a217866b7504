// The form that edits a table's query.

import { go, href } from '../app/route.js';
import { textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { suggestions } from '../parts/suggestions.js';
import { healths, notHealthy } from './fleet.js';

const fields = /** @type {const} */ ([
  { key: 'name', label: 'Name contains', example: '' },
  { key: 'namespace', label: 'Namespace', example: 'All' },
  { key: 'labels', label: 'Labels', example: 'e.g. app=web' },
  { key: 'fields', label: 'Fields', example: 'e.g. spec.size>2' },
  { key: 'sort', label: 'Sort by', example: 'e.g. name desc' },
  { key: 'health', label: 'Health', example: '' },
]);

/** Filters that only a link sets. */
const linked = /** @type {const} */ (['q', 'export', 'shard']);

/** @param {import('../app/route.js').Route} route */
export function isFiltered(route) {
  return [...fields.map(({ key }) => key), ...linked].some((key) => key !== 'sort' && route[key]);
}

/** @param {string} chosen A link may choose any list of states. */
function healthOptions(chosen) {
  const options = new Map([['', 'Any'], [notHealthy, 'Not healthy'], ...healths.map((health) => /** @type {const} */ ([health, health]))]);
  if (!options.has(chosen)) options.set(chosen, chosen);
  return [...options].map(([value, label]) => h('option', { value }, label));
}

/** @param {ReturnType<typeof import('./fields.js').fieldSuggester>} suggest */
export function filterForm(suggest) {
  const health = h('select', { name: 'health', onchange: apply });
  const controls = fields.map(({ key, label, example }) => {
    const input = key === 'health' ? health : textInput({ name: key, placeholder: example });
    const list = (key === 'fields' || key === 'sort') && suggestions(/** @type {HTMLInputElement} */ (input), (text) => suggest(text, key === 'sort'));
    return { key, input, applied: '', box: h('div.field', { 'data-field': key }, h('label', {}, h('span', {}, label), input), list) };
  });
  const chips = h('div.chips');
  const element = h('form.filters', { role: 'search', 'aria-label': 'Query', onsubmit: apply }, controls.map(({ box }) => box), h('button.button', {}, 'Apply'), chips);

  /** @param {Event} event */
  function apply(event) {
    event.preventDefault();
    go({ ...Object.fromEntries(controls.map(({ key, input }) => [key, input.value.trim()])), page: '' });
  }

  return {
    element,
    /** What has been typed and not yet applied stays, unless the route changes that very field. @param {import('../app/route.js').Route} route */
    update(route) {
      fill(health, healthOptions(route.health));
      for (const control of controls) {
        if (route[control.key] !== control.applied) control.input.value = control.applied = route[control.key];
      }
      fill(chips, linked.filter((key) => route[key]).map((key) =>
        h('a.chip', { href: href({ ...route, [key]: '', page: '', open: '' }), 'aria-label': `Remove the filter ${key} ${route[key]}` },
          h('span.dim', {}, key === 'q' ? 'text' : key), route[key], icon('close'))));
    },
    /** @param {boolean} namespaced */
    showNamespace(namespaced) {
      controls[1].box.hidden = !namespaced;
    },
  };
}
