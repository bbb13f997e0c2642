// The one target generator: from an element to what a careful person would write for it.

import { wordsBeside } from "../locate/nearby_labels.js";
import { select } from "../core/css.js";
import { remembered } from "../core/memo.js";
import { bareLabel, labelsOf, nameOf, roleOf } from "../locate/roles.js";
import { ancestorsIn, cssChoices, isMeaningful, pathByPosition, simpleSelectors } from "./selectors.js";
import { PLACEHOLDER_ATTRIBUTES, TEST_ID_ATTRIBUTES, findAll } from "../locate/targets.js";
import { normalise, visibleText } from "../core/text.js";
import { isDisplayed, isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("../locate/targets.js").Query} Query */
/** @typedef {import("../core/tree.js").Root} Root */

const FIELDS =
  "input:not([type=button], [type=submit], [type=reset], [type=image]), textarea, select, [contenteditable]";
const ITEMS = "tr, li, article, fieldset, [role=row], [role=listitem]";
const LONGEST_NAME = 60;
// CSS that costs more leans on styling, generated names or positions.
const READABLE_COST = 6.9;
const ANCESTORS_TRIED = 12;
const WORDS_QUOTED = 6;

const findInDocument = remembered((/** @type {string} */ target) => findAll(JSON.parse(target)));

/**
 * A target that finds this element in the root, and no other visible one.
 * @param {Element} element
 * @param {Root} root
 * @param {{byWords?: boolean, fits?: (target: Target) => boolean}} options without `byWords` the target does
 *   not depend on what the element says, as for a value that changes; `fits` replaces the test above
 * @returns {Target}
 */
export function targetFor(
  element,
  root = document,
  { byWords = true, fits = findsOnly(element, root) } = {},
) {
  for (const target of candidates(element, root, byWords)) if (fits(target)) return target;
  return counted(element, root, { css: pathByPosition(element, root) });
}

/**
 * Targets that match the element, best first. They may match others too.
 * @param {Element} element
 * @param {Root} root
 * @param {boolean} byWords
 * @returns {Generator<Target>}
 */
export function* candidates(element, root, byWords) {
  const spoken = byWords ? spokenTargets(element) : [];
  yield* spoken;
  const testId = firstAttribute(element, TEST_ID_ATTRIBUTES);
  if (isMeaningful(testId)) yield { testId };
  const own = spoken[0] ?? (byWords ? byText(element) : null);
  if (own && !spoken.length) yield own;
  const choices = cssChoices(element, root);
  const readable = choices.filter(({ cost }) => cost <= READABLE_COST).map(({ css }) => css);
  if (own) {
    yield* readable.filter((css) => !css.includes(" "));
    for (const container of containers(element, own, root)) yield { ...own, in: container };
    yield counted(element, root, own);
  }
  yield* choices.map(({ css }) => css);
  yield pathByPosition(element, root);
}

/**
 * @param {Element} element
 * @param {Root} root
 */
function findsOnly(element, root) {
  return (/** @type {Target} */ target) => {
    const found = root === document ? findInDocument(JSON.stringify(target)) : findAll(target, root);
    return found.includes(element) && found.every((each) => each === element || !isVisible(each));
  };
}

/**
 * By its text, or by the start of a long one.
 * @param {Element} element
 * @returns {Query | null}
 */
function byText(element) {
  if (element.matches(FIELDS)) return null;
  const text = shortText(element);
  if (text) return { text };
  const role = roleOf(element);
  const start = sayable(
    normalise(visibleText(element).split("\n")[0]).split(" ").slice(0, WORDS_QUOTED).join(" "),
  );
  return start && (role === "link" || role === "button") ? { role, contains: start } : null;
}

/**
 * @param {Element} element
 * @returns {Query[]}
 */
function spokenTargets(element) {
  const role = roleOf(element);
  const name = sayable(nameOf(element));
  const byRole = role && name ? [{ role, name }] : [];
  if (!element.matches(FIELDS)) return byRole;
  const label = sayable(bareLabel(labelsOf(element)[0] ?? ""));
  const placeholder = sayable(normalise(firstAttribute(element, PLACEHOLDER_ATTRIBUTES)));
  const spoken = [...(label ? [{ label }] : []), ...(placeholder ? [{ placeholder }] : []), ...byRole];
  // Any words can stand before a field. Only a few are likely to be its caption.
  const beside = spoken.length ? "" : bareLabel(wordsBeside(element));
  return /^\p{L}[^\d]{1,29}$/u.test(beside) ? [{ label: beside }] : spoken;
}

/**
 * Ways to name the parts of the page in which `own` finds this element alone, nearest first.
 * @param {Element} element
 * @param {Query} own
 * @param {Root} root
 * @returns {Generator<Target>}
 */
function* containers(element, own, root) {
  for (const ancestor of ancestorsIn(element, root).slice(0, ANCESTORS_TRIED)) {
    if (!findsOnly(element, ancestor)(own)) return;
    yield* spokenTargets(ancestor).filter(({ role }) => !["row", "cell"].includes(role ?? ""));
    const selectors = simpleSelectors(ancestor)
      .filter(({ cost }) => cost < 4)
      .slice(0, 3);
    yield* selectors.map(({ css }) => css);
    if (
      !selectors.length ||
      !(ancestor.matches(ITEMS) || findInDocument(JSON.stringify(selectors[0].css)).length > 1)
    )
      continue;
    // One of many: "the Delete button in the row that says Alice".
    const leaves = select("*", ancestor).filter((each) => !each.firstElementChild && !element.contains(each));
    const texts = leaves
      .slice(0, 8)
      .map(shortText)
      .filter((text) => /\p{L}{2}/u.test(text));
    for (const text of texts.slice(0, 2)) yield { css: selectors[0].css, has: { text } };
  }
}

/**
 * @param {Element} element
 * @param {Root} root
 * @param {Query} query
 * @returns {Query}
 */
function counted(element, root, query) {
  return { ...query, nth: findAll(query, root).filter(isDisplayed).indexOf(element) + 1 || 1 };
}

/** @param {Element} element */
function shortText(element) {
  return sayable(normalise(visibleText(element)));
}

/**
 * The words, or "" if no one would write them: too long, or not words at all.
 * @param {string} words
 */
function sayable(words) {
  return words.length <= LONGEST_NAME && !/\p{Co}|\$\{\{/u.test(words) ? words : "";
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function firstAttribute(element, names) {
  return names.map((name) => element.getAttribute(name)).find(Boolean) ?? "";
}
