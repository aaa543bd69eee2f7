// Changes how an element looks for a while, in a way that starts no transition.

/**
 * Gives an element or its pseudo-element these values, and returns the function that takes them back. An animation
 * does that without changing the DOM. Only a value that the page marks as important is overridden in the element's style.
 * @param {Element} element
 * @param {Record<string, string>} values By the property's name in CSS, as getComputedStyle would give them.
 * @param {string} [pseudo]
 * @returns {() => void}
 */
export function override(element, values, pseudo) {
  const entries = Object.entries(values);
  const frame = Object.fromEntries(entries.map(([name, value]) => [name.replace(/-(.)/g, (_, first) => first.toUpperCase()), value]));
  const animation = new Animation(new KeyframeEffect(element, [frame, frame], { duration: 1, pseudoElement: pseudo }));
  animation.currentTime = 0;
  if (pseudo || !(element instanceof HTMLElement)) return () => animation.cancel();

  const { style } = element;
  const hadStyle = element.hasAttribute('style');
  const refused = entries.filter(([name, value]) => getComputedStyle(element).getPropertyValue(name) !== value);
  const before = refused.map(([name]) => [name, style.getPropertyValue(name), style.getPropertyPriority(name)]);
  for (const [name, value] of refused) style.setProperty(name, value, 'important');
  return () => {
    animation.cancel();
    for (const [name, value, priority] of before) style.setProperty(name, value, priority);
    if (!hadStyle && element.getAttribute('style') === '') element.removeAttribute('style');
  };
}
