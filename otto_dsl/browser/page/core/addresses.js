// The addresses in an element's attributes, made absolute.

const ADDRESS = /^(href|src|action|formaction|poster|cite|xlink:href|data-(href|src|url))$/i;
// Where pages keep a picture's address until it is scrolled into view.
const LAZY_SOURCE = /^data-(src|lazy|lazy-?src|original|original-src|echo|delayed-url)$/;
const BLANK_PICTURE = /^(\s*|about:blank|data:,?|data:image\/(gif|png).{0,150})$/;

/**
 * The value of an attribute. An address is absolute, and null if it is blank.
 * @param {Element} element
 * @param {string} name
 */
export function attributeOf(element, name) {
  const isPicture = name === "src" && element.matches("img, iframe, video, source");
  const value = isPicture ? sourceOf(element) : element.getAttribute(name);
  if (value === null || !ADDRESS.test(name)) return value;
  const url = URL.parse(value, element.baseURI);
  // A relative address inherits the password that the page was opened with.
  if (url?.username && !URL.canParse(value)) url.username = url.password = "";
  return value.trim() ? (url?.href ?? value) : null;
}

/**
 * The address that the picture has once it is loaded, and not that of a placeholder.
 * @param {Element} picture
 */
function sourceOf(picture) {
  for (const name of picture.getAttributeNames()) {
    const lazy = LAZY_SOURCE.test(name) ? (picture.getAttribute(name) ?? "") : "";
    // The same names also hold flags, and templates such as "/{width}/a.jpg".
    if (/^[^{]*[./][^{]*$/.test(lazy)) return lazy;
  }
  const own = picture.getAttribute("src") ?? "";
  const isBlank = BLANK_PICTURE.test(own);
  if (!isBlank && !own.startsWith("data:")) return own;
  const choices = picture.getAttribute("data-srcset") ?? picture.getAttribute("srcset");
  const shown = /** @type {HTMLImageElement} */ (picture).currentSrc;
  const chosen = choices?.trim().split(/,?\s/)[0] || (shown?.startsWith("http") ? shown : null);
  return chosen ?? (isBlank ? null : own);
}
