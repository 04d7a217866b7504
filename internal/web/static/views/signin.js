// Asks for a token.

import { textInput } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { notice } from '../parts/states.js';

/** @param {string} problem Why it is asked for again, or empty. @param {(token: string) => void} onToken */
export function signIn(problem, onToken) {
  // With no name, the field could never be submitted into a URL.
  const input = textInput({ id: 'token', type: 'password', required: true, 'aria-describedby': 'token-help' });
  const form = h('form.card.sign-in', {},
    h('img', { src: 'icon.svg', alt: '', width: 36, height: 36 }),
    h('h1', {}, 'Sign in to kcpedia'),
    h('p', {}, 'See all your workspaces, on every shard.'),
    problem && h('div', { role: 'alert' }, notice('bad', problem)),
    h('label', { for: 'token' }, 'Bearer token'),
    input,
    h('button.button.primary', {}, 'Sign in'),
    h('p.help', { id: 'token-help' }, 'Use the token that you give kubectl, or open the link that ', h('code', {}, 'kcpedia serve'), ' prints. It is kept until you close this tab.'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    onToken(input.value.trim());
  });
  return h('main.centred', {}, form);
}
