// What an element says when it shows a picture in place of text.

import { select } from "../core/css.js";
import { nameOf } from "../locate/roles.js";
import { isDisplayed, isVisible } from "../core/visibility.js";

const PICTURE = "img[alt], svg, [role=img]";
const ICON = `${PICTURE}, :is(i, span):is([aria-label], [title])`;
const NOT_YET = /^(loading|please wait|spinner)\b/i;

/**
 * The alternative text of the icons that the element is or holds.
 * @param {Element} element
 * @param {Element[]} without parts to leave out
 */
export function iconText(element, without = []) {
  const isIcon = element.matches(ICON);
  if (!isIcon && !element.firstElementChild) return "";
  // An empty `span` with a title draws nothing, unless a style makes it an icon.
  const icons = [...(isIcon ? [element] : []), ...select(ICON, element)].filter(
    (icon) => nameOf(icon) && (icon.matches(PICTURE) ? isDisplayed(icon) : isVisible(icon)),
  );
  const names = icons
    .filter((icon) => !icons.some((outer) => outer !== icon && outer.contains(icon)))
    .filter((icon) => !without.some((part) => part.contains(icon)))
    .map(nameOf);
  return names.some((name) => NOT_YET.test(name)) ? "" : names.join(" ");
}
