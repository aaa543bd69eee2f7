// Small edits that a person would want reported, for any page.

/**
 * Makes one edit to the page that it runs in, and says whether there was an element to make it to.
 * @param {{kind: string, choice: number}} edit `choice`, from 0 to 1, picks among the elements that suit the kind.
 */
export function editPage({ kind, choice }) {
  /** @type {(element: Element, name: string) => string} */
  const read = (element, name) => getComputedStyle(element).getPropertyValue(name);
  /** @type {(element: Element, pattern: RegExp) => Node | undefined} */
  const textWith = (element, pattern) =>
    [...element.childNodes].find((node) => node instanceof Text && pattern.test(node.data));
  /** @type {(color: string, levels: number) => string} */
  const towardsGrey = (color, levels) =>
    color.replace(/\d+, \d+, \d+/, (rgb) => rgb.split(', ').map((value) => +value + (+value > 127 ? -levels : levels)).join());
  /** @type {(color: string) => string} */
  const otherRed = (color) => color.replace(/\d+/, (red) => `${+red + (+red > 127 ? -24 : 24)}`);

  /** @typedef {(element: HTMLElement) => unknown} OnElement */
  /** @type {(name: string, value: (old: string) => string) => OnElement} */
  const restyle = (name, value) => (element) => element.style.setProperty(name, value(read(element, name)), 'important');
  /** @type {(pattern: RegExp, replace: (old: string) => string) => [OnElement, OnElement]} */
  const reword = (pattern, replace) => [
    (element) => textWith(element, pattern),
    (element) => {
      const node = /** @type {Text} */ (textWith(element, pattern));
      node.data = node.data.replace(pattern, replace);
    },
  ];
  /** @type {OnElement} */
  const hasText = (element) => textWith(element, /\S/);
  /** @type {OnElement} */
  const isFilled = (element) => read(element, 'background-color').startsWith('rgb(');
  /** @type {OnElement} */
  const hasBorder = (element) => parseFloat(read(element, 'border-bottom-width')) > 0;
  /** @type {OnElement} */
  const isStroked = (element) => element instanceof SVGGeometryElement && read(element, 'stroke') !== 'none';

  /** @type {Record<string, [OnElement, OnElement]>} */
  const edits = {
    tint: [isFilled, restyle('background-color', (old) => towardsGrey(old, 8))],
    paler: [hasText, restyle('color', (old) => towardsGrey(old, 28))],
    hue: [hasText, restyle('color', otherRed)],
    digit: reword(/\d/, (digit) => (digit === '8' ? '6' : '8')),
    comma: reword(/\./, () => ','),
    underline: [(element) => read(element, 'text-decoration-line') === 'underline', restyle('text-decoration', () => 'none')],
    weight: [(element) => hasText(element) && read(element, 'font-weight') === '400', restyle('font-weight', () => '600')],
    border: [hasBorder, restyle('border-color', () => 'transparent')],
    edge: [hasBorder, restyle('border-bottom-color', (old) => towardsGrey(old, 20))],
    radius: [
      (element) => (isFilled(element) || hasBorder(element)) && /^\d+px$/.test(read(element, 'border-radius')),
      restyle('border-radius', (old) => `${parseFloat(old) > 5 ? 2 : 9}px`),
    ],
    shadow: [(element) => read(element, 'box-shadow') !== 'none', restyle('box-shadow', () => 'none')],
    nudge: [hasText, restyle('translate', () => '1px 0')],
    stroke: [isStroked, restyle('stroke', (old) => towardsGrey(old, 40))],
    thicker: [isStroked, restyle('stroke-width', (old) => `${parseFloat(old) + 1}px`)],
    dimmer: [(element) => element.matches('img, svg, canvas, button'), restyle('filter', () => 'brightness(0.88)')],
    row: [(element) => element.matches('tr, li, label'), (element) => element.before(element.cloneNode(true))],
  };
  const [suits, apply] = edits[kind];
  const elements = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('body, body *'))].filter((element) => {
    const { top, bottom, width } = element.getBoundingClientRect();
    return width > 0 && top < innerHeight && bottom > 0 && suits(element);
  });
  if (elements.length > 0) apply(elements[Math.floor(choice * elements.length)]);
  return elements.length > 0;
}

export const EDIT_KINDS = [
  'tint', 'paler', 'hue', 'digit', 'comma', 'underline', 'weight', 'border', 'edge', 'radius', 'shadow', 'nudge',
  'stroke', 'thicker', 'dimmer', 'row',
];
