// The browser will not send a form that is filled in wrongly. It says so only in a bubble on the screen.

import { captionsOf } from "../locate/nearby_labels.js";
import { describe } from "../locate/describe.js";
import { bareLabel } from "../locate/roles.js";
import { closest, focused } from "../core/tree.js";

/**
 * Watch the form of a button or field until the signal ends.
 * @param {Element | null} element
 * @param {AbortSignal} signal
 * @returns {() => {field: string, reason: string} | null} why the form was not sent, if it was refused
 */
export function watchForRefusal(element, signal) {
  const form = /** @type {HTMLInputElement | null} */ (closest(element, "button, input"))?.form;
  /** @type {Set<unknown>} */
  const invalid = new Set();
  let submitted = false;
  form?.addEventListener("invalid", ({ target }) => invalid.add(target), { capture: true, signal });
  form?.addEventListener("submit", () => (submitted = true), { capture: true, signal });
  return () => {
    // A script that merely checks the fields does not move the cursor to one of them.
    const field = /** @type {HTMLInputElement} */ (focused());
    if (submitted || !invalid.has(field) || field.validity.valid) return null;
    const caption = bareLabel(captionsOf(field).find(Boolean) ?? "");
    return { field: caption ? `"${caption}"` : describe(field), reason: field.validationMessage };
  };
}
