// What kind of field an element is, or stands for.

import { select } from "./css.js";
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
