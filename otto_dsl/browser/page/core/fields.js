// What kind of field an element is, or stands for.

import { select } from "./css.js";
import { Failure } from "./failure.js";
import { closest } from "./tree.js";
import { isVisible } from "./visibility.js";

export const RICH_EDITOR = '[contenteditable]:not([contenteditable="false"])';

export const FILLABLE = `textarea, ${RICH_EDITOR}, input:not(${[
  "hidden",
  "checkbox",
  "radio",
  "file",
  "button",
  "submit",
  "reset",
  "image",
].map((type) => `[type=${type}]`)})`;

/**
 * The control that an element stands for: itself, the only one inside it, or the one that it is part of
 * or is the label of.
 * @param {Element} element
 * @param {string} css the kinds of control that will do
 */
export function controlFor(element, css) {
  if (element.matches(css)) return element;
  const inside = select(css, element);
  const shown = inside.length > 1 ? inside.filter(isVisible) : inside;
  if (shown.length === 1) return shown[0];
  const label = /** @type {HTMLLabelElement | null} */ (closest(element, "label"));
  return label?.control?.matches(css) ? label.control : closest(element, css);
}

/**
 * A password stays one while its "show" button has made it plain text.
 * @param {Element | null} element
 */
export function isPassword(element) {
  return element?.matches('input[type=password], input[autocomplete*="-password" i]') ?? false;
}

/** @param {Element | null} field */
export function refusePassword(field) {
  if (isPassword(field))
    throw new Failure("password_refused", "This is a password field, and otto never types passwords.");
}

/**
 * What the browser sends when a person picks a value.
 * @param {Element} field
 */
export function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
