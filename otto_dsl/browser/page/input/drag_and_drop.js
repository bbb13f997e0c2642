// Where a drag begins and ends, and what became of it.

import { begin } from "../activity/reaction.js";
import { select } from "../core/css.js";
import { Failure } from "../core/failure.js";
import { isStill, nextFrame } from "../core/mutations.js";
import { sourceText } from "../core/text.js";
import { contains, lineage, parentOf } from "../core/tree.js";
import { isVisible } from "../core/visibility.js";
import { actionable, theOne } from "./actionable.js";
import { errorsShown } from "./error_messages.js";
import { guard } from "./guard.js";
import { bringIntoView, elementAt, reaches } from "./hit_target.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("./hit_target.js").Point} Point */

// A list puts an item in another's place only once the mouse is past that one's middle.
const PAST_MIDDLE = 0.2;
const MAX_PAST_PIXELS = 16;
// Pages scroll by themselves while something is held this near to an edge.
const EDGE_PIXELS = 30;
const REST_MS = 2000;

/** @type {Spot} */
let destination;
/** @type {Spot | undefined} */
let source;
let dialogsBefore = 0;

/** An element, and how it was before the drag. */
class Spot {
  /**
   * @param {Element} element
   * @param {Target} target
   */
  constructor(element, target) {
    this.element = element;
    this.target = target;
    this.around = lineage(parentOf(element));
    this.scrolled = this.#scrolling();
    this.box = element.getBoundingClientRect();
    this.content = contentOf(element);
  }

  /** The element, or the copy that the page has drawn in its place. */
  get now() {
    const found = this.element.isConnected ? this.element : theOne(this.target);
    return found instanceof Element && isVisible(found) ? found : null;
  }

  /** Where the element was, in the window as it is scrolled now. */
  get oldBox() {
    const { x, y } = this.#scrolling();
    const { box, scrolled } = this;
    return new DOMRect(box.x + scrolled.x - x, box.y + scrolled.y - y, box.width, box.height);
  }

  #scrolling() {
    const fixedAt = [this.element, ...this.around].findIndex(
      (each) => getComputedStyle(each).position === "fixed",
    );
    const moving = fixedAt < 0 ? this.around : this.around.slice(0, fixedAt);
    return moving.reduce(({ x, y }, each) => ({ x: x + each.scrollLeft, y: y + each.scrollTop }), {
      x: 0,
      y: 0,
    });
  }
}

/** @param {Target} target */
export async function chooseDestination(target) {
  const ready = await actionable(() => theOne(target), reaches, { aimed: false });
  if ("problem" in ready) return ready;
  destination = new Spot(ready.element, target);
  return {};
}

/** @param {Target} target */
export async function aimDrag(target) {
  const ready = await actionable(() => theOne(target), reaches, { aimed: true });
  if ("problem" in ready) return ready;
  if (ready.element === destination.element) {
    throw new Failure("drag_failed", "What is dragged and where it is dropped are the same element.");
  }
  source = new Spot(ready.element, target);
  dialogsBefore = countDialogs();
  begin();
  /** @param {MouseEvent} event */
  const isOnTarget = (event) => reaches(ready.element, elementAt({ x: event.clientX, y: event.clientY }));
  guard(["pointerdown", "mousedown", "dragstart"], isOnTarget);
  return { point: ready.point, errors: errorsShown() };
}

/** The way to the destination: -1, 0 or 1 on each axis. */
export function heading() {
  const [from, to] = [centreOf(/** @type {Spot} */ (source).oldBox), centreOf(destination.oldBox)];
  const sign = (/** @type {number} */ distance) => (Math.abs(distance) < 2 ? 0 : Math.sign(distance));
  return { x: sign(to.x - from.x), y: sign(to.y - from.y) };
}

/** It goes by where the destination was, since a list moves its items out of the way. */
export function dropPoint() {
  const pointIn = (/** @type {DOMRect} */ box) => {
    const [{ x, y }, way] = [centreOf(box), heading()];
    const past = (/** @type {number} */ size) => Math.min(size * PAST_MIDDLE, MAX_PAST_PIXELS);
    return { x: x + way.x * past(box.width), y: y + way.y * past(box.height) };
  };
  const { element } = destination;
  const { x, y } = centreOf(element.getBoundingClientRect());
  const isNearEdge = Math.min(x, y, innerWidth - x, innerHeight - y) < EDGE_PIXELS;
  const isClipped = !document
    .elementsFromPoint(x, y)
    .some((each) => each === element || each === parentOf(element));
  if (isNearEdge || isClipped) bringIntoView(element);
  return pointIn(destination.oldBox);
}

/**
 * What became of the item, once it has come to rest.
 * @returns {Promise<"arrived" | "elsewhere" | "unmoved">}
 */
export async function outcome() {
  // The drop has opened another page.
  if (!source) return "arrived";
  const ends = performance.now() + REST_MS;
  const glides = (/** @type {Element} */ each) =>
    each.getAnimations().some((one) => one.playState === "running");
  while ((!(await isStill()) || lineage(source.now).some(glides)) && performance.now() < ends)
    await nextFrame();
  const [moved, onto] = [source.now, destination.now];
  if (!moved || (onto && contains(onto, moved) && !source.around.includes(onto))) return "arrived";
  const box = moved.getBoundingClientRect();
  const [now, before] = [centreOf(box), centreOf(source.oldBox)];
  const isInOtherList = source.around.some((each) => each.isConnected && !contains(each, moved));
  if (!isInOtherList && Math.hypot(now.x - before.x, now.y - before.y) < 2) {
    // The page may take a copy, or ask a question first.
    const hasChanged = !onto || contentOf(onto) !== destination.content || countDialogs() > dialogsBefore;
    return hasChanged ? "arrived" : "unmoved";
  }
  const item = lineage(moved).findLast((each) => !contains(each, onto)) ?? moved;
  const ontoItem = lineage(onto).findLast((each) => !contains(each, moved));
  const isBeside = [item.previousElementSibling, item.nextElementSibling].some(
    (each) => each && each === ontoItem,
  );
  const wasOntoPlace = overlap(isBeside ? item.getBoundingClientRect() : box, destination.oldBox);
  return wasOntoPlace || (isInOtherList && isBeside) ? "arrived" : "elsewhere";
}

/**
 * Whether the boxes share at least half of the smaller one.
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return across >= Math.min(a.width, b.width) / 2 && down >= Math.min(a.height, b.height) / 2;
}

/** @param {DOMRect} box */
function centreOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The words of a drop zone are often a label in it, so what is around them counts too.
 * @param {Element} element
 */
function contentOf(element) {
  const zone =
    element.firstElementChild || parentOf(element) === document.body
      ? element
      : (parentOf(element) ?? element);
  return `${zone.getElementsByTagName("*").length} ${sourceText(zone)}`;
}

function countDialogs() {
  return select("dialog, [role=dialog], [role=alertdialog]", document).filter(isVisible).length;
}
