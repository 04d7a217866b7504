// The box that says which workspaces every view is about.

import { textInput } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { go } from './route.js';

export function scopeForm() {
  /** @param {string} scope */
  const enter = (scope) => go({ scope: scope === '*' ? '' : scope, page: '', workspace: '', open: '', tab: '' });
  const input = textInput({
    id: 'scope', placeholder: 'All workspaces', title: 'A workspace, such as root:acme, or root:acme:* for it and all below it. Press Enter.',
  });
  const clear = h('button.button.quiet', { type: 'button', 'aria-label': 'Show all workspaces', onclick: () => enter('') }, icon('close'));
  const element = h('form.scope', {}, h('label', { for: 'scope' }, 'Scope'), input, clear);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    enter(input.value.trim());
  });
  return {
    element,
    /** @param {import('./route.js').Route} route */
    update({ scope }) {
      input.value = scope;
      clear.hidden = !scope;
    },
  };
}
