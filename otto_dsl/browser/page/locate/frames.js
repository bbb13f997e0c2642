// Finding the frame that a target names.

import { describe } from "./describe.js";
import { controlFor } from "../core/fields.js";
import { elementOf, refOf } from "../core/refs.js";
import { findAll } from "./targets.js";
import { isVisible } from "../core/visibility.js";

/** @param {import("./targets.js").Target} target */
export function findFrame(target) {
  const found = findAll(target);
  const frames = [...new Set(found.flatMap((match) => controlFor(match, "iframe, frame, object") ?? []))];
  if (found.length && !frames.length) return { problem: "unsuitable", what: describe(found[0]) };
  const visible = frames.filter(isVisible);
  if (visible.length > 1) return { problem: "ambiguous" };
  const frame = visible[0] ?? frames[0];
  return frame ? { ref: refOf(frame) } : { problem: "missing" };
}

/** @param {string} ref */
export function windowOf(ref) {
  return /** @type {HTMLIFrameElement | null} */ (elementOf(ref))?.contentWindow ?? null;
}
