// Drop-down lists and file inputs, whose windows are the browser's own and out of the mouse's reach.

import { actionable, theOne } from "./actionable.js";
import { select } from "../core/css.js";
import { describe } from "../locate/describe.js";
import { Failure } from "../core/failure.js";
import { announceChange, controlFor } from "../core/fields.js";
import { guard, reportStopped } from "./guard.js";
import { isFree, surfacesOf } from "./hit_target.js";
import { begin } from "../activity/reaction.js";
import { elementOf, refOf } from "../core/refs.js";
import { nameOf } from "../locate/roles.js";
import { findAll } from "../locate/targets.js";
import { normalise } from "../core/text.js";
import { closest } from "../core/tree.js";
import { isEnabled, isVisible } from "../core/visibility.js";
import { asTyped } from "../locate/by_text.js";

/** @typedef {import("../locate/targets.js").Target} Target */

const OPTIONS_LISTED = 20;
const OPEN_LIST = "[role=listbox], [aria-expanded=true]";
const OPENS_LIST = "[role=combobox], [role=listbox], [aria-haspopup], [aria-expanded], [aria-autocomplete]";

/**
 * @param {Target} target
 * @param {string[]} wanted the options' texts, or their values
 */
export async function aimSelect(target, wanted) {
  const find = () => theOne(target, (match) => controlFor(match, "select") ?? match);
  const ready = await actionable(find, isFree, { aimed: false });
  if ("problem" in ready) return ready;
  const list = ready.element;
  if (!(list instanceof HTMLSelectElement)) return wayToChoose(list);
  if (wanted.length !== 1 && !list.multiple) {
    throw new Failure("select_failed", `${describe(list)} takes one option, and not ${wanted.length}.`);
  }
  const absent = wanted.find((text) => !optionFor(list, text));
  if (absent !== undefined)
    return lackOf(
      absent,
      [...list.options].filter(isEnabled).map(({ label }) => label),
    );
  // A list that is drawn in its place may not notice a change made behind its back.
  const [, drawn] = surfacesOf(list);
  if (drawn && !list.multiple && controlFor(drawn, "[role=combobox], [aria-haspopup]")) {
    const option = /** @type {HTMLOptionElement} */ (optionFor(list, wanted[0]));
    const options = option.selected ? [] : [normalise(option.label)];
    return { by: "clicks", open: false, searchable: false, instead: { ref: refOf(drawn) }, options };
  }
  begin();
  guard([], () => true);
  return { point: ready.point, ref: refOf(list) };
}

/**
 * @param {string} option
 * @param {string[]} labels by default, those of the drawn list that is open
 */
export function lackOf(option, labels = findAll("[role=option]").filter(isVisible).map(nameOf)) {
  const offered = labels.map((label) => `"${normalise(label)}"`);
  const more = offered.length > OPTIONS_LISTED ? ` and ${offered.length - OPTIONS_LISTED} more` : "";
  return {
    problem: "no option",
    what: option,
    by: offered.slice(0, OPTIONS_LISTED).join(", ") + more || "nothing",
  };
}

/**
 * How a person would choose from a list that the page draws itself. Other elements are never clicked to find out.
 * @param {Element} element
 */
function wayToChoose(element) {
  if (element.matches("input[list]")) return { by: "text" };
  if (element.matches(OPEN_LIST)) return { by: "clicks", open: true, searchable: isSearchable(element) };
  if (closest(element, OPENS_LIST) || select(OPENS_LIST, element).length)
    return { by: "clicks", open: false, searchable: isSearchable(element) };
  if (findAll({ role: "radio" }, element).length) return { by: "radio" };
  return { problem: "unsuitable", what: describe(element) };
}

/** @param {Element} element */
function isSearchable(element) {
  return element.matches('input[aria-autocomplete]:not([readonly], [aria-autocomplete="none"])');
}

/**
 * @param {string} ref
 * @param {string[]} wanted
 */
export function choose(ref, wanted) {
  const list = /** @type {HTMLSelectElement | null} */ (elementOf(ref));
  const chosen = wanted.map((text) => list && optionFor(list, text));
  if (!list || chosen.some((option) => !option)) return reportStopped();
  list.focus({ preventScroll: true });
  if (list.multiple) for (const option of list.options) option.selected = false;
  for (const option of chosen) if (option) option.selected = true;
  announceChange(list);
}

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

/**
 * @param {HTMLSelectElement} list
 * @param {string} text
 */
function optionFor(list, text) {
  const loosely = (/** @type {string} */ words) => asTyped(normalise(words)).toLowerCase();
  const options = [...list.options].filter((option) => !option.matches(":disabled"));
  return (
    options.find(({ label }) => normalise(label) === normalise(text)) ??
    options.find(({ value }) => value === text) ??
    options.find(({ label }) => loosely(label) === loosely(text))
  );
}
