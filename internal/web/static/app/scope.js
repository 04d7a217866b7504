// The box that says which workspaces every view is about.

import { as } from '../api/client.js';
import { kcpedia } from '../api/discovery.js';
import { textInput } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { remembered, suggestions } from '../parts/suggestions.js';
import { byName } from '../text/format.js';
import { parentOf } from '../views/forest.js';
import { go } from './route.js';

const mostPaths = 20_000;

/**
 * Returns a scope's paths, those nearest the top first, and whether they are all there.
 * @param {import('../api/client.js').Client} client
 */
async function readPaths(client) {
  /** @type {import('../api/table.js').Table} */
  const { rows, metadata } = await client.get(`${kcpedia}/scopes`, { limit: mostPaths, includeObject: 'None' }, as.table);
  const paths = [...new Set(rows.map(({ cells }) => String(cells[0])))];
  return {
    levels: [...Map.groupBy(paths, (path) => path.split(':').length)].sort(([a], [b]) => a - b).flatMap(([, level]) => level.sort(byName)),
    parents: new Set(paths.map(parentOf)),
    whole: !metadata.continue,
  };
}

/** @param {import('../api/client.js').Client} client @returns {(text: string) => Promise<import('../parts/suggestions.js').Suggestion[]>} */
function workspaceSuggester(client) {
  const pathsIn = remembered((scope) => readPaths(client.with({ scope })));
  return async (text) => {
    const wanted = text.trim().toLowerCase().replace(/\*$/, '');
    // A host cluster may have granted this scope and no other.
    let known = await pathsIn('*').catch(() => pathsIn(client.options.scope));
    if (!known.whole && parentOf(wanted)) known = await pathsIn(`${parentOf(wanted)}:*`);
    return known.levels.filter((path) => `${path}:`.includes(wanted)).flatMap((path) => [
      { value: path, label: path },
      ...(known.parents.has(path) ? [{ value: `${path}:*`, label: `${path}:*`, detail: 'and all below' }] : []),
    ]);
  };
}

export function scopeForm() {
  /** @param {string} scope */
  const enter = (scope) => go({ scope: scope === '*' ? '' : scope, page: '', workspace: '', open: '', tab: '' });
  const input = textInput({
    id: 'scope', placeholder: 'All workspaces', title: 'A workspace, such as root:acme, or root:acme:* for it and all below it. Press Enter.',
  });
  /** @type {ReturnType<typeof workspaceSuggester>} */
  let suggest = async () => [];
  const list = suggestions(input, (text) => suggest(text), () => enter(input.value));
  const clear = h('button.button.quiet', { type: 'button', 'aria-label': 'Show all workspaces', onclick: () => enter('') }, icon('close'));
  const element = h('form.scope', {}, h('label', { for: 'scope' }, 'Scope'), input, clear, list);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    enter(input.value.trim());
  });
  return {
    element,
    /** Shows a new scope, in place of whatever was being typed. @param {import('../api/client.js').Client} client */
    show(client) {
      const { scope } = client.options;
      input.value = scope === '*' ? '' : scope;
      clear.hidden = scope === '*';
      suggest = workspaceSuggester(client);
    },
  };
}
