// A form whose fields are keys of the route.

import { go } from '../app/route.js';
import { h } from './dom.js';

/**
 * @param {string} label @param {HTMLInputElement[]} inputs Each is named after its key.
 * @param {import('./dom.js').Child[]} content It holds the inputs.
 */
export function queryForm(label, inputs, ...content) {
  const element = h('form.filters', { role: 'search', 'aria-label': label }, ...content);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    go({ ...Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim()])), page: '' });
  });
  return {
    element,
    /** Text that is being typed stays, unless its own key has changed. @param {Record<string, string>} route */
    update(route) {
      for (const input of inputs.filter(({ name, defaultValue }) => defaultValue !== route[name])) {
        input.defaultValue = route[input.name];
        input.value = route[input.name];
      }
    },
  };
}
