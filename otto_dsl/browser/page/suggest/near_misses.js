// What to tell a person whose target found nothing, or too much. Loaded only once a step has failed.

import { visibleMatches } from "../input/actionable.js";
import { captionsOf } from "../locate/nearby_labels.js";
import { select } from "../core/css.js";
import { describe } from "../locate/describe.js";
import { INTERACTIVE } from "./inspect.js";
import { likeness } from "../core/string_similarity.js";
import { targetFor } from "./generate_target.js";
import { elementOf } from "../core/refs.js";
import { nameOf, roleOf } from "../locate/roles.js";
import { asMapping, findAll } from "../locate/targets.js";
import { abridge, visibleText } from "../core/text.js";
import { contains, lineage } from "../core/tree.js";
import { isDisplayed, isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("../locate/targets.js").Query} Query */
/** @typedef {{element: Element, score: number}} Scored */

const NEAREST = 3;
const LISTED = 10;
const LEAST_LIKENESS = 0.45;
const MOST_COMPARED = 5000;

/**
 * The visible matches, each with a target of its own.
 * @param {Target} target
 */
export function matches(target) {
  const found = findAll(target);
  const visible = visibleMatches(target, found);
  const listed = visible.length ? visible : found;
  const displayed = found.filter(isDisplayed);
  return {
    count: listed.length,
    matches: listed
      .slice(0, LISTED)
      .map((element) => ({ ...candidate(element), nth: displayed.indexOf(element) + 1 })),
  };
}

/**
 * The part of the target that found nothing, and what comes nearest to it.
 * @param {Target} target
 * @returns {{part: Target, without?: string, count?: number, candidates: ReturnType<typeof candidate>[]}}
 */
export function nearest(target) {
  const query = asMapping(target);
  if (query.in && !findAll(query.in).length) return nearest(query.in);
  for (const key of /** @type {const} */ (["nth", "has", "hasNot", "in"])) {
    const { [key]: removed, ...rest } = query;
    const found = removed !== undefined && Object.keys(rest).length ? findAll(rest) : [];
    if (found.length)
      return {
        part: target,
        without: key,
        count: found.length,
        candidates: found.slice(0, NEAREST).map(candidate),
      };
  }
  const scored = [query, ...(query.anyOf ?? [])].map(asMapping).flatMap(resembling);
  /** @type {Element[]} */
  const best = [];
  for (const { element } of scored.sort((a, b) => b.score - a.score)) {
    if (best.length === NEAREST) break;
    if (isVisible(element) && !best.some((each) => contains(each, element) || contains(element, each)))
      best.push(element);
  }
  return { part: target, candidates: best.map(candidate) };
}

/**
 * The buttons of the banner or dialog that an element is part of.
 * @param {string} ref
 */
export function buttonsOfCover(ref) {
  const isLayer = (/** @type {Element} */ each) => getComputedStyle(each).position === "fixed";
  const layer = lineage(elementOf(ref)).find(isLayer);
  const buttons = layer ? findAll({ role: "button" }, layer) : [];
  return buttons.filter(isVisible).slice(0, NEAREST).map(candidate);
}

/** @param {Element} element */
function candidate(element) {
  return { target: targetFor(element), element: describe(element) };
}

/**
 * @param {Query} query
 * @returns {Scored[]}
 */
function resembling({ css, role, text, contains: part, name, label, placeholder, testId }) {
  const words = [text, part, name, label, placeholder, testId].flatMap((each) => each ?? []);
  const sameRole = (/** @type {Element} */ element) => (role && roleOf(element) === role ? 0.1 : 0);
  const byWords = words.length
    ? speakers().map((element) => ({
        element,
        score: bestLikeness(words, wordsOf(element)) + sameRole(element),
      }))
    : [];
  const near = [...byWords, ...(css ? resemblingCss(css) : [])].filter(
    ({ score }) => score >= LEAST_LIKENESS,
  );
  if (near.length) return near;
  const ofKind = role
    ? findAll({ role })
    : css && words.length
      ? findAll(css)
      : label || placeholder
        ? findAll("input, textarea, select")
        : [];
  return ofKind.map((element) => ({ element, score: 0 }));
}

/** Controls first, so that a button wins over the text inside it. */
function speakers() {
  const withText = select("body *", document).filter((element) =>
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim() && node.length < 300),
  );
  return [...select(`:is(${INTERACTIVE}, [data-testid])`, document), ...withText].slice(0, MOST_COMPARED);
}

/** @param {Element} element */
function wordsOf(element) {
  const attributes = ["placeholder", "data-testid"].map((name) => element.getAttribute(name) ?? "");
  const names = element.matches(INTERACTIVE) ? [nameOf(element), ...captionsOf(element)] : [];
  return [abridge(visibleText(element), 200), ...names, ...attributes].filter(Boolean);
}

/**
 * The first element of each class or id that is like one in the selector.
 * @param {string} css
 * @returns {Scored[]}
 */
function resemblingCss(css) {
  const wanted = css.match(/(?<=[.#]|=["']?)[\w-]+|[a-z]+(-\w+)+/gi) ?? [];
  /** @type {Map<string, Element>} */
  const firstWith = new Map();
  for (const element of select("body *", document)) {
    const names = [
      element.getAttribute("id"),
      ...element.classList,
      element.getAttribute("name"),
      element.localName.includes("-") && element.localName,
    ];
    for (const name of names)
      if (name && !firstWith.has(name) && isVisible(element)) firstWith.set(name, element);
  }
  // The names that the page lacks are the ones to replace.
  const lacking = wanted.filter((name) => !firstWith.has(name));
  const sought = lacking.length ? lacking : wanted.slice(-1);
  return [...firstWith].map(([name, element]) => ({ element, score: bestLikeness(sought, [name]) }));
}

/**
 * @param {string[]} these
 * @param {string[]} those
 */
function bestLikeness(these, those) {
  return Math.max(0, ...these.flatMap((a) => those.map((b) => likeness(a, b))));
}
