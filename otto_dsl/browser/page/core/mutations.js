// Waiting for the page. Every wait has a timer too: a window in the background draws no frames.

import { shadowRootsIn } from "./tree.js";

const MUTATIONS = { subtree: true, childList: true, attributes: true, characterData: true };
const EVENTS = ["transitionend", "animationend", "readystatechange", "load", "input", "toggle", "scroll"];
const FRAME_MS = 50;
const LATE_FRAME_MS = 1000;

/** @type {Promise<void> | null} */
let sinceLastAsked = null;
let ownRequests = 0;
let drawsFrames = true;

/**
 * True as soon as the page changes, false if it has not after `maxMs`.
 * @param {number} maxMs
 * @param {string[]} events that count as changes
 */
export async function nextChange(maxMs, events = EVENTS) {
  const watching = new AbortController();
  const changed = await within(maxMs, watch(watching, events));
  watching.abort();
  return changed;
}

/**
 * Like `nextChange`, for a caller that looks at the page between calls: what changed meanwhile counts.
 * @param {number} maxMs
 */
export async function changeSinceLastAsked(maxMs) {
  if (sinceLastAsked && !(await within(maxMs, sinceLastAsked))) return false;
  sinceLastAsked = watch(new AbortController());
  return true;
}

/** How many times the page has asked for a frame to draw in: the browser numbers all requests in order. */
export function framesAskedFor() {
  const request = requestAnimationFrame(() => {});
  cancelAnimationFrame(request);
  return request - ++ownRequests;
}

/** Observers are told of a frame only after it, so it takes two frames for a page to notice a scroll. */
export async function nextFrame(count = 1) {
  while (count--) await within(FRAME_MS, new Promise(requestAnimationFrame));
}

/** Two frames that were really drawn, though a busy computer makes them late. */
export async function drawnFrames() {
  for (let count = 0; count < 2; count++) {
    drawsFrames = await within(drawsFrames ? LATE_FRAME_MS : FRAME_MS, new Promise(requestAnimationFrame));
  }
}

/** False as soon as the page changes; true if it has not for two frames. */
export async function isStill() {
  const watching = new AbortController();
  const changed = await Promise.race([watch(watching).then(() => true), drawnFrames().then(nextTask)]);
  watching.abort();
  return changed !== true;
}

/**
 * Let the work that the page has already queued run first.
 * @returns {Promise<unknown>}
 */
export function nextTask() {
  return new Promise((resolve) => setTimeout(resolve));
}

/**
 * Whether the promise settles in time.
 * @param {number} maxMs
 * @param {Promise<unknown>} promise
 * @returns {Promise<boolean>}
 */
export function within(maxMs, promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, maxMs, false);
    promise.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/**
 * Watches for one change only, so that a busy page pays next to nothing.
 * @param {AbortController} watching
 * @param {string[]} events
 * @returns {Promise<void>}
 */
function watch(watching, events = EVENTS) {
  const { signal } = watching;
  const stop = () => watching.abort();
  const observer = new MutationObserver(stop);
  for (const root of [document, ...shadowRootsIn(document)]) observer.observe(root, MUTATIONS);
  for (const type of events) document.addEventListener(type, stop, { capture: true, signal });
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(observer.disconnect())));
}
