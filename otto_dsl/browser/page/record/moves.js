// The person's moves, and which parts of the page appeared after each.
//
// A move is a press of the mouse, or the first key in an element. Nothing here depends on how a widget is marked
// up: a drop-down list or a calendar is whatever came into view after a move.

import { select } from "../core/css.js";
import { isShown } from "../locate/popup_layers.js";
import { lineage } from "../core/tree.js";

/**
 * @template Notes
 * @typedef {{subject: Element, at: number, url: string, previous: Move<Notes> | null, notes?: Notes}} Move
 */

/** Whether each element showed when the latest move began. @type {WeakMap<Element, boolean>} */
let shown = new WeakMap();

/** @type {WeakMap<Element, {move: Move<any>, wasHidden: boolean}>} */
const appearances = new WeakMap();

/** @type {Move<any> | null} */
let latest = null;

/**
 * Call this before the page reacts.
 * @param {Element} subject
 */
export function beginMove(subject) {
  const before = shown;
  shown = new WeakMap();
  for (const element of select("*", document)) {
    const shows = isShown(element);
    shown.set(element, shows);
    if (shows && latest && !before.get(element))
      appearances.set(element, { move: latest, wasHidden: before.has(element) });
  }
  return (latest = { subject, at: Date.now(), url: location.href, previous: latest });
}

export function latestMove() {
  return latest;
}

/**
 * The move after which the element came into view, unless that move led to another address.
 * @param {Element} element
 */
export function appearanceOf(element) {
  const appearance = appearances.get(element);
  return appearance?.move.url === location.href ? appearance : null;
}

/**
 * The nearest ancestor that is drawn over the page.
 * @param {Element} element
 */
export function overlayOf(element) {
  return lineage(element)
    .slice(1)
    .find((each) => /absolute|fixed/.test(getComputedStyle(each).position) && !each.matches("[role=option]"));
}

/**
 * The overlay that holds the element, and the move that opened it. Null if it was there all along.
 * @param {Element} element
 */
export function popupOf(element) {
  const overlay = overlayOf(element);
  if (!overlay) return null;
  const ancestors = lineage(element);
  // The overlay itself may have no size.
  const outermost = ancestors.slice(0, ancestors.indexOf(overlay) + 1).findLast((each) => shown.get(each));
  const move = outermost && appearanceOf(outermost)?.move;
  return move ? { overlay, move } : null;
}
