// Whole rows, from a grid that draws each row in parts: one for its pinned columns, and one for the rest.

import { sourceText } from "../core/text.js";
import { isDisplayed } from "../core/visibility.js";

/**
 * @typedef {object} WholeRow
 * @property {Element} element the widest part, which stands for the row
 * @property {Element[]} parts
 * @property {Element[]} cells of all parts
 * @property {number | null} index its `aria-rowindex`
 */

/** @typedef {{element: Element, cells: Element[], index: number | null, box: DOMRect}} Part */

/**
 * The cell's `aria-colindex`, or 0.
 * @param {Element} cell
 */
export const columnNumber = (cell) => Number(cell.getAttribute("aria-colindex")) || 0;

/**
 * @param {Element} element
 * @param {Element[]} cells
 * @returns {WholeRow}
 */
export function wholeRow(element, cells) {
  return { element, parts: [element], cells, index: indexOf(element, cells) };
}

/**
 * @param {Element[]} elements
 * @param {(row: Element) => Element[]} cellsOf
 * @returns {WholeRow[]}
 */
export function joinParts(elements, cellsOf) {
  /** @type {Part[][]} */
  const rows = [];
  /** @type {Map<string, Part[][]>} */
  const byPlace = new Map();
  for (const element of elements) {
    const cells = cellsOf(element);
    const part = { element, cells, index: indexOf(element, cells), box: element.getBoundingClientRect() };
    const place = part.index === null ? `at ${Math.round(part.box.top)}` : `row ${part.index}`;
    const candidates = byPlace.get(place) ?? [];
    const row = candidates.at(-1);
    if (row?.every((other) => areOfOneRow(part, other))) row.push(part);
    else byPlace.set(place, [...candidates.slice(-1), rows[rows.push([part]) - 1]]);
  }
  return rows.map((parts) => ({
    element: parts.reduce((widest, part) => (part.box.width > widest.box.width ? part : widest)).element,
    parts: parts.map(({ element }) => element),
    cells: cellsInOrder(parts),
    index: parts[0].index,
  }));
}

/**
 * @param {Element} row
 * @param {Element[]} cells
 */
function indexOf(row, cells) {
  const written = row.getAttribute("aria-rowindex") ?? cells[0]?.getAttribute("aria-rowindex");
  return written && /^\d+$/.test(written) ? Number(written) : null;
}

/**
 * An equal index is not enough, since some grids count from 1 again in each group of rows.
 * @param {Part} part
 * @param {Part} other
 */
function areOfOneRow(part, other) {
  if (part.element.parentNode === other.element.parentNode) return false;
  const isNear = (/** @type {"top" | "left" | "right"} */ edge) =>
    Math.abs(part.box[edge] - other.box[edge]) < 2;
  // A row that scrolls behind the header, or behind a pinned row, is for a moment level with it.
  const isBehind = isHeader(part) !== isHeader(other) || (isNear("left") && isNear("right"));
  if (part.box.height > 0 && isNear("top") && !isBehind) return true;
  const fitsIn = (/** @type {Element} */ cell) =>
    other.cells.every((each) => columnNumber(each) !== columnNumber(cell) || isCopy(cell, each));
  return part.index !== null && part.cells.every(fitsIn);
}

/** @param {Part} part */
function isHeader({ element, cells }) {
  return element.parentElement?.localName === "thead" || cells.some((cell) => cell.role === "columnheader");
}

/**
 * Some grids pin a column by drawing a copy of it on top.
 * @param {Element} cell
 * @param {Element} other
 */
function isCopy(cell, other) {
  const number = columnNumber(cell);
  return number > 0 && number === columnNumber(other) && sourceText(cell) === sourceText(other);
}

/** @param {Part[]} parts */
function cellsInOrder(parts) {
  /** @type {Element[]} */
  const cells = [...parts[0].cells];
  for (const cell of parts.slice(1).flatMap((part) => part.cells)) {
    const original = cells.findIndex((other) => isCopy(cell, other));
    if (original < 0) cells.push(cell);
    else if (!isDisplayed(cells[original])) cells[original] = cell;
  }
  const numbers = new Set(cells.map(columnNumber));
  const areNumbered = numbers.size === cells.length && !numbers.has(0);
  return areNumbered ? cells.sort((a, b) => columnNumber(a) - columnNumber(b)) : cells;
}
