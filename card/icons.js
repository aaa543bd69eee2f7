const ICON_PATHS = {
  alert: 'M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.01',
  back: 'M13 8H3M7 4 3 8l4 4',
  camera: 'M2 5h2.5l1-2h5l1 2H14v8H2zM8 6.8a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
  check: 'm3 8.5 3.2 3.2L13 4.8',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.2l2 1.3',
  code: 'M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  cross: 'm4 4 8 8M12 4l-8 8',
  down: 'M8 3v10M4 9l4 4 4-4',
  forward: 'M3 8h10M9 4l4 4-4 4',
  globe: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2c3 3.2 3 8.8 0 12-3-3.2-3-8.8 0-12',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5.5 9.5h5',
  link: 'm6.5 9.5 3-3M7 4.3l1.2-1.2a3.3 3.3 0 0 1 4.7 4.7L11.7 9M9 11.7l-1.2 1.2a3.3 3.3 0 0 1-4.7-4.7L4.3 7',
  lock: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
  next: 'm6 3.5 4.5 4.5L6 12.5',
  outline: 'M2.5 4h11M6 8h7.5M6 12h7.5',
  plus: 'M8 3.5v9M3.5 8h9',
  pointer: 'm3.5 2.5 9.5 4.7-4.2 1.4-1.6 4.4z',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  reload: 'M13.2 9.5A5.4 5.4 0 1 1 12 4.4L13.5 6M13.5 2.5V6H10',
  resize: 'M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4',
  up: 'M8 13V3M4 7l4-4 4 4',
};

/** @typedef {keyof typeof ICON_PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', ICON_PATHS[name]);
  return svg;
}
