// The checks before any action: one match, visible, enabled, still and not covered.

import { nextFrame } from "../core/mutations.js";
import { select } from "../core/css.js";
import { describe } from "../locate/describe.js";
import { bringIntoView, expose } from "./hit_target.js";
import { standInFor, surfacesOf } from "../locate/stand_ins.js";
import { refOf } from "../core/refs.js";
import { findAll } from "../locate/targets.js";
import { closest, contains, innermost, lineage } from "../core/tree.js";
import { boxesOf, isDisplayed, isEnabled, isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */

/**
 * Why an action cannot happen yet.
 * @typedef {{problem: string, what?: string, by?: string, cover?: string}} Obstacle
 */

/**
 * From an element that matched to the one to act on, such as from a label to its field. Null if there is none.
 * @typedef {(match: Element) => Element | null} Retarget
 */

const CLICKED_OFTEN = "button, a[href], input, summary, [role=button]";
const MAX_REMEMBERED = 200;

/** Where controls were, at least a frame ago. @type {WeakMap<Element, import("./hit_target.js").Point | null>} */
let earlier = new WeakMap();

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
  if (subjects.length < 2) return subjects[0] ?? { problem: "unsuitable", what: describe(visible[0]) };
  // A hidden field and the parts of its stand-in often share a label.
  const standIns = subjects.flatMap((subject) => standInFor(subject) ?? []);
  const isPart = (/** @type {Element} */ subject) =>
    !standInFor(subject) && standIns.some((standIn) => contains(standIn, subject));
  const usable = subjects.filter((subject) => !isSetAside(subject) && !isPart(subject));
  return usable.length === 1 ? usable[0] : { problem: "ambiguous" };
}

/**
 * Out of a person's reach by design: behind a modal dialog, or in a drawer beyond the page's left edge.
 * @param {Element} element
 */
function isSetAside(element) {
  const modal = select("dialog:modal", document).at(-1);
  if (modal ? !contains(modal, element) : closest(element, "[inert]")) return true;
  const scrollsThere = (/** @type {Element} */ each) => each.scrollLeft !== 0 || each.matches(":dir(rtl)");
  return (
    surfacesOf(element)
      .flatMap(boxesOf)
      .every(({ right }) => right <= 0) && !lineage(element).some(scrollsThere)
  );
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
 * @returns {Promise<{element: Element, point: import("./hit_target.js").Point} | Obstacle>}
 */
export async function actionable(find, counts, { aimed, evenIfDisabled }) {
  /** @param {Element | Obstacle} element */
  function look(element) {
    if (!(element instanceof Element)) return element;
    if (!evenIfDisabled && !isEnabled(element)) return { problem: "disabled", what: describe(element) };
    const { point, cover } = expose(element, counts);
    if (point) return { element, point, centre: centreOf(element) };
    const what = describe(element);
    if (!cover) return { problem: "outside", what };
    if (contains(cover, element) && getComputedStyle(element).pointerEvents === "none")
      return { problem: "disabled", what };
    return { problem: "covered", what, by: describe(cover), cover: refOf(cover) };
  }

  const before = look(find());
  if ("problem" in before) return before;
  const animated = isAnimated(before.element);
  // A script can move an element with no sign but the movement, which takes two frames to compare. Keys go
  // to the element wherever it is.
  if (!animated && (!aimed || isSamePlace(earlier.get(before.element), before.centre))) return before;
  // The next targets are likely among these, and then need not wait for a frame of their own.
  const controls = [before.element, ...select(CLICKED_OFTEN, document).slice(0, MAX_REMEMBERED)];
  const centres = new WeakMap(controls.map((control) => [control, centreOf(control)]));
  // An animation that has only just begun stands still for its first frame.
  await nextFrame(animated ? 2 : 1);
  earlier = centres;
  const after = look(find());
  if ("problem" in after) return after;
  if (isSamePlace(before.centre, after.centre)) return after;
  earlier = new WeakMap();
  return { problem: "moving", what: describe(after.element) };
}

/**
 * A button that pulses keeps its centre, and is safe to click.
 * @param {Element} element
 */
function centreOf(element) {
  const [box] = surfacesOf(element).flatMap(boxesOf);
  return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : null;
}

/**
 * @param {import("./hit_target.js").Point | null | undefined} a
 * @param {import("./hit_target.js").Point | null} b
 */
function isSamePlace(a, b) {
  return Boolean(a && b && Math.hypot(a.x - b.x, a.y - b.y) < 0.1);
}

/** @param {Element} element */
function isAnimated(element) {
  return lineage(element).some((each) =>
    each.getAnimations().some(({ playState }) => playState === "running"),
  );
}
