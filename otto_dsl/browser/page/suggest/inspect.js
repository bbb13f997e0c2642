// What can be done on the page, and the target for each thing.

import { select } from "../core/css.js";
import { isChecked } from "../locate/describe.js";
import { RICH_EDITOR } from "../core/fields.js";
import { targetFor } from "./generate_target.js";
import { surfacesOf } from "../locate/stand_ins.js";
import { refOf } from "../core/refs.js";
import { nameOf, roleOf } from "../locate/roles.js";
import { abridge, visibleText } from "../core/text.js";
import { isEnabled, isVisible } from "../core/visibility.js";

const ROLES =
  "button link checkbox radio switch tab menuitem option combobox textbox searchbox slider treeitem";

export const INTERACTIVE = `:is(a[href], button, summary, select, textarea, input:not([type=hidden]), [onclick], ${RICH_EDITOR}, ${ROLES.split(
  " ",
).map((role) => `[role=${role}]`)})`;

/**
 * The visible links, buttons and fields, in page order.
 * @param {number} limit
 */
export function interactiveElements(limit = 200) {
  const visible = select(INTERACTIVE, document).filter((element) => surfacesOf(element).some(isVisible));
  const elements = visible.slice(0, limit).map((element) => ({
    target: targetFor(element),
    tag: element.localName,
    role: roleOf(element),
    name: abridge(nameOf(element), 100),
    enabled: isEnabled(element),
    ...stateOf(element),
  }));
  return { elements, total: visible.length };
}

/** The frames that a person could use. */
export function visibleFrames() {
  const frames = select("iframe, frame", document).filter(isVisible);
  return frames.map((frame) => ({ ref: refOf(frame), target: targetFor(frame) }));
}

/** @param {Element} element */
function stateOf(element) {
  const checked = isChecked(element);
  if (checked !== null) return { checked };
  if (element instanceof HTMLAnchorElement) return { href: element.href };
  return element.matches(`input, textarea, select, ${RICH_EDITOR}`)
    ? { value: abridge(visibleText(element), 100) }
    : {};
}
