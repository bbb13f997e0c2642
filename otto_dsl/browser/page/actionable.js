// The checks before any action: one match, visible, enabled, still and not covered.

import { hasBeenCalm, nextFrame } from "./changes.js";
import { describe } from "./describing.js";
import { bringIntoView, expose, surfacesOf } from "./reach.js";
import { findAll } from "./targets.js";
import { innermost, lineage } from "./tree.js";
import { boxesOf, isDisplayed, isEnabled, isVisible } from "./visibility.js";

/** @typedef {import("./targets.js").Target} Target */

/**
 * Why an action cannot happen yet.
 * @typedef {{problem: string, what?: string, by?: string}} Obstacle
 */

/**
 * From an element that matched to the one to act on, such as from a label to its field. Null if there is none.
 * @typedef {(match: Element) => Element | null} Retarget
 */

/**
 * The one visible element that the target means.
 * @param {Target} target
 * @param {Retarget} retarget
 * @returns {Element | Obstacle}
 */
export function theOne(target, retarget = (match) => match) {
  const found = findAll(target);
  if (!found.length) return { problem: "missing" };
  const visible = visibleMatches(target, found);
  if (!visible.length) {
    // Some elements get a size only once they are scrolled to.
    const sizeless = found.find(isDisplayed);
    if (sizeless) bringIntoView(sizeless);
    return { problem: "hidden" };
  }
  const subjects = [...new Set(visible.flatMap((match) => retarget(match) ?? []))];
  if (subjects.length > 1) return { problem: "ambiguous" };
  return subjects[0] ?? { problem: "unsuitable", what: describe(visible[0]) };
}

/**
 * @param {Target} target
 * @param {Element[]} found
 */
export function visibleMatches(target, found) {
  const visible = found.filter((element) => surfacesOf(element).some(isVisible));
  // The same words found on an element and on its wrappers are one thing to a person.
  const byWords =
    typeof target !== "string" && (target.text ?? target.contains ?? target.matches) !== undefined;
  return byWords ? innermost(visible) : visible;
}

/**
 * Run every check, and give the element with a point that reaches it.
 * @param {() => Element | Obstacle} find
 * @param {(element: Element, hit: Element | null) => boolean} counts whether a hit leaves the element uncovered
 * @param {{aimed: boolean, evenIfDisabled?: boolean}} action `aimed` if the input goes to a point
 * @returns {Promise<{element: Element, point: import("./reach.js").Point} | Obstacle>}
 */
export async function actionable(find, counts, { aimed, evenIfDisabled }) {
  /** @param {Element | Obstacle} element */
  function look(element) {
    if (!(element instanceof Element)) return element;
    if (!evenIfDisabled && !isEnabled(element)) return { problem: "disabled", what: describe(element) };
    const { point, cover, scrolled } = expose(element, counts);
    if (point) return { element, point, scrolled, centre: centreOf(element) };
    return {
      problem: cover ? "covered" : "outside",
      what: describe(element),
      by: cover ? describe(cover) : "",
    };
  }

  const before = look(find());
  if ("problem" in before) return before;
  const animated = isAnimated(before.element);
  // A script can move an element with no sign but the movement, which takes a frame to see. Keys go to
  // the element wherever it is.
  if (!animated && (!aimed || (!before.scrolled && hasBeenCalm()))) return before;
  // An animation that has only just begun stands still for its first frame.
  if (animated) await nextFrame();
  await nextFrame();
  const after = look(find());
  if ("problem" in after) return after;
  const distance = Math.hypot(after.centre.x - before.centre.x, after.centre.y - before.centre.y);
  return distance < 0.1 ? after : { problem: "moving", what: describe(after.element) };
}

/**
 * A button that pulses keeps its centre, and is safe to click.
 * @param {Element} element
 */
function centreOf(element) {
  const [box] = surfacesOf(element).flatMap(boxesOf);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** @param {Element} element */
function isAnimated(element) {
  return lineage(element).some((each) =>
    each.getAnimations().some(({ playState }) => playState === "running"),
  );
}
