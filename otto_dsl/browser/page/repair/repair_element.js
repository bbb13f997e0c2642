// A new target for a step that acts on one element, from what that element was like in a recording.

import { select } from "../core/css.js";
import { describe } from "../locate/describe.js";
import { likeness } from "../core/string_similarity.js";
import { targetFor } from "../suggest/generate_target.js";
import { ancestry } from "../suggest/element_similarity.js";
import { changeOf, findRenames, rememberNames, renamed } from "./renames.js";
import { labelsOf, nameOf, roleOf } from "../locate/roles.js";
import { TEST_ID_ATTRIBUTES, asMapping, findAll } from "../locate/targets.js";
import { abridge, sourceText } from "../core/text.js";
import { contains, innermost } from "../core/tree.js";
import { isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {ReturnType<typeof traitsOf>} Traits */
/** @typedef {NonNullable<ReturnType<typeof rememberElement>>} ElementMemory */

// What each thing that two elements have in common is worth as evidence.
const WORTH = {
  words: 3,
  "test id": 3,
  id: 2,
  name: 2,
  address: 2,
  placeholder: 2,
  surroundings: 1.5,
  role: 1,
  classes: 1,
};
const CONFIDENT = 4;
const LEAD = 1.5;

/**
 * Null if the target matches nothing.
 * @param {Target} target
 */
export function rememberElement(target) {
  const found = findAll(target);
  const visible = found.filter(isVisible);
  const [element] = visible.length ? visible : found;
  if (!element) return null;
  const traits = traitsOf(element);
  const rival = ranked(traits).find((each) => !found.some((own) => isSameThing(own, each.element)));
  return { traits, count: visible.length, rivalScore: rival?.score ?? 0, names: rememberNames(target) };
}

/**
 * @param {Target} target
 * @param {ElementMemory} memory
 */
export function fixElement(target, memory) {
  const found = findAll(target);
  const hasDoubled = memory.count === 1 && innermost(found.filter(isVisible)).length > 1;
  if (found.length && !hasDoubled) return { state: "unchanged" };
  const renames = findRenames(memory.names);
  const match = successorOf(renamed(target, renames), memory);
  if (!match) return { state: "broken" };
  const change = changeOf(target, match.target, renames, asMapping(match.target));
  return { state: "fixed", fix: { ...change, evidence: match.evidence } };
}

/**
 * Null unless one element is clearly the recorded one, and more like it than any other was in the recording.
 * @param {Target} translated the old target, with today's names
 * @param {ElementMemory} memory
 */
function successorOf(translated, memory) {
  const found = findAll(translated).filter(isVisible);
  if (found.length && (memory.count > 1 || (found.length === 1 && !memory.traits.role))) {
    return { target: translated, evidence: `is renamed: it finds ${describe(found[0])} in the same place` };
  }
  const [best, ...rest] = ranked(memory.traits);
  const isRenamed = found.length === 1 && found[0] === best?.element;
  const needed = isRenamed ? WORTH.words : Math.max(CONFIDENT, memory.rivalScore + LEAD);
  if (!best || memory.count > 1 || best.score < needed) return null;
  const isRival = (/** @type {typeof best} */ other) =>
    other.score > best.score - LEAD && !isSameThing(other.element, best.element);
  if (!isRenamed && rest.some(isRival)) return null;
  return {
    target: isRenamed ? translated : targetFor(best.element),
    evidence: `finds ${describe(best.element)}, which has the same ${best.shared.join(", ")}`,
  };
}

/** @param {Element} element */
function traitsOf(element) {
  const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? "";
  const own = abridge(sourceText(element), 100);
  const around = ancestry(element, 8).find((each) => abridge(sourceText(each), 200).length > own.length + 2);
  const role = roleOf(element) ?? "";
  return {
    words: labelsOf(element)[0] || (role && nameOf(element)) || own,
    "test id": TEST_ID_ATTRIBUTES.map(attribute).join(""),
    id: element.id,
    name: attribute("name"),
    address: /^(#|javascript:)/.test(attribute("href")) ? "" : attribute("href"),
    placeholder: attribute("placeholder"),
    surroundings: around ? abridge(sourceText(around), 200) : "",
    role,
    classes: attribute("class"),
    isField: element.matches("input:not([type=submit], [type=button]), textarea, select, [contenteditable]"),
  };
}

/**
 * The visible elements that have something in common with these traits, the most similar first.
 * @param {Traits} traits
 */
function ranked(traits) {
  const mayBeIt = (/** @type {Element} */ element) =>
    (element.textContent?.length ?? 0) < 2000 || element.id === traits.id;
  return select("body *", document)
    .filter((element) => mayBeIt(element) && isVisible(element))
    .map((element) => ({ element, ...compared(traits, traitsOf(element)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/**
 * @param {Traits} old
 * @param {Traits} now
 */
function compared(old, now) {
  if (old.isField !== now.isField) return { score: 0, shared: [] };
  const names = /** @type {(keyof typeof WORTH)[]} */ (Object.keys(WORTH));
  const shared = names.filter((trait) => old[trait] && old[trait].toLowerCase() === now[trait].toLowerCase());
  // A button that now says something quite different may do something different.
  const saysOtherwise = old.words && now.words && likeness(old.words, now.words) < 0.3;
  return { score: shared.reduce((sum, trait) => sum + WORTH[trait], saysOtherwise ? -1.5 : 0), shared };
}

/**
 * A button and the text inside it count as one element.
 * @param {Element} a
 * @param {Element} b
 */
function isSameThing(a, b) {
  return contains(a, b) || contains(b, a);
}
