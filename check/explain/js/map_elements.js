/* exported mapElements */

/**
 * Lists the elements of this frame that a screenshot shows, in the JSON form of retake.v1.ElementMap, with boxes in
 * the frame's CSS pixels. It is evaluated as one expression, so it holds all that it needs.
 * @param {{x: number, y: number, width: number, height: number}} view What the screenshot shows of this frame.
 * @param {(element: Element) => boolean} isPictured False for what the screenshot leaves out of that.
 * @param {(element: Element) => object} namesOf Its test id, and what may name it in place of a generated id.
 */
function mapElements(view, isPictured, namesOf) {
  const MAX_ELEMENTS = 50000;
  // A style takes far longer to read than a box and a text.
  const MAX_STYLED = 5000;
  const NEARBY = 100;
  const MAX_TEXT = 2000;
  const MAX_VALUE = 300;
  /** @type {(prefix: string) => string[]} */
  const sides = (prefix) => ['top', 'right', 'bottom', 'left'].map((side) => prefix + side);
  /** @type {(list: string) => string[]} */
  const names = (list) => list.split(/\s+/);
  // No two of these overlap, so that an edit is named once.
  const COMPUTED = names(`color color-scheme accent-color appearance opacity visibility display content
    background-color background-image background-position background-size background-repeat background-clip
    background-blend-mode mix-blend-mode mask-image clip-path filter backdrop-filter
    border-radius border-image-source border-collapse border-spacing outline outline-offset box-shadow
    font-family font-size font-weight font-style font-stretch font-variant font-kerning font-feature-settings
    font-variation-settings line-height letter-spacing word-spacing tab-size vertical-align direction writing-mode
    text-align text-indent text-transform text-shadow text-overflow text-wrap-style text-underline-offset
    text-decoration-line text-decoration-color text-decoration-style text-decoration-thickness
    -webkit-text-fill-color -webkit-text-stroke-width -webkit-line-clamp white-space word-break overflow-wrap hyphens
    list-style-type list-style-position list-style-image table-layout caption-side column-count column-width
    position z-index float clear overflow resize box-sizing aspect-ratio zoom translate rotate scale
    gap flex flex-direction flex-wrap order justify-content justify-items justify-self align-content align-items
    align-self grid-column grid-row grid-template-areas grid-auto-flow grid-auto-rows grid-auto-columns
    object-fit object-position image-rendering fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray
    stroke-dashoffset stroke-linecap stroke-linejoin text-anchor`).concat(sides('border-'));
  // Read as the style sheet gave them, such as "auto": their sizes in pixels also follow from other elements.
  const SPECIFIED = names(`width height min-width max-width min-height max-height grid-template-columns
    grid-template-rows transform`).concat(sides('margin-'), sides('padding-'), sides(''));
  const ATTRIBUTES = names(`src placeholder disabled open rows cols size colspan rowspan start reversed
    viewBox d points x y x1 y1 x2 y2 cx cy r rx ry`);

  /** @type {Map<string, number>} */
  const styles = new Map([['', 0]]);
  /** @type {object[]} */
  const elements = [];

  /** @type {(color: string, ...channels: string[]) => string} */
  const toHex = (_, red, green, blue, alpha) => {
    const bytes = [+red, +green, +blue, ...(alpha ? [Math.round(+alpha * 255)] : [])];
    return alpha === '0' ? 'transparent' : `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
  };
  /** @type {(color: string, ...channels: string[]) => string} */
  const mixedToHex = (color, red, green, blue, alpha) =>
    toHex(color, ...[red, green, blue].map((share) => String(Math.round(+share * 255))), alpha);
  /** @type {(value: string) => string} Without the site's origin or a loopback port, which may change between runs. */
  const tidy = (value) =>
    (/^0px (none|solid)|\bnone [\d.]+px$/.test(value) ? 'none' : value)
      .replaceAll(location.origin, '')
      .replace(/(\/\/(?:localhost|127\.0\.0\.1|\[::1\])):\d+/g, '$1')
      .replace(/rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)/g, toHex)
      .replace(/color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)(?: \/ ([\d.]+))?\)/g, mixedToHex)
      .slice(0, MAX_VALUE);

  /** @type {(computed: CSSStyleDeclaration, typed?: StylePropertyMapReadOnly) => number} */
  const styleOf = (computed, typed) => {
    if (elements.length >= MAX_STYLED) return 0;
    const specified = SPECIFIED.map((name) => String(typed?.get(name) ?? computed.getPropertyValue(name)));
    const key = COMPUTED.map((name) => computed.getPropertyValue(name)).concat(specified).join('\0');
    if (!styles.has(key)) styles.set(key, styles.size);
    return styles.get(key) ?? 0;
  };

  /** @type {(image: HTMLImageElement) => string} The browser hides the length of another origin's file. */
  const fileOf = ({ naturalWidth, naturalHeight, currentSrc }) => {
    const [load] = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByName(currentSrc, 'resource'));
    return `${naturalWidth}x${naturalHeight}${load?.decodedBodySize ? `, ${load.decodedBodySize} bytes` : ''}`;
  };

  /** @param {Element} element */
  const attributesOf = (element) => {
    const found = ATTRIBUTES.filter((name) => element.hasAttribute(name)).map((name) => [name, element.getAttribute(name) || 'true']);
    if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) {
      found.push(['checked', String(element.checked)]);
    } else if (element instanceof HTMLSelectElement) {
      found.push(['value', [...element.selectedOptions].map((option) => option.label).join(', ')]);
    } else if (element.matches('input, textarea, progress, meter')) {
      const { type, value } = /** @type {HTMLInputElement} */ (element);
      found.push(['value', type === 'password' || getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none' ? '•'.repeat(value.length) : String(value)]);
    }
    if (element instanceof SVGUseElement) found.push(['href', element.href.baseVal]);
    if (element instanceof HTMLImageElement) found.push(element.naturalWidth === 0 ? ['loaded', 'false'] : ['file', fileOf(element)]);
    if (element.scrollLeft || element.scrollTop) found.push(['scroll', `${element.scrollLeft},${element.scrollTop}`]);
    return found.map(([name, value]) => ({ name, value: name === 'value' ? value.slice(0, MAX_TEXT) : tidy(value) }));
  };

  /** @type {(element: Element, text: string) => string} */
  const spaced = (element, text) =>
    (element.closest('pre') && text.trim() ? text : text.replace(/\s+/g, ' ').trim()).slice(0, MAX_TEXT);

  /** @type {(element: Element) => Node[]} A field has a value instead. */
  const nodesOf = (element) => (element.matches('textarea') ? [] : [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]);

  /** @type {(node: Node) => string} */
  const textOf = (node) => (node instanceof Text ? node.data : node instanceof HTMLBRElement ? ' ' : '');

  /** @type {(element: Element) => string} */
  const ownText = (element) => spaced(element, nodesOf(element).map(textOf).join(''));

  /** @type {(element: Element) => string} Empty unless a child's text breaks up its own. */
  const wholeText = (element) => {
    const nodes = nodesOf(element);
    const hasWords = nodes.map((node) => textOf(node).trim() !== '');
    const between = nodes.slice(hasWords.indexOf(true) + 1, hasWords.lastIndexOf(true) + 1);
    const isBroken = between.some((node) => node instanceof Element && node.textContent);
    return isBroken && element instanceof HTMLElement ? spaced(element, element.innerText) : '';
  };

  /** @type {(element: Element) => Element[]} Those that are drawn in it, and inherit from it. */
  const childrenOf = (element) => {
    const slotted = element instanceof HTMLSlotElement ? element.assignedElements() : [];
    const children = slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).children];
    return children.filter((child) => !child.matches('head, script, style, link, template, br'));
  };

  /** @type {Map<Element, number>} */
  const digests = new Map();
  /** @type {(element: Element) => number} */
  const digestOf = (element) => {
    if (!digests.has(element)) {
      const own = ownText(element) + tidy(element.getAttribute('src') ?? element.getAttribute('placeholder') ?? '');
      const parts = [...own].map((letter) => letter.charCodeAt(0)).concat(childrenOf(element).map(digestOf));
      // A single part hashes to itself, so that a wrapper changes no digest.
      digests.set(element, parts.filter(Boolean).reduce((hash, part) => (Math.imul(hash ^ (hash >>> 15), 16777619) + part) >>> 0, 0));
    }
    return digests.get(element) ?? 0;
  };

  /** @type {(element: Element, computed: CSSStyleDeclaration) => string[]} The pseudo-elements that it draws. */
  const pseudoElementsOf = (element, computed) => {
    /** @type {(tag: string) => boolean} */
    const standsOut = (tag) => {
      const pseudo = getComputedStyle(element, tag);
      return ['color', 'font'].some((name) => pseudo.getPropertyValue(name) !== computed.getPropertyValue(name));
    };
    const hasLines = computed.display === 'block' && element.firstChild instanceof Text;
    return [
      ...['::before', '::after'].filter((tag) => getComputedStyle(element, tag).content !== 'none'),
      ...(hasLines ? ['::first-letter', '::first-line'].filter(standsOut) : []),
      ...(computed.display === 'list-item' && computed.listStyleType !== 'none' ? ['::marker'] : []),
      ...(element.matches(':placeholder-shown') ? ['::placeholder'] : []),
      ...(element.matches('input[type=file]') ? ['::file-selector-button'] : []),
      ...(element.matches(':modal, :popover-open') ? ['::backdrop'] : []),
    ];
  };

  /** @type {Map<Element, boolean>} */
  const shown = new Map();
  /** @type {(element: Element) => boolean} Whether it, or anything in it, is in view. */
  const isShown = (element) => {
    if (!shown.has(element)) {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const inView = right >= view.x && bottom >= view.y && left < view.x + view.width && top < view.y + view.height;
      shown.set(element, (inView && element.getClientRects().length > 0 && isPictured(element)) || childrenOf(element).some(isShown));
    }
    return shown.get(element) ?? false;
  };

  /** @type {(element: Element, parent: number) => void} */
  const add = (element, parent) => {
    if (elements.length >= MAX_ELEMENTS) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    const box = { x, y, width, height };
    const computed = getComputedStyle(element);
    const isUndisplayed = computed.display === 'none';
    const place = elements.push({
      parent,
      tag: element.localName,
      id: element.getAttribute('id') ?? '',
      classes: [...element.classList],
      ...namesOf(element),
      box,
      digest: digestOf(element),
      outOfView: !isShown(element),
      ...(isUndisplayed
        ? { attributes: [{ name: 'display', value: 'none' }] }
        : {
            text: ownText(element),
            wholeText: wholeText(element),
            style: styleOf(computed, element.computedStyleMap()),
            attributes: attributesOf(element),
          }),
    });
    if (!isShown(element)) return;
    for (const tag of pseudoElementsOf(element, computed)) {
      elements.push({ parent: place, tag, box, style: styleOf(getComputedStyle(element, tag)) });
    }
    // Of a long list that is mostly out of view, only the items near what is shown are kept.
    const children = childrenOf(element);
    const [first, last] = [children.findIndex(isShown), children.findLastIndex(isShown)];
    for (const child of children.slice(Math.max(first - NEARBY, 0), last + 1 + NEARBY)) add(child, place);
  };

  if (document.documentElement) add(document.documentElement, 0);
  const map = { elements, properties: [...COMPUTED, ...SPECIFIED], styles: [...styles.keys()].map((key) => ({ values: key.split('\0').map(tidy) })) };
  return JSON.parse(JSON.stringify(map, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}
