// The form that edits a table's query.

import { go, href } from '../app/route.js';
import { textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';

const fields = /** @type {const} */ ([
  { key: 'name', label: 'Name contains', example: '' },
  { key: 'namespace', label: 'Namespace', example: 'All' },
  { key: 'labels', label: 'Labels', example: 'e.g. app=web' },
  { key: 'fields', label: 'Fields', example: 'e.g. spec.size>2' },
  { key: 'sort', label: 'Sort by', example: 'e.g. name desc' },
]);

/** Filters that only a chart's link sets. */
const linked = /** @type {const} */ (['export', 'shard']);

/** @param {import('../app/route.js').Route} route */
export function isFiltered(route) {
  return [...fields.map(({ key }) => key), ...linked].some((key) => key !== 'sort' && route[key]);
}

export function filterForm() {
  const inputs = fields.map(({ key, example }) => textInput({ name: key, placeholder: example }));
  const labels = fields.map(({ key, label }, i) => h('label', { 'data-field': key }, h('span', {}, label), inputs[i]));
  const chips = h('div.chips');
  const element = h('form.filters', { role: 'search', 'aria-label': 'Query' }, labels, h('button.button', {}, 'Apply'), chips);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    go({ ...Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim()])), page: '' });
  });
  return {
    element,
    /** @param {import('../app/route.js').Route} route */
    update(route) {
      fields.forEach(({ key }, i) => {
        inputs[i].value = route[key];
      });
      fill(chips, linked.filter((key) => route[key]).map((key) =>
        h('a.chip', { href: href({ ...route, [key]: '', page: '', open: '' }), 'aria-label': `Remove the filter ${key} ${route[key]}` },
          h('span.dim', {}, key), route[key], icon('close'))));
    },
    /** @param {boolean} namespaced */
    showNamespace(namespaced) {
      labels[1].hidden = !namespaced;
    },
  };
}
