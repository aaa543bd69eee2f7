/* exported adoptStyles */

// Gives a document the styles of the launch's settings. An adopted sheet is no node that hydration could trip over, is
// allowed by every Content-Security-Policy, and comes after the page's own sheets.

/** @param {string[]} styles */
function adoptStyles(styles) {
  const sheets = styles.map((css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    return sheet;
  });
  const adopt = () => {
    const present = [...document.adoptedStyleSheets];
    if (!sheets.every((sheet) => present.includes(sheet))) document.adoptedStyleSheets = [...present, ...sheets];
  };
  adopt();
  // A page that adopts sheets of its own may replace the whole list as it loads.
  for (const type of ['DOMContentLoaded', 'load']) addEventListener(type, adopt);
}
