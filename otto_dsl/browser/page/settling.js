// Waiting until a page is drawn, for whoever wants all of it and can name no part to wait for.

import { nextChange, within } from "./changes.js";
import { select } from "./css.js";
import { secondsSinceLoading, showsLoading } from "./loading.js";
import { visibleText } from "./text.js";

const LOAD_MS = 5000;
// A page that has just got a script or an answer is drawn once it has stood still this long.
const STILL_MS = 50;
const YOUNG_MS = 1000;
const EMPTY_MS = 1500;
const MOUNT_POINTS = "main, [role=main], #app, #root, #content, #__next, #__nuxt, app-root";
const NOT_TEXT = "img, svg, canvas, video, iframe, embed, object, input, textarea";
const FEW_ELEMENTS = 300;
const FEW_CHARACTERS = 1000;

/**
 * Waits while a frame or a script may be filling the page. `loading` if the page still says so after that.
 * @param {number} mostMs
 */
export async function drawn(mostMs) {
  const start = performance.now();
  while (awaitsFrame() && performance.now() - start < mostMs) await nextChange(STILL_MS);
  if (awaitsFrame()) return { loading: true, sparse: false };
  let changedAt = start;
  for (;;) {
    const seconds = secondsSinceLoading();
    if (seconds === null) return { loading: false, sparse: false };
    const [age, waited] = [seconds * 1000, performance.now() - start];
    const places = sparsePlaces();
    const loading = showsLoading() || places.some(saysLoading);
    const isMoving = Math.min(age, performance.now() - changedAt) < STILL_MS;
    const patience = loading ? LOAD_MS : places.some(isEmpty) ? EMPTY_MS : isMoving ? YOUNG_MS : 0;
    if (Math.max(age, waited) >= patience || waited > mostMs) {
      return { loading, sparse: places.some((place) => visibleText(place).length < FEW_CHARACTERS) };
    }
    if (await nextChange(STILL_MS)) changedAt = performance.now();
  }
}

/** Frames of the page's own origin are part of its content. */
function awaitsFrame() {
  if (document.readyState === "complete") return false;
  const frames = /** @type {HTMLIFrameElement[]} */ (select("frame, iframe:not([loading=lazy])", document));
  return frames.some(({ src, contentDocument: inside, clientHeight }) => {
    const isContent = clientHeight > 1 && src.startsWith(`${origin}/`);
    return isContent && inside && (inside.URL === "about:blank" || inside.readyState !== "complete");
  });
}

/** Of the page and the usual places for its content, those that hold little. */
function sparsePlaces() {
  return select(`body, ${MOUNT_POINTS}`, document).filter(
    (place) => place.checkVisibility() && place.querySelectorAll("*").length < FEW_ELEMENTS,
  );
}

/** @param {Element} place */
function saysLoading(place) {
  return /(^|\s)loading(\.\.\.|…)|^loading$/i.test(visibleText(place));
}

/** @param {Element} place */
function isEmpty(place) {
  return !visibleText(place) && !select(NOT_TEXT, place).length;
}

/**
 * Resolves once images and fonts are in, or have had long enough.
 * @param {boolean} wholePage With the images that wait to be scrolled to.
 */
export function loaded(wholePage) {
  const lazy = /** @type {HTMLImageElement[]} */ (wholePage ? select("img[loading=lazy]", document) : []);
  for (const image of lazy) image.loading = "eager";
  const page = new Promise((resolve) => {
    if (document.readyState === "complete") resolve(null);
    else addEventListener("load", resolve, { once: true });
  });
  const images = lazy.map((image) => image.decode());
  return within(LOAD_MS, Promise.allSettled([page.then(() => document.fonts.ready), ...images]));
}
