// A whole list, read in one call.

import { Failure } from "../core/failure.js";
import { BUSY, showsLoading } from "../core/loading.js";
import { inspectNext } from "./next_page.js";
import { areUnchanged } from "../activity/reaction.js";
import { elementOf, refOf } from "../core/refs.js";
import {
  Tables,
  columnIndex,
  isLabelAndValue,
  isTable,
  isTableRow,
  labelledValues,
  valueLabelled,
} from "./tables.js";
import { findAll } from "../locate/targets.js";
import { closest } from "../core/tree.js";
import { sourceText, visibleText } from "../core/text.js";
import { isShown, readerOf } from "./values.js";
import { refuseOpenedXml } from "./xml.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("./values.js").Field} Field */

/**
 * @typedef {object} List
 * @property {Element[]} elements the rows that are shown
 * @property {Element[]} matched what the target matches, shown or not
 * @property {string[] | null} headers of the table, when the rows are read by its columns
 * @property {(row: Element) => unknown[]} values one for each field or header, or else the row's text alone
 */

/**
 * @param {Target} target
 * @param {Field[]} fields
 * @param {{next?: Target, firstKnown?: string}} paging the rows before `firstKnown` are left out
 */
export function read(target, fields, { next, firstKnown } = {}) {
  const { elements, matched, headers, values } = findList(target, fields);
  const known = firstKnown ? elementOf(firstKnown) : null;
  const start = known ? Math.max(elements.indexOf(known), 0) : 0;
  const rows = elements.slice(start);
  return {
    url: location.href,
    document: performance.timeOrigin,
    headers,
    columns: asColumns(rows.map(values)),
    refs: rows.map(refOf),
    matches_per_row: elements.length === 1 && !headers ? matchesPerRow(elements[0], fields) : 0,
    is_keyed: headers?.[1] === "column 2" && elements.every(isLabelAndValue),
    words: next ? rows.map(wordsOf) : [],
    start,
    matched: matched.length,
    held: matched.length === elements.length ? 0 : matched.filter(isKeptInvisible).length,
    busy: closest(elements[0] ?? null, BUSY) !== null,
    scripted: document.querySelector("script, [onload], [onclick]") !== null,
    unchanged: areUnchanged(elements),
    next: next ? inspectNext(next) : null,
  };
}

/**
 * Whether a spinner, or the like, says that more of the list is coming.
 * @param {Target} target
 */
export function promisesMore(target) {
  return showsLoading(findAll(target).findLast(isShown));
}

/**
 * @param {Target} target
 * @param {Field[]} fields
 * @returns {List}
 */
export function findList(target, fields) {
  const matched = findAll(target);
  const shown = matched.filter(isShown);
  if (!shown.length) refuseOpenedXml();
  const tables = new Tables();
  const byColumns = fields.length
    ? fields.some((field) => field.column !== undefined)
    : shown.length > 0 && shown.every((each) => tables.around(each) && (isTable(each) || isTableRow(each)));
  if (!byColumns) {
    const textAlone = (/** @type {Element} */ row) => [visibleText(row) || null];
    return {
      elements: shown,
      matched,
      headers: null,
      values: fields.length ? readerOf(fields, tables) : textAlone,
    };
  }
  const elements = [...new Set(shown.flatMap((element) => rowsOfData(element, fields, tables)))].filter(
    isShown,
  );
  const headers = elements.length ? headersOf(elements[0], tables) : [];
  const columns = fields.length ? fields : headers.map((name) => ({ name, column: name }));
  if (!fields.length) refuseUnlikeTables(elements, tables);
  return { elements, matched, headers, values: readerOf(columns, tables) };
}

/**
 * Values of one kind, side by side, compress to a third of the size and in a third of the time.
 * @param {unknown[][]} rows
 */
export function asColumns(rows) {
  return (rows[0] ?? []).map((_, at) => rows.map((row) => row[at]));
}

/**
 * A number that stands for what the row says besides its fields, so that rows with equal fields can be told
 * apart. Figures are left out, since clocks and counters change by themselves.
 * @param {Element} row
 */
export function wordsOf(row) {
  const words = sourceText(row).replace(/[\d\s]+/g, "");
  let hash = 0;
  for (let index = 0; index < words.length; index++)
    hash = (Math.imul(hash, 31) + words.charCodeAt(index)) | 0;
  return hash;
}

/**
 * A table stands for its rows, unless the fields ask for it by the labels down its side. A header row stands
 * for nothing.
 * @param {Element} element
 * @param {Field[]} fields
 * @param {Tables} tables
 */
function rowsOfData(element, fields, tables) {
  const table = tables.around(element);
  if (!table || !(isTable(element) || isTableRow(element))) return [element];
  if (!isTable(element)) return table.cells.has(element) ? [element] : [];
  const columns = fields.flatMap(({ column }) => column ?? []);
  const isRecord =
    columns.every((column) => columnIndex(table, column) < 0) &&
    columns.some((column) => valueLabelled(column, element));
  return isRecord ? [element] : table.body;
}

/**
 * @param {Element} row
 * @param {Tables} tables
 */
function headersOf(row, tables) {
  return isTableRow(row) ? (tables.around(row)?.names ?? []) : [...labelledValues(row).keys()];
}

/**
 * How often every field repeats in the row, if they all do so equally: a sign that it is the whole list.
 * @param {Element} row
 * @param {Field[]} fields
 */
function matchesPerRow(row, fields) {
  const targets = fields.flatMap(({ target, all, exists }) => (target && !all && !exists ? [target] : []));
  const counts = new Set(targets.map((target) => findAll(target, row).filter(isShown).length));
  return counts.size === 1 ? [...counts][0] : 0;
}

/**
 * @param {Element[]} rows
 * @param {Tables} tables
 */
function refuseUnlikeTables(rows, tables) {
  const found = [...new Set(rows.map((row) => tables.around(row)))];
  const matches = [...new Set(found.map((table) => table?.names.join(", ")))];
  if (matches.length < 2) return;
  const listed = matches.slice(0, 10).map((names) => `(${names})`);
  throw new Failure(
    "ambiguous_target",
    `${found.length} tables match, and their columns differ: ${listed.join(", ")}. Choose one with \`nth\` or \`has\`.`,
    { matches },
  );
}

/**
 * Laid out but invisible, as pages keep what they are about to show.
 * @param {Element} element
 */
function isKeptInvisible(element) {
  return element.checkVisibility() && !element.checkVisibility({ visibilityProperty: true });
}
