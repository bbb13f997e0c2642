// Signs that a page has more to draw.

import { select } from "./css.js";
import { navigationTiming } from "./document.js";
import { visibleText } from "./text.js";
import { closest, lineage } from "./tree.js";
import { isVisible } from "./visibility.js";

const BUSY = "[aria-busy=true]";
const SPINNER = `${BUSY}, progress:indeterminate, [role=progressbar]:not([aria-valuenow])`;
const NAMED_FOR_LOADING = ["loading", "loader", "spinner", "skeleton"]
  .map((word) => `[class*=${word} i], [id*=${word} i]`)
  .join();
const SOURCES_OF_ROWS = ["fetch", "xmlhttprequest", "script"];

/** @param {Element | undefined} row */
export function isMarkedBusy(row) {
  return closest(row ?? null, BUSY) !== null;
}

/** How long ago the page last got something that it could draw rows from. Null if it has no script to do so. */
export function secondsSinceLoading() {
  if (!document.scripts.length) return null;
  const navigation = navigationTiming();
  if (!navigation?.domContentLoadedEventEnd) return 0;
  const arrivals = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"))
    .filter(({ initiatorType }) => SOURCES_OF_ROWS.includes(initiatorType))
    .map(({ responseEnd }) => responseEnd);
  return (performance.now() - Math.max(navigation.domContentLoadedEventEnd, ...arrivals)) / 1000;
}

/** Enough to tell when the page as a whole has stopped drawing. */
export function progress() {
  const isParsing = document.readyState === "loading";
  return {
    size: `${select("*", document).length} ${document.body?.textContent?.length}`,
    mayChange: isParsing || document.querySelector("script, iframe, frame") !== null,
    loading: isParsing || showsLoading(),
  };
}

/** Whether the window shows a spinner, or says "Loading". */
export function showsLoading() {
  const isSign = (/** @type {Element} */ element) =>
    element.matches(SPINNER) || /^loading\b/i.test(visibleText(element)) || spins(element);
  return select(`${SPINNER}, ${NAMED_FOR_LOADING}, [role=status]`, document).some(
    (element) => !element.matches("html, body") && isOnShow(element) && isSign(element),
  );
}

/** @param {Element} element */
function spins(element) {
  return element
    .getAnimations({ subtree: true })
    .some(({ effect }) => effect?.getTiming().iterations === Infinity);
}

/** @param {Element} element */
function isOnShow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const isClear = (/** @type {Element} */ each) => getComputedStyle(each).opacity === "0";
  return bottom > 0 && top <= innerHeight && isVisible(element) && !lineage(element).some(isClear);
}
