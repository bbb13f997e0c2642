// Finding the frame that a target names.

import { controlFor } from "./fields.js";
import { elementOf, refOf } from "./refs.js";
import { findAll } from "./targets.js";
import { isVisible } from "./visibility.js";

/** @param {import("./targets.js").Target} target */
export function findFrame(target) {
  const frames = [
    ...new Set(findAll(target).flatMap((match) => controlFor(match, "iframe, frame, object") ?? [])),
  ];
  const visible = frames.filter(isVisible);
  if (visible.length > 1) return { problem: "ambiguous" };
  const frame = visible[0] ?? frames[0];
  return frame ? { ref: refOf(frame) } : { problem: "missing" };
}

/** @param {string} ref */
export function windowOf(ref) {
  return /** @type {HTMLIFrameElement | null} */ (elementOf(ref))?.contentWindow ?? null;
}
