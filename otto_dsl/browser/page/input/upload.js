// Finding the input that takes files.

import { describe } from "../locate/describe.js";
import { Failure } from "../core/failure.js";
import { controlFor } from "../core/fields.js";
import { guard } from "./guard.js";
import { begin } from "../activity/reaction.js";
import { refOf } from "../core/refs.js";
import { findAll } from "../locate/targets.js";
import { isEnabled, isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */

/**
 * Pages hide their file inputs behind buttons, so a hidden one will do.
 * @param {Target} target
 * @param {number} count how many files there are
 */
export function aimUpload(target, count) {
  const found = findAll(target);
  const inputs = [...new Set(found.flatMap((match) => controlFor(match, "input[type=file]") ?? []))];
  if (!inputs.length) return found.length ? { button: true } : { problem: "missing" };
  const [input, another] = inputs.length > 1 && inputs.some(isVisible) ? inputs.filter(isVisible) : inputs;
  if (another) return { problem: "ambiguous" };
  if (!isEnabled(input)) return { problem: "disabled", what: describe(input) };
  if (count > 1 && !input.hasAttribute("multiple")) {
    throw new Failure("upload_failed", `${describe(input)} takes one file, and not ${count}.`);
  }
  begin();
  guard([], () => true);
  return { ref: refOf(input) };
}
