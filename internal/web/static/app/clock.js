// The control that moves every view to a past time.

import { h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { current, go } from './route.js';

const minutesAgo = { '1 minute': 1, '5 minutes': 5, '15 minutes': 15, '1 hour': 60, '6 hours': 360, '1 day': 1440 };

/** Spells a time as an input of the type datetime-local takes it. @param {number} time */
function localTime(time) {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function clock() {
  const input = h('input', { id: 'at', type: 'datetime-local', step: 1, required: true });
  const form = h('form.clock', { id: 'clock', popover: 'auto', 'aria-label': 'View the past' },
    h('strong', {}, 'View the past'),
    h('p.dim', {}, 'Every view shows the mirror as it was, as far back as history is kept.'),
    h('div.presets', {}, Object.entries(minutesAgo).map(([label, minutes]) =>
      h('button.button', { type: 'button', onclick: () => travel(Date.now() - minutes * 60_000) }, `${label} ago`))),
    h('label', { for: 'at' }, `Or a time in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`),
    h('div.exact', {}, input, h('button.button.primary', {}, 'View')));

  /** The address gets a fixed time, so that a link means the same tomorrow. @param {number} time */
  function travel(time) {
    form.hidePopover();
    go({ at: new Date(time).toISOString().replace(/\.\d+/, ''), page: '' });
  }

  form.addEventListener('beforetoggle', () => {
    input.max = localTime(Date.now());
    input.value = localTime(Date.parse(current().at) || Date.now());
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    travel(new Date(input.value).getTime());
  });
  return h('div', {},
    h('button.button.quiet', { type: 'button', popovertarget: 'clock', 'aria-label': 'View the past', title: 'View the past' }, icon('clock')),
    form);
}
