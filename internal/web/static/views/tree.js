// A tree widget that draws only the lines on screen.

import { phaseTone, status } from '../parts/controls.js';
import { fill, h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { number } from '../text/format.js';
import { parentOf } from './forest.js';

/** @typedef {import('./forest.js').Line} Line */

const lineHeight = 30;
const spareLines = 8;

/** @param {string} name @param {string} text */
function highlight(name, text) {
  const at = text ? name.indexOf(text) : -1;
  return at < 0 ? name : [name.slice(0, at), h('mark', {}, text), name.slice(at + text.length)];
}

/** @param {Line} line @param {number} index @param {boolean} selected @param {string} text */
function item({ branch: { name, path, scope, below }, level, position, siblings, expanded }, index, selected, text) {
  return h('div.line', {
    id: `line-${index}`, role: 'treeitem', 'aria-level': level, 'aria-posinset': position, 'aria-setsize': siblings, 'aria-expanded': expanded,
    'aria-selected': selected, 'data-path': path, 'data-absent': !scope, '--index': index, '--level': level,
  },
  h('span.name', {}, h('span.twist', {}, expanded !== undefined && icon('right')), h('span', {}, highlight(name, text)), below > 0 && h('span.tag', {}, number(below))),
  scope && [scope.phase ? status(phaseTone(scope.phase), scope.phase) : h('span'), h('span', {}, scope.shard), h('code.dim', {}, scope.cluster)]);
}

/**
 * @param {{onSelect: (path: string) => void, onExpand: (path: string, expanded: boolean) => void, onEnter: (line: Line) => void}} listeners
 * @param {AbortSignal} signal
 */
export function treeWidget({ onSelect, onExpand, onEnter }, signal) {
  /** @type {Line[]} */
  let lines = [];
  let active = -1;
  let marked = '';
  const canvas = h('div.lines', { role: 'none', '--line': `${lineHeight}px` });
  const element = h('div.scroller.tree', { role: 'tree', 'aria-label': 'Workspaces', tabindex: 0, onscroll: draw, onkeydown: onKey, onclick: onClick }, canvas);
  const resizes = new ResizeObserver(draw);
  resizes.observe(element);
  signal.addEventListener('abort', () => resizes.disconnect());

  function draw() {
    canvas.style.setProperty('--lines', String(lines.length));
    const first = Math.max(0, Math.floor(element.scrollTop / lineHeight) - spareLines);
    const end = Math.min(lines.length, first + Math.ceil(element.clientHeight / lineHeight) + 2 * spareLines);
    const indexes = Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
    // A screen reader needs the active line even when it is scrolled away.
    if (active >= 0 && !indexes.includes(active)) indexes.push(active);
    fill(canvas, indexes.map((i) => item(lines[i], i, i === active, marked)));
    if (active < 0) element.removeAttribute('aria-activedescendant');
    else element.setAttribute('aria-activedescendant', `line-${active}`);
  }

  function reveal() {
    const top = Math.max(0, active) * lineHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + lineHeight - element.clientHeight));
    draw();
  }

  /** @param {number} index */
  function select(index) {
    active = Math.max(0, Math.min(lines.length - 1, index));
    reveal();
    onSelect(lines[active].branch.path);
  }

  /** @param {MouseEvent & {target: Element}} event */
  function onClick({ target, detail: clicks }) {
    const index = lines.findIndex(({ branch }) => branch.path === target.closest('.line')?.getAttribute('data-path'));
    if (index < 0) return;
    const { branch, expanded } = lines[index];
    const toggles = expanded !== undefined && (clicks === 2 || target.closest('.twist'));
    select(index);
    if (toggles) onExpand(branch.path, !expanded);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const line = lines[Math.max(0, active)];
    if (!line || event.altKey || event.ctrlKey || event.metaKey) return;
    const { branch: { path }, expanded, level } = line;
    const page = Math.floor(element.clientHeight / lineHeight);
    const action = {
      ArrowDown: () => select(active + 1),
      ArrowUp: () => select(active - 1),
      PageDown: () => select(active + page),
      PageUp: () => select(active - page),
      Home: () => select(0),
      End: () => select(lines.length),
      ArrowRight: () => (expanded === false ? onExpand(path, true) : expanded && select(active + 1)),
      ArrowLeft: () => (expanded ? onExpand(path, false) : level > 1 && select(lines.findIndex(({ branch }) => branch.path === parentOf(path)))),
      Enter: () => onEnter(line),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return {
    element,
    reveal,
    /** @param {Line[]} all @param {string} selected A path. @param {string} text What to highlight. */
    show(all, selected, text) {
      lines = all;
      active = lines.findIndex(({ branch }) => branch.path === selected);
      marked = text;
      draw();
    },
  };
}
