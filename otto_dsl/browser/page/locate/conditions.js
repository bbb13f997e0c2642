// Questions about the page as it is now.

import { snapshot } from "./describe.js";
import { findAll } from "./targets.js";
import { isDisplayed, isEnabled, isVisible } from "../core/visibility.js";

/** @typedef {import("./targets.js").Target} Target */

/**
 * Null if the target is in that state, or else what is in the way.
 * @param {Target} target
 * @param {"visible" | "hidden" | "attached" | "enabled" | "displayed"} state
 */
export function obstacle(target, state) {
  const found = findAll(target);
  if (state === "hidden") {
    // What has yet to be parsed may be about to show.
    return found.some(isVisible) || document.readyState === "loading" ? { problem: "visible" } : null;
  }
  if (!found.length) return { problem: "missing" };
  if (state === "attached") return null;
  // A form may wait for its widget, and a whole page for its script.
  const isDrawing = () =>
    found.some(isDisplayed) ||
    (document.readyState !== "loading" && !document.documentElement.innerText.trim());
  if (state === "displayed") return isDrawing() ? null : { problem: "hidden" };
  if (!found.some(isVisible)) return { problem: "hidden" };
  const usable = state === "visible" || found.some((element) => isVisible(element) && isEnabled(element));
  return usable ? null : { problem: "disabled" };
}

/**
 * Every match, or just the first, preferring one that is visible.
 * @param {Target} target
 * @param {boolean} all
 */
export function query(target, all) {
  const found = findAll(target);
  return (all || !found.length ? found : [found.find(isVisible) ?? found[0]]).map(snapshot);
}
