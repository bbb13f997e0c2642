// Finding an element by the text that the person typed earlier, as with the row that a search has found.

import { select } from "../core/css.js";
import { FILLABLE } from "../core/fields.js";
import { targetFor } from "../suggest/generate_target.js";
import { roleOf } from "../locate/roles.js";
import { cssChoices } from "../suggest/selectors.js";
import { asMapping, findAll } from "../locate/targets.js";
import { normalise, visibleText } from "../core/text.js";
import { closest, lineage } from "../core/tree.js";
import { isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Query} Query */
/** @typedef {{typed: string, target: Query}} Follower the target has PLACE where the typed text goes */

// entries.py has the same mark.
export const PLACE = "\u0000";
const ROWS = "tr, li, article, [role=row], [role=listitem], [role=option]";
const BUTTONS = "button, input, [role=button]";
const SELECTORS_TRIED = 8;
const LEVELS_TRIED = 5;

/** What the person has typed, the latest first. @type {string[]} */
let typedTexts = [];

export function typedSoFar() {
  return typedTexts;
}

/** @param {string[]} texts */
export function setTyped(texts) {
  typedTexts = texts;
}

/**
 * The latest text may be a part of what the element or its row says. An earlier one must be all of it.
 * @param {Element} element
 * @returns {Follower | null}
 */
export function followerFor(element) {
  for (const [age, typed] of typedTexts.entries()) {
    const own = !element.matches(BUTTONS) || closest(element, ROWS) ? ways(element, typed) : [];
    const options = own.filter((way) => !age || way.text).flatMap((way) => withKinds(element, way));
    if (!age && !own.length) options.push(...inRow(element, typed));
    const found = options.map((target) => findAll(filledIn(target, typed)).filter(isVisible));
    const only = options.find((_, at) => found[at].length === 1 && found[at][0] === element);
    if (only) return { typed, target: only };
    // The person took the first of several hits.
    const first = options.find((_, at) => found[at][0] === element);
    if (first) return { typed, target: { ...first, nth: 1 } };
  }
  return null;
}

/**
 * The strictest way in which the element says the text, if it does. So "T1" does not come to find "T10".
 * @param {Element} element
 * @param {string} typed
 * @returns {Query[]}
 */
function ways(element, typed) {
  const [said, text] = [normalise(visibleText(element)), normalise(typed)];
  if (said === text) return [{ text: PLACE }];
  /** @type {(pattern: string) => boolean} */
  const fits = (pattern) =>
    new RegExp(
      pattern.replace(PLACE, () => escaped(text)),
      "i",
    ).test(said);
  const matches = [`^${PLACE}$`, `(^|\\W)${PLACE}(\\W|$)`, PLACE].find(fits);
  return matches && (text.length > 2 || matches !== PLACE) ? [{ matches }] : [];
}

/**
 * @param {Element} element
 * @param {Query} way
 * @returns {Query[]}
 */
function withKinds(element, way) {
  const role = roleOf(element);
  // A selector that fits only this one record would not fit the next.
  const selectors = cssChoices(element, document).filter(({ css }) => !/\d|#/.test(css));
  const kinds = [
    ...(role ? [{ role }] : []),
    ...selectors.slice(0, SELECTORS_TRIED).map(({ css }) => ({ css })),
  ];
  return kinds.map((kind) => ({ ...kind, ...way }));
}

/**
 * "The Edit button in the row that says it."
 * @param {Element} element
 * @param {string} typed
 * @returns {Query[]}
 */
function inRow(element, typed) {
  const row =
    closest(element.parentElement, ROWS) ??
    lineage(element)
      .slice(1, LEVELS_TRIED)
      .find((each) => ways(each, typed).length);
  if (!row || row.matches("html, body, main") || (!row.matches(ROWS) && select(FILLABLE, row).length))
    return [];
  const [way] = ways(row, typed);
  if (!way) return [];
  const isCell = findAll({ text: typed }, row).length > 0;
  const byWords =
    element.matches(BUTTONS) && !element.ariaLabel?.includes(typed) && !element.matches("input");
  const own = asMapping(targetFor(element, row, { byWords }));
  return own.in
    ? []
    : withKinds(row, isCell ? { has: { text: PLACE } } : way).map((each) => ({ ...own, in: each }));
}

/**
 * @param {Query} target
 * @param {string} typed
 * @returns {Query}
 */
function filledIn(target, typed) {
  return JSON.parse(JSON.stringify(target), (key, value) =>
    typeof value === "string"
      ? value.replace(PLACE, () => (key === "matches" ? escaped(typed) : typed))
      : value,
  );
}

/** @param {string} text */
export function escaped(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
