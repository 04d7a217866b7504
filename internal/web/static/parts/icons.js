// Line icons on a grid of 16.

const paths = {
  overview: 'M2.5 13.5h11M4.5 11V8M8 11V3M11.5 11V5.5',
  tree: 'M2.5 2.5h5v3h-5zM9.5 6.5h4v2.5h-4zM9.5 11h4v2.5h-4zM5 5.5v6.75h4.5M5 7.75h4.5',
  objects: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  sync: 'M13.5 7A5.5 5.5 0 0 0 3.5 4.8M3 2.5v2.8h2.8M2.5 9a5.5 5.5 0 0 0 10 2.2M13 13.5v-2.8h-2.8',
  search: 'M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.5 10.5l3 3',
  close: 'M4 4l8 8M12 4l-8 8',
  right: 'M6 4l4 4-4 4',
  left: 'M10 4L6 8l4 4',
  ascending: 'M8 12.5v-9M4.5 7L8 3.5 11.5 7',
  descending: 'M8 3.5v9M4.5 9L8 12.5 11.5 9',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  check: 'M3 8.5l3.2 3L13 4.5',
  download: 'M8 2.5v8M4.5 7.5L8 11l3.5-3.5M2.5 13.5h11',
  warning: 'M8 2.2l6.3 11.3H1.7zM8 6.5v3.2M8 11.6v.1',
  theme: 'M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM8 2.5v11M9.2 3v10M10.4 3.4v9.2M11.6 4.2v7.6M12.6 5.6v4.8',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  clock: 'M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM8 5v3.2l2.2 1.3',
  changes: 'M1.5 8h3l2-5 3 10 2-5h3',
  exports: 'M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14',
  empty: 'M2 9l2-5.5h8L14 9v4H2zM2 9h3.5l1 1.5h3l1-1.5H14',
};

/** @typedef {keyof typeof paths} Icon */

/** @param {Icon} name */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  svg.setAttribute('class', 'icon');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', paths[name]);
  return svg;
}
