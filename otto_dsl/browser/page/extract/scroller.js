// The box that a list scrolls in: its own container, or else the page.

import { forget } from "../core/memo.js";
import { lineage, parentOf } from "../core/tree.js";

/** @typedef {{top: number, bottom: number, left: number}} Place where a row is, measured from the list's start */

export class Scroller {
  /** @param {Element} row */
  constructor(row) {
    this.box = lineage(parentOf(row)).find(scrolls) ?? null;
    this.element = this.box ?? document.scrollingElement ?? document.documentElement;
  }

  get height() {
    return this.box ? Math.min(this.box.clientHeight, innerHeight) : innerHeight;
  }

  get top() {
    return this.element.scrollTop;
  }

  get bottom() {
    return this.top + this.height;
  }

  get length() {
    return this.element.scrollHeight;
  }

  /**
   * @param {Element[]} rows
   * @returns {Place[]}
   */
  placesOf(rows) {
    const offset = this.top - (this.box?.getBoundingClientRect().top ?? 0);
    return rows.map((row) => {
      const { top, bottom, left } = boundsOf(row);
      return { top: top + offset, bottom: bottom + offset, left };
    });
  }

  /**
   * False if it could not move.
   * @param {number} top
   */
  moveTo(top) {
    this.box?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return scrollNow(this.element, { top });
  }
}

/**
 * False if it could not move.
 * @param {Element} element
 * @param {{top?: number, left?: number}} position
 */
export function scrollNow(element, position) {
  const [top, left] = [element.scrollTop, element.scrollLeft];
  element.scrollTo({ ...position, behavior: "instant" });
  if (Math.hypot(element.scrollTop - top, element.scrollLeft - left) < 0.5) return false;
  // The browser tells the page of a scroll only with the next frame. Told now, most lists redraw at once.
  const isPage = element === (document.scrollingElement ?? document.documentElement);
  (isPage ? document : element).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  forget();
  return true;
}

/**
 * Whether the element stays in view while what is around it scrolls.
 * @param {Element} element
 */
export function isPinned(element) {
  return /sticky|fixed/.test(getComputedStyle(element).position);
}

/** @param {Element} element */
function scrolls(element) {
  const hiddenPart = element.scrollHeight - element.clientHeight;
  if (hiddenPart < 2 || element === document.documentElement) return false;
  // The body's overflow belongs to the window, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === "visible")
    return false;
  const { overflowY } = getComputedStyle(element);
  // Scroll bars drawn by script leave the box `hidden`. A tall wrapper may overflow by a stray pixel.
  if (overflowY === "hidden" || element.clientHeight > innerHeight) {
    return overflowY !== "visible" && overflowY !== "clip" && hiddenPart > element.clientHeight / 2;
  }
  return overflowY === "auto" || overflowY === "scroll";
}

/** @param {Element} row */
export function boundsOf(row) {
  const own = row.getBoundingClientRect();
  if (own.width || own.height || !row.hasChildNodes()) return own;
  const contents = new Range();
  contents.selectNodeContents(row);
  return contents.getBoundingClientRect();
}
