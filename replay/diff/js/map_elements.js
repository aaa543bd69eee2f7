/* exported mapElements */

/**
 * Lists the elements of this frame that a screenshot shows, in the JSON form of retake.v1.ElementMap, with boxes in
 * the frame's CSS pixels. It is evaluated as one expression, so it holds all that it needs.
 * @param {{x: number, y: number, width: number, height: number}} area What the screenshot shows of the top frame.
 */
function mapElements(area) {
  const MAX_ELEMENTS = 5000;
  const MAX_TEXT = 2000;
  const MAX_VALUE = 300;
  /** @type {(prefix: string) => string[]} */
  const sides = (prefix) => ['top', 'right', 'bottom', 'left'].map((side) => prefix + side);
  const PAINT = `color background-color background-image background-position background-size opacity visibility display
    font-family font-size font-weight font-style font-variant-numeric line-height letter-spacing word-spacing text-align
    text-transform text-decoration-line text-decoration-color text-decoration-style text-shadow text-overflow white-space
    vertical-align direction list-style-type content border-radius outline box-shadow position z-index float overflow gap
    flex flex-direction flex-wrap justify-content align-items align-self order translate rotate scale transform filter
    backdrop-filter clip-path object-fit accent-color fill stroke stroke-width`.split(/\s+/).concat(sides('border-'));
  // Read as the style sheet gave them, such as "auto": their sizes in pixels also follow from other elements.
  const LAYOUT = ['width', 'height', 'min-width', 'max-width', 'min-height', 'max-height', 'grid-template-columns',
    ...sides('margin-'), ...sides('padding-'), ...sides('')];
  const ATTRIBUTES = ['src', 'placeholder', 'disabled', 'open', 'd', 'points', 'x', 'y', 'cx', 'cy', 'r'];

  const view = window === window.top ? area : { x: 0, y: 0, width: innerWidth, height: innerHeight };
  /** @type {Map<string, number>} */
  const styles = new Map([['', 0]]);
  /** @type {object[]} */
  const elements = [];

  /** @type {(color: string, ...channels: string[]) => string} */
  const toHex = (_, red, green, blue, alpha) => {
    const bytes = [+red, +green, +blue, ...(alpha ? [Math.round(+alpha * 255)] : [])];
    return alpha === '0' ? 'transparent' : `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
  };
  /** @type {(value: string) => string} A server's port may change between runs, so its origin is left out. */
  const tidy = (value) =>
    (/^0px none|\bnone \d+px$/.test(value) ? 'none' : value)
      .replaceAll(location.origin, '')
      .replace(/rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)/g, toHex)
      .slice(0, MAX_VALUE);

  /** @type {(computed: CSSStyleDeclaration, typed?: StylePropertyMapReadOnly) => number} */
  const styleOf = (computed, typed) => {
    const values = PAINT.map((name) => computed.getPropertyValue(name));
    const key = values.concat(LAYOUT.map((name) => String(typed?.get(name) ?? computed.getPropertyValue(name)))).join('\0');
    if (!styles.has(key)) styles.set(key, styles.size);
    return styles.get(key) ?? 0;
  };

  /** @param {Element} element */
  const attributesOf = (element) => {
    const found = ATTRIBUTES.filter((name) => element.hasAttribute(name)).map((name) => [name, element.getAttribute(name) || 'true']);
    if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) {
      found.push(['checked', String(element.checked)]);
    } else if (element.matches('input, textarea, select, progress, meter')) {
      const { type, value } = /** @type {HTMLInputElement} */ (element);
      found.push(['value', type === 'password' ? '•'.repeat(value.length) : String(value)]);
    }
    if (element instanceof HTMLImageElement && element.naturalWidth === 0) found.push(['loaded', 'false']);
    if (element.scrollLeft || element.scrollTop) found.push(['scroll', `${element.scrollLeft},${element.scrollTop}`]);
    return found.map(([name, value]) => ({ name, value: tidy(value) }));
  };

  /** @type {(element: Element) => string} */
  const ownText = (element) =>
    [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]
      .flatMap((node) => (node instanceof Text ? [node.data] : []))
      .join('').replace(/\s+/g, ' ').trim().slice(0, MAX_TEXT);

  /** @type {(element: Element) => Element[]} */
  const childrenOf = (element) =>
    [...(element.shadowRoot?.children ?? []), ...element.children].filter((child) => !child.matches('head, script, style, link, template'));

  /** @type {Map<Element, boolean>} */
  const shown = new Map();
  /** @type {(element: Element) => boolean} Whether it, or anything in it, is in view. */
  const isShown = (element) => {
    if (!shown.has(element)) {
      const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
      const inView = width + height > 0 && right >= view.x && bottom >= view.y && left < view.x + view.width && top < view.y + view.height;
      shown.set(element, inView || childrenOf(element).some(isShown));
    }
    return shown.get(element) ?? false;
  };

  /** @type {(element: Element, parent: number) => void} */
  const add = (element, parent) => {
    if (elements.length >= MAX_ELEMENTS) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    const box = { x, y, width, height };
    const identity = { parent, tag: element.localName, id: element.getAttribute('id') ?? '', classes: [...element.classList], box };
    const computed = getComputedStyle(element);
    if (!isShown(element)) {
      const attributes = computed.display === 'none' ? [{ name: 'display', value: 'none' }] : [];
      elements.push({ ...identity, attributes, outOfView: true });
      return;
    }
    const place = elements.push({
      ...identity,
      text: ownText(element),
      style: styleOf(computed, element.computedStyleMap()),
      attributes: attributesOf(element),
    });
    for (const tag of ['::before', '::after', ...(element.matches(':placeholder-shown') ? ['::placeholder'] : [])]) {
      const pseudo = getComputedStyle(element, tag);
      if (pseudo.content !== 'none') elements.push({ parent: place, tag, box, style: styleOf(pseudo) });
    }
    // Of a long list that is mostly out of view, only the items near what is shown are kept.
    const children = childrenOf(element);
    const [first, last] = [children.findIndex(isShown), children.findLastIndex(isShown)];
    for (const child of children.slice(Math.max(first - 20, 0), last + 21)) add(child, place);
  };

  if (document.documentElement) add(document.documentElement, 0);
  const map = { elements, properties: [...PAINT, ...LAYOUT], styles: [...styles.keys()].map((key) => ({ values: key.split('\0').map(tidy) })) };
  return JSON.parse(JSON.stringify(map, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}
