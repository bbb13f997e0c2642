// The target that finds, in every row, what an example is in its own.

import { ancestry } from "./peers.js";
import { cssChoices, pathByPosition, simpleSelectors } from "./selectors.js";
import { findAll } from "./targets.js";
import { normalise, sourceText } from "./text.js";
import { isShown } from "./values.js";

/** @typedef {import("./targets.js").Target} Target */
/** @typedef {import("./columns.js").Pick} Pick */
/** @typedef {{target: Target, cost: number, element: Element}} Candidate `element` is what it should find */

const ROWS_SAMPLED = 60;
const SELECTORS_TRIED = 40;
const WORDED_COST = 5.5;
const PATH_COST = 25;

/**
 * @param {Pick} pick
 * @param {Element} row the example's
 * @param {Element[]} rows
 * @param {Set<Element>} peers
 * @param {import("./peers.js").Kinds} kinds
 * @returns {import("./columns.js").Columns["fields"][number]}
 */
export function fieldFor(pick, row, rows, peers, kinds) {
  const parts = pick.without?.map((part) => selectorOfPart(part, pick.element));
  // A "Show more" button in a longer text is no part of it, though the example was too short to have one.
  const hasButton = (/** @type {Element} */ element) => findAll("button", element).length > 0;
  const buttons = !pick.attr && !hasButton(pick.element) && [...peers].some(hasButton) ? ["button"] : [];
  const without = [...new Set(parts ?? buttons)];
  const options = { ...(pick.attr ? { attr: pick.attr } : {}), ...(without.length ? { without } : {}) };
  if (pick.element === row) return options;
  const allRows = new Set(rows);
  const sample = rows.filter((_, at) => at % Math.ceil(rows.length / ROWS_SAMPLED) === 0);
  const holders = new Set([...peers].flatMap(sayingTheSame));

  /**
   * @param {Candidate} candidate
   * @param {Element} other another row
   */
  function worthIn({ target, element }, other) {
    const found = findAll(target, other).find(isShown);
    if (!found) return 0;
    const owner = ancestry(found).find((each) => allRows.has(each));
    if (owner && owner !== other) return -1;
    const sameSense =
      (shapeOf(found) === shapeOf(element) ? 0.3 : 0) + (labelOf(found) === labelOf(element) ? 0.3 : 0);
    if (peers.has(found) || (element !== pick.element && holders.has(found)))
      return 0.5 + kinds.near(element, found) + sameSense;
    const isVariant = kinds.alike(found, element) > 0.6 && kinds.near(element, found) > 0.55;
    return isVariant ? 0.2 + sameSense : -1;
  }

  /** @type {{target: Target, score: number} | null} */
  let best = null;
  for (const candidate of candidatesFor(pick, row)) {
    const inOwnRow = findAll(candidate.target, row).filter(isShown);
    if (inOwnRow[0] !== candidate.element) continue;
    const worth = sample.reduce((sum, other) => sum + worthIn(candidate, other), 0);
    const score = worth - 0.01 * candidate.cost - (inOwnRow.length > 1 ? 0.035 : 0);
    if (!best || score > best.score) best = { target: candidate.target, score };
  }
  return { target: best?.target ?? pathByPosition(pick.element, row), ...options };
}

/**
 * @param {Pick} pick
 * @param {Element} row
 * @returns {Candidate[]}
 */
export function candidatesFor(pick, row) {
  const { root, way } = wayTo(pick.element, row);
  const elements = pick.attr || pick.without ? [pick.element] : sayingTheSame(pick.element);
  return elements.slice(0, 4).flatMap((element) => {
    if (element === root) return way ? [{ target: way, cost: 3, element }] : [];
    if (!ancestry(element).includes(root)) return [];
    const choices = cssChoices(element, root);
    const tried = [
      ...new Set([
        ...choices.slice(0, SELECTORS_TRIED),
        ...choices.filter(({ css }) => /^\S+$|:nth-/.test(css)),
      ]),
      ...atTheEnd(element, root),
      { css: pathByPosition(element, root), cost: PATH_COST },
    ];
    const byCss = tried.map(({ css, cost }) => ({ target: `${way} ${css}`.trim(), cost, element }));
    const worded = byWords(element, `${way} ${simpleSelectors(element)[0].css}`.trim(), Boolean(way));
    return [...byCss, ...worded.map((target) => ({ target, cost: WORDED_COST, element }))];
  });
}

/**
 * The row itself, or the later sibling that holds the element, with the CSS that leads there.
 * @param {Element} element
 * @param {Element} row
 */
export function wayTo(element, row) {
  const holders = ancestry(element);
  const hops = [];
  /** @type {Element | null} */
  let root = row;
  while (root && !holders.includes(root)) {
    root = root.nextElementSibling;
    hops.push(`+ ${root?.localName}`);
  }
  return { root: root ?? row, way: hops.join(" ") };
}

/**
 * @param {Element} element
 * @param {Element} root
 */
function atTheEnd(element, root) {
  const parent = element.parentElement;
  if (!parent || element.nextElementSibling || !element.previousElementSibling) return [];
  const outer = parent === root ? "" : simpleSelectors(parent)[0].css;
  return [{ css: `${outer} > ${element.localName}:last-child`.trim(), cost: 9 }];
}

/**
 * By the label before the value, or by the unit in it.
 * @param {Element} element
 * @param {string} css
 * @param {boolean} outsideRow
 * @returns {Target[]}
 */
function byWords(element, css, outsideRow) {
  const [label, text] = [labelOf(element), normalise(sourceText(element))];
  const unit = /^[\d.,]+k? (\p{L}{3,}?)s?$/u.exec(text)?.[1] ?? /^(\p{L}[\p{L} ]{1,24}:) /u.exec(text)?.[1];
  const labelTag = element.previousElementSibling?.localName;
  const byLabel = { css: `+ ${element.localName}`, in: { css: labelTag, text: label } };
  return [...(label && !outsideRow ? [byLabel] : []), ...(unit ? [{ css, contains: unit }] : [])];
}

/** @param {Element} element */
function labelOf(element) {
  const before = element.previousElementSibling;
  const text = before ? normalise(sourceText(before)) : "";
  const isLabel = before?.matches("dt, th, label, b, strong, [class*=label i]") || text.endsWith(":");
  return isLabel && text.length <= 40 && !/\d/.test(text) ? text : "";
}

/**
 * A value's form: "9 com" for "145 comments". All prose has the same.
 * @param {Element} element
 */
function shapeOf(element) {
  const text = normalise(sourceText(element));
  if (text.length > 30 || !/\d/.test(text)) return "";
  return text.replace(/\d[\d.,]*/g, "9").replace(/(\p{L}{3})\p{L}+/gu, "$1");
}

/**
 * The element, and the wrappers around it that add no text.
 * @param {Element} element
 */
function sayingTheSame(element) {
  const text = sourceText(element).trim();
  const all = ancestry(element, 5);
  const end = all.findIndex((each) => sourceText(each).trim() !== text);
  return end < 0 ? all : all.slice(0, end);
}

/**
 * @param {Element} part
 * @param {Element} whole
 */
function selectorOfPart(part, whole) {
  const choices = simpleSelectors(part);
  return (choices.find(({ css }) => findAll(css, whole).length === 1) ?? choices[0]).css;
}
