// A list of completions under a text field.

import { fill, h } from './dom.js';

/** @typedef {{value: string, label: string, detail?: string}} Suggestion Its value replaces the field's whole text. */

const most = 12;
let lists = 0;

/**
 * Makes a field a combobox, and returns the list, which belongs beside it in a positioned parent.
 * Enter submits what was typed unless an arrow key has chosen a suggestion.
 * @param {HTMLInputElement} input @param {(text: string) => Promise<Suggestion[]>} suggest @param {() => void} [onPick]
 */
export function suggestions(input, suggest, onPick) {
  const id = `suggestions-${++lists}`;
  // A press on the list must not take the focus from the field.
  const list = h('ul.suggestions', { id, role: 'listbox', tabindex: -1, 'aria-label': 'Suggestions', onmousedown: (event) => event.preventDefault() });
  /** @type {Suggestion[]} */
  let shown = [];
  let active = -1;
  let asked = 0;

  /** @param {Suggestion[]} next @param {number} [chosen] */
  function show(next, chosen = -1) {
    [shown, active] = [next, chosen];
    list.hidden = shown.length === 0;
    input.setAttribute('aria-expanded', String(!list.hidden));
    if (active < 0) input.removeAttribute('aria-activedescendant');
    else input.setAttribute('aria-activedescendant', `${id}-${active}`);
    fill(list, shown.map(({ value, label, detail }, i) =>
      h('li', { id: `${id}-${i}`, role: 'option', 'aria-selected': i === active, 'data-value': value, onclick: () => pick(value) },
        h('span', {}, label), detail && h('small', {}, detail))));
    list.children[active]?.scrollIntoView({ block: 'nearest' });
  }

  async function open() {
    const mine = ++asked;
    active = -1;
    // The field works without them, and the view says what is wrong with the server.
    const found = await suggest(input.value).catch(() => []);
    if (mine === asked) show(found.slice(0, most));
  }

  function close() {
    asked++;
    show([]);
  }

  /** @param {string} value */
  function pick(value) {
    input.value = value;
    close();
    onPick?.();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: shown.length - Number(active >= 0) }[event.key];
    if (step !== undefined) {
      event.preventDefault();
      if (list.hidden) open();
      else show(shown, (active + step) % shown.length);
    } else if (event.key === 'Enter' && active >= 0) {
      event.preventDefault();
      pick(shown[active].value);
    } else if (event.key === 'Enter' || event.key === 'Escape') {
      close();
    }
  }

  for (const [name, value] of Object.entries({ role: 'combobox', 'aria-autocomplete': 'list', 'aria-controls': id })) input.setAttribute(name, value);
  for (const [type, listener] of Object.entries({ input: open, click: open, blur: close, keydown: onKey })) {
    input.addEventListener(type, /** @type {EventListener} */ (listener));
  }
  close();
  return list;
}

/**
 * Calls a function once for each key, and again after it fails or its answer has grown old.
 * @template T
 * @param {(key: string) => Promise<T>} load @returns {(key?: string) => Promise<T>}
 */
export function remembered(load) {
  /** @type {Map<string, Promise<T>>} */
  const answers = new Map();
  return (key = '') => {
    let answer = answers.get(key);
    if (!answer) {
      answers.set(key, answer = load(key));
      answer.then(() => setTimeout(() => answers.delete(key), 30_000), () => answers.delete(key));
    }
    return answer;
  };
}
