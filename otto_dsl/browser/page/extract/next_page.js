// The link or button that brings the next page.

import { nextFrame } from "../core/mutations.js";
import { describe } from "../locate/describe.js";
import { Failure } from "../core/failure.js";
import { begin } from "../activity/reaction.js";
import { elementOf, refOf } from "../core/refs.js";
import { Scroller } from "./scroller.js";
import { findAll } from "../locate/targets.js";
import { normalise, visibleText } from "../core/text.js";
import { closest, innermost } from "../core/tree.js";
import { isDisplayed, isEnabled, isVisible } from "../core/visibility.js";

/**
 * Null when there is none that can be used. A button has no `href`.
 * @param {import("../locate/targets.js").Target} target
 */
export function inspectNext(target) {
  const usable = innermost(findAll(target).filter(isOffered)).map(controlOf).filter(isUsable);
  if (!usable.length) return null;
  // A pager above the list and its copy below are one choice.
  if (new Set(usable.map((each) => addressOf(each) ?? normalise(visibleText(each)))).size > 1) {
    const matches = usable.slice(0, 10).map(describe);
    throw new Failure(
      "ambiguous_target",
      `\`next\` matches ${usable.length} things: ${matches.join(", ")}.`,
      {
        matches,
      },
    );
  }
  return { ref: refOf(usable[0]), href: addressOf(usable[0]) };
}

/**
 * A link that is only an icon has no size while the icon's font or picture is missing.
 * @param {Element} element
 */
export function isOffered(element) {
  return (
    isVisible(element) || (element.matches("a[href]") && !element.textContent.trim() && isDisplayed(element))
  );
}

/**
 * Let the page's scripts take a click on the link, as those that page in place do. False if they leave it to
 * the browser: then nothing has happened, and the caller loads the address.
 * @param {string} ref
 * @param {boolean} inFrame there the browser follows the link itself
 */
export function offerClick(ref, inFrame) {
  const link = elementOf(ref);
  let taken = link !== null;
  begin();
  const listening = new AbortController();
  const last = (/** @type {Event} */ event) => {
    taken = event.defaultPrevented;
    event.preventDefault();
  };
  if (!inFrame) addEventListener("click", last, { signal: listening.signal });
  link?.dispatchEvent(
    new MouseEvent("click", { bubbles: true, cancelable: true, composed: true, view: window }),
  );
  listening.abort();
  return taken;
}

/**
 * Bring the end of the list, and then of the page, into view. False if both were in view already.
 * @param {import("../locate/targets.js").Target} rows
 */
export async function showEnd(rows) {
  const last = findAll(rows).findLast(isVisible);
  if (!last) return false;
  const scroller = new Scroller(last);
  let hasMoved = false;
  for (const top of [scroller.placesOf([last])[0].bottom - scroller.height / 2, scroller.length]) {
    if (top <= scroller.top || !scroller.moveTo(top)) continue;
    hasMoved = true;
    await nextFrame(2);
  }
  return hasMoved;
}

/**
 * A target may name the item around the link, or the arrow inside it.
 * @param {Element} element
 */
function controlOf(element) {
  const inside = findAll("a[href], button", element);
  return closest(element, "a[href], button") ?? (inside.length === 1 ? inside[0] : element);
}

/** @param {Element} element */
function isUsable(element) {
  const looksDisabled = (/** @type {Element | null} */ each) =>
    [...(each?.classList ?? [])].some((name) => /(^|[-_])disabled$/i.test(name));
  const item = element.parentElement?.childElementCount === 1 ? element.parentElement : null;
  return isEnabled(element) && !element.hasAttribute("disabled") && ![element, item].some(looksDisabled);
}

/**
 * Null unless the element is a link to another page.
 * @param {Element} element
 */
function addressOf(element) {
  if (!(element instanceof HTMLAnchorElement) || !/^https?:/.test(element.href)) return null;
  return element.href.split("#")[0] === location.href.split("#")[0] ? null : element.href;
}
