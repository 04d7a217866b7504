// The frame around the views, and the choice of which to show.

import { focusKey, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { consumers } from '../views/consumers.js';
import { exportList } from '../views/exports.js';
import { objectPanel } from '../views/object.js';
import { overview } from '../views/overview.js';
import { search, searchForm } from '../views/search.js';
import { syncStatus } from '../views/sync.js';
import { resourceTable } from '../views/table.js';
import { timeline } from '../views/timeline.js';
import { workspaces } from '../views/workspaces.js';
import { Catalog } from './catalog.js';
import { clock } from './clock.js';
import { navigation } from './navigation.js';
import { current, go } from './route.js';
import { scopeForm } from './scope.js';
import { toggleTheme } from './theme.js';
import { fromViewpoint, viewpointKey } from './viewpoint.js';

/**
 * @typedef {object} Context
 * @property {import('../api/client.js').Client} client It is for the route's viewpoint.
 * @property {Catalog} catalog
 * @property {import('./session.js').User} user
 * @property {AbortSignal} signal It aborts when the view goes.
 */

/** @typedef {import('./route.js').Route} Route */
/** @typedef {{element: HTMLElement, title?: string, update?: (route: Route) => void}} View */

/**
 * A place for one view at a time. The view stays as long as its key does.
 * @param {HTMLElement} parent @param {AbortSignal} signal
 */
function slot(parent, signal) {
  let life = new AbortController();
  /** @type {{key: string, view?: View} | undefined} */
  let shown;
  /** @param {Route} route @param {string} key @param {(signal: AbortSignal) => View | undefined} make */
  return (route, key, make) => {
    const changed = shown?.key !== key;
    if (!shown || changed) {
      life.abort();
      life = new AbortController();
      shown = { key, view: make(AbortSignal.any([signal, life.signal])) };
      parent.replaceChildren(shown.view?.element ?? '');
    }
    shown.view?.update?.(route);
    return { changed, title: shown.view?.title };
  };
}

/** @param {Route} route @param {import('./session.js').User} user @returns {(context: Context, route: Route) => View} */
function viewOf({ view, resource, export: exported, through, at }, user) {
  if (resource) return resourceTable;
  if (view === 'search') return search;
  if (view === 'changes') return timeline;
  if (view === 'export') return exported || through ? consumers : exportList;
  if (view === 'workspaces') return workspaces;
  return view === 'sync' && user.fleetReader && !at ? syncStatus : overview;
}

/**
 * @param {import('../api/client.js').Client} anyScope @param {import('./session.js').User} user
 * @param {AbortSignal} signal @param {() => void} [signOut]
 */
export function shell(anyScope, user, signal, signOut) {
  const sidebar = h('div.sidebar', { id: 'sidebar', onclick: ({ target }) => target.closest('a') && showMenu(false) });
  const main = h('main', { tabindex: -1 });
  const panel = h('div.panel-slot');
  const scope = scopeForm();
  const timeControl = clock();
  const menu = h('button.button.quiet.menu', { type: 'button', 'aria-label': 'Menu', 'aria-controls': 'sidebar', onclick: () => showMenu(menu.ariaExpanded !== 'true') }, icon('menu'));
  const showMenu = (/** @type {boolean} */ open) => menu.setAttribute('aria-expanded', String(open));
  const element = h('div.shell', {},
    h('button.button.skip', { type: 'button', onclick: () => main.focus() }, 'Skip to content'),
    h('header.topbar', {},
      menu,
      h('a.brand', { href: '#' }, h('img', { src: 'icon.svg', alt: '', width: 22, height: 22 }), h('span', {}, 'kcpedia')),
      scope.element,
      searchForm(),
      h('span.user', {}, h('strong', {}, user.name), h('span.tag', {}, user.fleetReader ? 'Fleet reader' : 'Tenant')),
      timeControl,
      h('button.button.quiet', { type: 'button', 'aria-label': 'Switch theme', title: 'Switch theme', onclick: toggleTheme }, icon('theme')),
      signOut && h('button.button.quiet.sign-out', { type: 'button', onclick: signOut }, 'Sign out')),
    sidebar, main, panel,
    h('div.scrim', { onclick: () => showMenu(false) }));

  const [showSidebar, showMain, showPanel] = [sidebar, main, panel].map((parent) => slot(parent, signal));
  let catalog = new Catalog();
  let opened = '';

  function render() {
    const route = current();
    const [{ client, user: viewer }, viewpoint] = [fromViewpoint(anyScope, user, route), viewpointKey(route)];
    const context = (/** @type {AbortSignal} */ signal) => ({ client: client.with({ signal }), catalog, user: viewer, signal });
    timeControl.hidden = !viewer.fleetReader;
    showMenu(false);
    showSidebar(route, viewpoint, (signal) => {
      catalog = new Catalog();
      scope.show(context(signal).client);
      return navigation(context(signal));
    });
    const shown = route.resource || [route.view, route.export].join(' ');
    const view = showMain(route, `${viewpoint} ${shown}`, (signal) => viewOf(route, viewer)(context(signal), route));
    const object = showPanel(route, `${viewpoint} ${route.open}`, (signal) => (route.open ? objectPanel(context(signal), route) : undefined));
    document.title = [object.title, view.title, 'kcpedia'].filter(Boolean).join(' · ');

    // Focus follows the panel in, and goes back to what opened it.
    if (object.changed && route.open) panel.querySelector('aside')?.focus();
    else if (object.changed && document.activeElement === document.body) focusKey(main, opened);
    if (view.changed && document.activeElement === document.body) main.focus();
    opened = route.open;
  }

  addEventListener('hashchange', render, { signal });
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && menu.ariaExpanded === 'true') return showMenu(false);
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
    if (event.key === 'Escape' && opened) go({ open: '', tab: '' });
    if (event.key !== '/') return;
    event.preventDefault();
    (main.querySelector('input') ?? sidebar.querySelector('input'))?.focus();
  }, { signal });
  render();
  return element;
}
