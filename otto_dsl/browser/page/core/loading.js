// Signs that a page has more to draw.

import { within } from "./mutations.js";
import { select } from "./css.js";
import { visibleText } from "./text.js";
import { closest, lineage } from "./tree.js";
import { isVisible } from "./visibility.js";

const BUSY = "[aria-busy=true]";
const SPINNER = `${BUSY}, progress:indeterminate, [role=progressbar]:not([aria-valuenow])`;
const NAMED_FOR_LOADING = ["loading", "loader", "spinner", "skeleton"]
  .map((word) => `[class*=${word} i], [id*=${word} i]`)
  .join();
const MOUNT_POINTS = "body, main, [role=main], #app, #root, #content, #__next, #__nuxt, app-root";
const NOT_TEXT = "img, svg, canvas, video, iframe, embed, object, input, textarea";
const PLEASE_WAIT = /^(loading|searching|please wait)[\w ]{0,20}(\.\.\.|…)$/i;
const FEW_ELEMENTS = 300;
const PICTURES_MS = 5000;

/**
 * Whether the window shows a spinner, or says "Loading".
 * @param {Element} [row] count only signs that are in line with this row of a list
 */
export function showsLoading(row) {
  const isSign = (/** @type {Element} */ element) =>
    element.matches(SPINNER) || /^loading\b/i.test(visibleText(element)) || spins(element);
  return select(`${SPINNER}, ${NAMED_FOR_LOADING}, [role=status]`, document).some(
    (element) =>
      !element.matches("html, body") &&
      isOnShow(element) &&
      (!row || isInLine(element, row)) &&
      isSign(element),
  );
}

/**
 * Whether a list is marked as being replaced, or its last row only says "Loading…".
 * @param {Element[]} rows
 */
export function isBusy(rows) {
  const last = rows.at(-1);
  return Boolean(last && (closest(rows[0], BUSY) || PLEASE_WAIT.test(last.textContent?.trim() ?? "")));
}

export function looksUnfinished() {
  return document.scripts.length > 0 && (showsLoading() || isEmptyShell());
}

/** Whether the page, or a usual place for its content, holds nothing yet, or only says "Loading". */
export function isEmptyShell() {
  return select(MOUNT_POINTS, document).some((place) => {
    if (!place.checkVisibility() || place.querySelectorAll("*").length >= FEW_ELEMENTS) return false;
    const text = visibleText(place);
    return text ? /(^|\s)loading(\.\.\.|…)|^loading$/i.test(text) : !select(NOT_TEXT, place).length;
  });
}

/**
 * Resolves once images and fonts are in, or have had long enough.
 * @param {boolean} wholePage With the images that wait to be scrolled to.
 */
export function picturesLoaded(wholePage) {
  const lazy = /** @type {HTMLImageElement[]} */ (wholePage ? select("img[loading=lazy]", document) : []);
  for (const image of lazy) image.loading = "eager";
  const page = new Promise((resolve) => {
    if (document.readyState === "complete") resolve(null);
    else addEventListener("load", resolve, { once: true });
  });
  const images = lazy.map((image) => image.decode());
  return within(PICTURES_MS, Promise.allSettled([page.then(() => document.fonts.ready), ...images]));
}

/**
 * @param {Element} sign
 * @param {Element} row
 */
function isInLine(sign, row) {
  const [own, list] = [sign, row.parentElement ?? row].map((each) => each.getBoundingClientRect());
  return own.right > list.left && own.left < list.right && own.bottom > list.top;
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
