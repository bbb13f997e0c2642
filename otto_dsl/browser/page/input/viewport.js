// Scrolling, and where things are.

import { theOne } from "./actionable.js";
import { nextFrame, nextTask } from "../core/mutations.js";
import { select } from "../core/css.js";
import { bringIntoView } from "./hit_target.js";
import { begin } from "../activity/reaction.js";
import { elementOf } from "../core/refs.js";
import { findAll } from "../locate/targets.js";
import { boxesOf, isDisplayed } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */

/** @param {Target} target */
export async function scrollToTarget(target) {
  begin();
  const element = theOne(target);
  if (element instanceof Element) bringIntoView(element);
  // An empty marker at the end of a list is worth scrolling to, and `theOne` has done so.
  else if (element.problem !== "hidden" || !findAll(target).some(isDisplayed)) return element;
  return letPageNotice();
}

/** @param {"top" | "bottom"} end */
export function scrollToEnd(end) {
  begin();
  const scroller = mainScroller();
  scroller?.scrollTo({ top: end === "top" ? 0 : scroller.scrollHeight, behavior: "instant" });
  return letPageNotice();
}

/**
 * The target's box in the window, once scrolled to.
 * @param {Target} target
 */
export async function boxOf(target) {
  const element = theOne(target);
  if (!(element instanceof Element)) return element;
  bringIntoView(element);
  await letPageNotice();
  const boxes = boxesOf(element);
  if (!boxes.length) return { problem: "hidden" };
  const [x, y] = [Math.min(...boxes.map(({ left }) => left)), Math.min(...boxes.map(({ top }) => top))];
  const [right, bottom] = [
    Math.max(...boxes.map((box) => box.right)),
    Math.max(...boxes.map((box) => box.bottom)),
  ];
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * Where a frame's content starts in the window; with no frame, where the window starts in the document.
 * @param {string | null} ref
 */
export function originOf(ref) {
  const frame = ref && elementOf(ref);
  if (!frame) return { x: scrollX, y: scrollY };
  const { left, top } = frame.getBoundingClientRect();
  return { x: left + frame.clientLeft, y: top + frame.clientTop };
}

/** The document, or on a page that fills the window and scrolls a part of itself, the largest such part. */
function mainScroller() {
  const page = document.scrollingElement;
  if (page && page.scrollHeight > page.clientHeight + 1) return page;
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
  return select("*", document)
    .filter(
      (each) =>
        each.scrollHeight > each.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(each).overflowY),
    )
    .sort((a, b) => area(b) - area(a))[0];
}

/** Scroll events and intersection observers run with the next frame. */
async function letPageNotice() {
  await nextFrame();
  await nextTask();
  return {};
}
