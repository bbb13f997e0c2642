// Comments and their replies, which are rows of one list though they stand at different depths.

import { remembered } from "../core/memo.js";
import { ancestry, contentSimilarity, kindOf, markupSimilarity } from "../suggest/element_similarity.js";

const MIN_SIMILARITY = 0.7;
// How many levels of markup a reply may lie below the comment before it.
const MAX_INDENT = 4;

const depthOf = remembered((/** @type {Element} */ row) => ancestry(row).length);

/**
 * The rows of the thread that the example is in, or none. One box of deeper rows is no thread: it may be
 * another list.
 * @param {Element} example
 * @param {Element[]} rows
 * @param {Element} list what holds the example and the rows beside it
 */
export function threadOf(example, rows, list) {
  const inside = kindOf(example).tokens.size ? rows.filter((row) => list.contains(row)) : [];
  if (new Set(inside.map(depthOf)).size < 2) return new Set();
  /** @type {Element[]} */
  const twins = [];
  for (const row of inside) {
    const isAlike =
      Math.min(markupSimilarity(example, row), contentSimilarity(example, row)) > MIN_SIMILARITY;
    if (isAlike && depthOf(row) <= depthOf(twins.at(-1) ?? example) + MAX_INDENT) twins.push(row);
  }
  const top = Math.min(...new Set(twins.map(depthOf)));
  const byBranch = Map.groupBy(twins, (row) => ancestry(row).find((each) => each.parentElement === list));
  const deep = [...byBranch.values()].filter((branch) => branch.some((row) => depthOf(row) > top));
  return new Set(deep.length > 1 || deep[0]?.some((row) => depthOf(row) === top) ? twins : []);
}
