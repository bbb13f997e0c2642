// An element as a command's author sees it.

import { attributeOf } from "../core/addresses.js";
import { isPassword } from "../core/fields.js";
import { refOf } from "../core/refs.js";
import { abridge, visibleText } from "../core/text.js";
import { isVisible } from "../core/visibility.js";

/**
 * A few words for a message: `<div id="cookies"> "We use cookies"`.
 * @param {Element} element
 */
export function describe(element) {
  const attribute = ["id", "class", "name"].find((name) => element.getAttribute(name));
  const detail = attribute ? ` ${attribute}="${abridge(element.getAttribute(attribute) ?? "", 40)}"` : "";
  const text = element.matches("input, textarea") ? "" : abridge(visibleText(element), 40);
  return `<${element.localName}${detail}>${text && ` "${text}"`}`;
}

/**
 * What `deep-query` saves.
 * @param {Element} element
 */
export function snapshot(element) {
  const isSecret = isPassword(element);
  const attributes = [...element.attributes].filter(({ name }) => !(isSecret && name === "value"));
  const hasValue = element.matches("input, textarea, select, option, button") && !isSecret;
  const field = /** @type {HTMLInputElement} */ (element);
  const data = {
    tag: element.localName,
    text: visibleText(element),
    value: hasValue ? field.value : null,
    checked: isChecked(element),
    visible: isVisible(element),
    attributes: Object.fromEntries(
      attributes.map(({ name, value }) => [name, attributeOf(element, name) ?? value]),
    ),
  };
  return { data, ref: refOf(element) };
}

/**
 * Null for what cannot be ticked.
 * @param {Element} element
 */
export function isChecked(element) {
  if (element.matches("input:is([type=checkbox], [type=radio])")) return element.matches(":checked");
  const stated = element.getAttribute("aria-checked");
  return stated === null ? null : stated === "true";
}
