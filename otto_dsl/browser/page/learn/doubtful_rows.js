// The rows that one example does not settle, so that otto asks about them.

import { matchesOf } from "./column_fields.js";
import { isInBoilerplate } from "./detect_rows.js";
import { formOf } from "./parts.js";
import { ancestry, kindOf, markupSimilarity, placeSimilarity } from "../suggest/element_similarity.js";
import { findAll } from "../locate/targets.js";

/** @typedef {import("./columns.js").Reading} Reading */

// A row with less evidence than this, for or against, is in doubt.
export const ROW_MARGIN = 0.25;
const MIN_PLACE = 0.5;
// A longer list is not searched for overlooked rows, which would take long.
const MAX_ROWS = 300;

/**
 * The evidence again, with each group of rows that the example says little about judged the other way.
 * @param {Reading} reading
 * @param {Map<Element, number>} evidence
 */
export function secondOpinions(reading, evidence) {
  const { set } = reading;
  /** @type {(test: (row: Element, value: number) => boolean) => Element[]} */
  const rowsWhere = (test) => [...evidence].filter((each) => test(...each)).map(([row]) => row);
  const isElsewhere = (/** @type {Element} */ row) =>
    !set.thread.has(row) && [...set.templates.keys()].every((each) => placeSimilarity(each, row) < MIN_PLACE);
  const almostIn = [
    ...rowsWhere((_, value) => value <= 0 && value > -ROW_MARGIN),
    ...overlookedRows(reading, evidence),
  ];
  const barelyIn = rowsWhere((_, value) => value > 0 && value < ROW_MARGIN);
  // A few rows in another part of the page, such as a slider, may be another list.
  const elsewhere = rowsWhere((row, value) => value > 0 && value < 1 && isElsewhere(row));
  const areFew = 2 * elsewhere.length < rowsWhere((_, value) => value > 0).length;
  return [almostIn, barelyIn, areFew ? elsewhere : []]
    .filter(({ length }) => length)
    .map((rows) =>
      rows.reduce((all, row) => all.set(row, rows === almostIn ? 0.5 : -0.5), new Map(evidence)),
    );
}

/**
 * Elements outside the list that are built like the example's row, and in which its fields read like values.
 * @param {Reading} reading
 * @param {Map<Element, number>} evidence
 */
function overlookedRows({ set, rows, columns }, evidence) {
  const { head } = set;
  const taken = new Set(rows);
  const usual = columns.filter(({ found }) => found.length && found.every(Boolean));
  if (usual.length < 2 || rows.length > MAX_ROWS) return [];
  const read = new Set(rows.map((row) => matchesOf(usual[0].field, row)[0]));
  const readsLike = (/** @type {Reading["columns"][0]} */ { field, found }, /** @type {Element} */ row) => {
    const [value] = matchesOf(field, row);
    const isLike = (/** @type {Element | undefined} */ each) =>
      each && markupSimilarity(each, value) > 0.5 && formOf(each).isFigure === formOf(value).isFigure;
    return value && !read.has(value) && found.some(isLike);
  };
  const { element } = usual[0].pick;
  const depth = ancestry(element).indexOf(head);
  const likes = findAll(CSS.escape(element.localName)).filter((each) => kindOf(each) === kindOf(element));
  const overlooked = [...new Set(likes.flatMap((each) => ancestry(each)[depth] ?? []))].filter(
    (row) =>
      !taken.has(row) &&
      markupSimilarity(row, head) > 0.1 &&
      (evidence.get(row) ?? 0) >= -1 &&
      isInBoilerplate(row) === isInBoilerplate(head) &&
      usual.every((column) => readsLike(column, row)),
  );
  // A shorter list in another place is likely to be about something else. A thread's first post is not.
  const parents = new Set(rows.map((row) => row.parentNode));
  return overlooked.length === 1 || overlooked.length > rows.length
    ? overlooked
    : overlooked.filter((row) => ancestry(row).some((each) => parents.has(each)));
}
