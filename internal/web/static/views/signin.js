// Asks for a token, or offers the server's OIDC issuer.

import { readSettings } from '../app/oidc.js';
import { textInput } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { notice } from '../parts/states.js';
import { sentence } from '../text/format.js';

/**
 * @param {string} problem Why the user is asked again, or empty.
 * @param {{withToken: (token: string) => void, withIssuer: (settings: import('../app/oidc.js').Settings) => Promise<void>}} ways
 */
export function signIn(problem, { withToken, withIssuer }) {
  // With no name, the field could never be submitted into a URL.
  const input = textInput({ id: 'token', type: 'password', required: true, 'aria-describedby': 'token-help' });
  const submit = h('button.button.primary', {}, 'Sign in');
  const alert = h('div.notices', { role: 'alert' }, problem && notice('bad', problem));
  const label = h('label', { for: 'token' }, 'Bearer token');
  const form = h('form.card.sign-in', {},
    h('img', { src: 'icon.svg', alt: '', width: 36, height: 36 }),
    h('h1', {}, 'Sign in to kcpedia'),
    h('p', {}, 'See all your workspaces, on every shard.'),
    alert, label, input, submit,
    h('p.help', { id: 'token-help' }, 'Use the token that you give kubectl, or open the link that ', h('code', {}, 'kcpedia serve'), ' prints. It is kept until you close this tab.'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    withToken(input.value.trim());
  });

  /** @param {string} what @returns {(error: Error) => void} */
  const report = (what) => (error) => fill(alert, notice('bad', sentence(`${what}: ${error.message}`)));
  readSettings().then((settings) => {
    if (!settings) return;
    const onclick = () => withIssuer(settings).catch(report('signing in failed'));
    const button = h('button.button.primary.issuer', { type: 'button', onclick }, h('span', {}, `Sign in with ${new URL(settings.issuer).host}`));
    label.before(button);
    fill(label, 'Or use a bearer token');
    submit.classList.remove('primary');
    if (!input.value) button.focus();
  }, report('the other ways to sign in cannot be read'));
  return h('main.centred', {}, form);
}
