// What the recorder needs to know about the element that a person acts on.

import { select } from "../core/css.js";
import { FILLABLE } from "../core/fields.js";
import { fieldOf } from "../locate/field_kinds.js";
import { labelFor } from "./form_fields.js";
import { escaped, followerFor } from "./followers.js";
import { targetFor } from "../suggest/generate_target.js";
import { INTERACTIVE } from "../suggest/inspect.js";
import { appearanceOf, popupOf } from "./moves.js";
import { captionsOf } from "../locate/nearby_labels.js";
import { refOf } from "../core/refs.js";
import { bareLabel, nameOf, roleOf } from "../locate/roles.js";
import { isMeaningful } from "../suggest/selectors.js";
import { findAll } from "../locate/targets.js";
import { abridge, normalise, visibleText } from "../core/text.js";
import { isVisible } from "../core/visibility.js";
import { closest, contains, lineage } from "../core/tree.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {{verb: string, target?: Target, [detail: string]: unknown}} Gesture as in entries.py */

export const SIGN_IN_FIELDS =
  "input:is([type=password], [autocomplete*=-password i], [autocomplete=one-time-code i])";

const REQUIRED = "[required], [aria-required=true]";
const SEARCH = "[type=search], [role=searchbox], search *, [role=search] *, form[method=get i] *";
const MAY_COUNT = "button, nav a, [role=menuitem], [role=tab]";
const MAX_NAME = 40;

/** Elements as they were before the page reacted to the press or to the first letter. @type {WeakMap<Element, object>} */
let described = new WeakMap();

/** @type {WeakMap<Element, object>} */
let describedFields = new WeakMap();

export function forgetSubjects() {
  described = new WeakMap();
  describedFields = new WeakMap();
}

/** @param {Element} element */
export function subject(element) {
  if (!described.has(element)) described.set(element, describeSubject(element));
  return described.get(element);
}

/**
 * The subject of a `fill` or a `select`, which can go from a label to the control that is drawn for it.
 * @param {Element} field
 */
export function fieldSubject(field) {
  if (!describedFields.has(field)) {
    const label = labelFor(
      field,
      fieldOf,
      (found) => found === field || contains(found, field) || contains(field, found),
    );
    describedFields.set(field, { ...subject(field), ...byLabel(label) });
  }
  return describedFields.get(field) ?? {};
}

/** @param {ReturnType<typeof labelFor>} found */
export function byLabel(found) {
  if (!found) return {};
  const { label, caption, field } = found;
  return { target: { label }, name: label, required: isRequired(field, caption) };
}

/**
 * A radio button also says which group it is in, so that an input can choose another button of the group.
 * @param {Element} box
 */
export function boxSubject(box) {
  if (!box.matches("[type=radio], [role=radio]")) return subject(box);
  const group = closest(box, "[role=radiogroup], fieldset");
  const name = box.getAttribute("name") ?? "";
  const buttons = isMeaningful(name)
    ? { css: `input[name=${JSON.stringify(name)}]` }
    : { role: "radio", ...(group && { in: targetFor(group) }) };
  const label = bareLabel(captionsOf(box).find(Boolean) ?? "");
  const groupName = bareLabel(group ? nameOf(group) : "") || name;
  return { ...subject(box), radio: label ? { buttons, label, group: abridge(groupName, MAX_NAME) } : null };
}

/**
 * The thing that a person means to click, and not the icon or word under the pointer.
 * @param {Element} element
 */
export function clickable(element) {
  const control = closest(element, `${INTERACTIVE}, label`);
  if (control) return control;
  const pointing = lineage(element).filter((each) => getComputedStyle(each).cursor === "pointer");
  return pointing.at(-1) ?? (element.matches("html, body") ? null : element);
}

/** @param {Element} element */
function describeSubject(element) {
  const isField = element.matches(`${FILLABLE}, select`);
  const [caption = ""] = captionsOf(element).filter(Boolean);
  const words = bareLabel(nameOf(element) || caption) || element.getAttribute("name");
  const form = closest(element, "form");
  const appearance = appearanceOf(element);
  return {
    target: isField ? targetFor(element) : targetByWords(element),
    ref: refOf(element),
    name: abridge(words || (isField ? "" : visibleText(element)), MAX_NAME),
    bySignIn:
      element.matches("[autocomplete~=username i]") || Boolean(form && select(SIGN_IN_FIELDS, form).length),
    isSearch: isField && (element.matches(SEARCH) || /^(search|filter|find)\b/i.test(words ?? "")),
    isOneLine: element.matches("input:not([type]), input[type=text], input[type=email]"),
    required: isRequired(element, caption),
    follower: isField ? null : followerFor(element),
    shownBy: appearance?.move.at ?? null,
    wasHidden: Boolean(appearance?.wasHidden),
    inPopup: popupOf(element) !== null,
  };
}

/**
 * A box that has no name is best known by the words in it, though they are in an element of their own.
 * @param {Element} element
 * @returns {Target}
 */
function targetByWords(element) {
  const [own, text] = [targetFor(element), normalise(visibleText(element))];
  const counted = withAnyCount(element);
  if (counted) return counted;
  const isSpoken = typeof own !== "string" && !own.css && !own.nth;
  const found = !isSpoken && text && text.length <= MAX_NAME ? findAll({ text }).filter(isVisible) : [];
  return found.length === 1 && contains(element, found[0]) ? { text } : own;
}

/**
 * The number in "Download 12 rows" or "Inbox (3)" will be another next time.
 * @param {Element} element
 * @returns {Target | null}
 */
function withAnyCount(element) {
  const [role, text] = [roleOf(element), normalise(visibleText(element))];
  if (!role || !element.matches(MAY_COUNT) || !/\d \p{L}|\(\d+\)$/u.test(text) || !/^\p{L}{3}/u.test(text))
    return null;
  const target = { role, matches: `^${escaped(text).replace(/\d+/g, "\\d+")}$` };
  return findAll(target).filter(isVisible).length === 1 ? target : null;
}

/**
 * @param {Element} field
 * @param {string} caption
 */
function isRequired(field, caption) {
  return field.matches(REQUIRED) || /\*\W*$/.test(caption);
}
