// Where the pointer must be to reach an element.

import { surfacesOf } from "../locate/stand_ins.js";
import { normalise, visibleText } from "../core/text.js";
import { closest, contains, lineage, parentOf, shadowRootOf } from "../core/tree.js";
import { boxesOf } from "../core/visibility.js";

/** @typedef {{x: number, y: number}} Point */

/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];

/** Places in a box, as shares of its width and height. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.03, 0.5],
];

const CONTROLS = "button, a[href], label, [role=button], [role=link]";
const BUTTONS = "button, input, select, [role=button]";

/**
 * The innermost element at a point.
 * @param {Point} point
 */
export function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  for (let root; element && (root = shadowRootOf(element));) {
    const scope = root;
    const top = scope.elementFromPoint(x, y);
    // Text in a slot answers with the host, and not with the element that it is shown in.
    const inner = top === element ? scope.elementsFromPoint(x, y).find((each) => scope.contains(each)) : top;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * Whether a click on `hit` is a click on `element`: on it, on the button that it is part of, or on its label.
 * @param {Element} element
 * @param {Element | null} hit
 */
export function reaches(element, hit) {
  if (contains(element, hit)) return true;
  const control = closest(hit, CONTROLS);
  if (!control) return false;
  if (control instanceof HTMLLabelElement && control.control === element) return true;
  const own = closest(element, CONTROLS);
  return own ? control === own : isStretchedOver(control, element);
}

/**
 * As `reaches`, or on what is drawn in the element's place, though not on a link or button in that.
 * @param {Element} element
 * @param {Element | null} hit
 */
export function reachesSurface(element, hit) {
  if (reaches(element, hit)) return true;
  const control = closest(hit, "a[href], button");
  return surfacesOf(element).some(
    (surface) => contains(surface, hit) && (!control || contains(control, surface)),
  );
}

/**
 * A card is often made clickable by a link in it that draws an unseen layer over all of it.
 * @param {Element} link
 * @param {Element} element
 */
function isStretchedOver(link, element) {
  const card = link instanceof HTMLAnchorElement ? link.offsetParent : null;
  if (
    !card ||
    card === document.body ||
    !contains(card, element) ||
    element.matches("input, textarea, select")
  )
    return false;
  return ["::before", "::after"].some((layer) => getComputedStyle(link, layer).position === "absolute");
}

/**
 * A click meant for a row must not land on the Delete button in the middle of it.
 * @param {Element} element
 * @param {Element | null} hit
 */
function isOtherButton(element, hit) {
  const button = closest(hit, BUTTONS);
  if (!button || button === element || !contains(element, button) || element.matches(CONTROLS)) return false;
  return normalise(visibleText(element)).length > normalise(visibleText(button)).length;
}

/**
 * A field is not covered by its own decoration, such as a placeholder drawn over it.
 * @param {Element} field
 * @param {Element | null} hit
 */
export function isFree(field, hit) {
  if (surfacesOf(field).some((surface) => reaches(surface, hit))) return true;
  const wrappers = lineage(parentOf(field)).slice(0, 2);
  if (!hit || !wrappers.some((each) => !each.matches("html, body, form") && contains(each, hit)))
    return false;
  const [own, other] = [field.getBoundingClientRect(), hit.getBoundingClientRect()];
  return other.height <= own.height * 2 && getComputedStyle(hit).position !== "fixed";
}

/**
 * Scroll until some point of the element is free. Failing that, tell what was on top of it.
 * @param {Element} element
 * @param {(element: Element, hit: Element | null) => boolean} counts
 * @returns {{point: Point | null, cover: Element | null}}
 */
export function expose(element, counts) {
  const surfaces = surfacesOf(element);
  /** @type {Element | null} */
  let cover = null;
  function freePoint() {
    let onButton = null;
    for (const point of surfaces.flatMap(boxesOf).flatMap(spotsInWindow)) {
      const hit = elementAt(point);
      if (!counts(element, hit)) cover ??= hit;
      else if (isOtherButton(element, hit)) onButton ??= point;
      else return point;
    }
    return onButton;
  }
  let point = freePoint();
  for (const block of ALIGNMENTS) {
    if (point) break;
    // Before any scrolling, the element may just be outside its own scrolling box.
    if (block === ALIGNMENTS[0]) cover = null;
    for (const surface of surfaces) bringIntoView(surface, block);
    point = freePoint();
  }
  return { point, cover };
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
export function bringIntoView(element, block = "center") {
  if (getComputedStyle(element).display === "contents") {
    const inside = shadowRootOf(element)?.lastElementChild ?? element.firstElementChild;
    if (inside) return void bringIntoView(inside, block);
  }
  element.scrollIntoView({ block, inline: "center", behavior: "instant" });
}

/**
 * @param {DOMRect} box
 * @returns {Point[]}
 */
function spotsInWindow(box) {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  if (width <= 0 || height <= 0) return [];
  return SPOTS.map(([across, down]) => ({
    x: Math.floor(left + width * across),
    y: Math.floor(top + height * down),
  }));
}
