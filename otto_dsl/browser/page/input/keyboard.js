// Getting ready for a key.

import { actionable, theOne } from "./actionable.js";
import { describe } from "../locate/describe.js";
import { errorsShown } from "./error_messages.js";
import { FILLABLE, controlFor, refusePassword } from "../core/fields.js";
import { expectSubmission, guard } from "./guard.js";
import { takeBackFocus } from "./field_commit.js";
import { isFree } from "./hit_target.js";
import { begin } from "../activity/reaction.js";
import { closest, contains, focused } from "../core/tree.js";

/** @typedef {import("../locate/targets.js").Target} Target */

const FOCUSABLE = `${FILLABLE}, a[href], button, input, select, summary, [tabindex]`;

/**
 * @param {Target | null} target null for whatever has the keyboard
 * @param {boolean} isCharacter
 * @param {boolean} isEnter
 */
export async function aimKeys(target, isCharacter, isEnter) {
  if (target === null) {
    begin(isCharacter);
    takeBackFocus();
    if (isCharacter) refusePassword(focused());
    guard([], () => true);
    if (isEnter) expectSubmission(focused());
    return { errors: errorsShown() };
  }
  const find = () =>
    theOne(target, (match) => controlFor(match, FILLABLE) ?? closest(match, FOCUSABLE) ?? match);
  const ready = await actionable(find, isFree, { aimed: false });
  if ("problem" in ready) return ready;
  const element = /** @type {HTMLElement} */ (ready.element);
  if (isCharacter) refusePassword(element);
  begin(isCharacter);
  element.focus({ preventScroll: true });
  if (!contains(element, focused())) return { problem: "unfocused", what: describe(element) };
  guard(["keydown", "keypress", "keyup"], () => contains(element, focused()));
  if (isEnter) expectSubmission(element);
  return { point: ready.point, errors: errorsShown() };
}
