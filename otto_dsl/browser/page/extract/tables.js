// Tables and ARIA grids, as rows of cells under named columns.

import { select } from "../core/css.js";
import { iconText } from "./icons.js";
import { visibleText } from "../core/text.js";

const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const ROW = "tr, [role=row]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const HEADER = "th:not([scope=row], [role=rowheader]), [role=columnheader]";
const TOTAL = /^\s*((sub|grand |page )?totals?|totale|totaal|sum|summe|gesamt\w*|合計|合计)\W*$/iu;
const MAX_COLUMNS = 1000;

/**
 * @typedef {object} Table
 * @property {string[]} names One for each column, no two alike.
 * @property {Map<Element, (Element | undefined)[]>} cells Each row of data, with its cell in each column.
 * @property {Element[]} body The rows of data, without the totals under them.
 */

/** @param {Element} element */
export const isTable = (element) => element.matches(TABLE);

/** @param {Element} element */
export const isTableRow = (element) => element.matches(ROW);

/** The tables of one reading of the page, each laid out once. */
export class Tables {
  /** @type {Map<Element, Table>} */
  #laidOut = new Map();

  /**
   * The table that this element is, or is in.
   * @param {Element} element
   */
  around(element) {
    const owner = ownerOf(element);
    if (!owner) return null;
    let table = this.#laidOut.get(owner);
    if (!table) this.#laidOut.set(owner, (table = layOut(owner)));
    return table;
  }
}

/**
 * Where the column with this header is, or -1. Case, spacing and sort arrows do not count.
 * Any column can also be called by its position, as "column 2".
 * @param {Table} table
 * @param {string} header
 */
export function columnIndex(table, header) {
  const exact = table.names.indexOf(header);
  if (exact >= 0) return exact;
  const alike = table.names.findIndex((name) => plain(name) === plain(header));
  const position = Number(/^column (\d+)$/.exec(header)?.[1]);
  return alike < 0 && position <= table.names.length ? position - 1 : alike;
}

/**
 * The values of a record that has its labels down the side, as `th` or `dt`.
 * @param {Element} record
 */
export function labelledValues(record) {
  /** @type {Map<string, Element>} */
  const values = new Map();
  for (const value of select("th + td, dt + dd", record).filter(isDrawn)) {
    const label = headerText(value.previousElementSibling ?? undefined).replace(/ ?:$/, "");
    if (!values.has(label)) values.set(label, value);
  }
  return values;
}

/**
 * @param {string} label
 * @param {Element} record
 */
export function valueLabelled(label, record) {
  return [...labelledValues(record)].find(([name]) => plain(name) === plain(label))?.[1];
}

/**
 * Where each cell of the table is: its first row and column, and its last.
 * @param {Element} table
 */
export function areasOf(table) {
  /** @type {Map<Element, number[]>} */
  const areas = new Map();
  // The table may be in a panel that has yet to be opened.
  const counts = isDrawn(table) ? isDrawn : () => true;
  spread(rowsOf(table).filter(counts), counts).forEach((cells, row) =>
    cells.forEach((cell, column) => {
      if (cell) areas.set(cell, [...(areas.get(cell)?.slice(0, 2) ?? [row, column]), row, column]);
    }),
  );
  return areas;
}

/** @param {Element} row */
export function isLabelAndValue(row) {
  return row.childElementCount === 2 && row.matches(":has(> th + td)");
}

/** @param {string} name */
function plain(name) {
  return name.toLowerCase().replace(/[\s:]+/g, "");
}

/**
 * Grid widgets draw their header and their body as two tables inside one element with the role.
 * @param {Element} element
 */
function ownerOf(element) {
  const table = element.closest(TABLE);
  if (!table?.matches("table[role=presentation], table[role=none]")) return table;
  return table.parentElement?.closest(TABLE) ?? table;
}

/**
 * @param {Element} table
 * @returns {Table}
 */
function layOut(table) {
  const rows = rowsOf(table).filter((row) => isDrawn(row));
  const grid = spread(rows);
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const isBanner = (/** @type {number} */ at) => width > 1 && grid[at][0] === grid[at][width - 1];
  // A cell across the whole table is a title, a subheading, or all there is: "No results".
  let headerCount = rows.findIndex((row, at) => !isHeaderRow(row, grid[at]) && !isBanner(at));
  if (headerCount < 0) headerCount = rows.length;
  const headerRows = grid.slice(0, headerCount).filter((_, at) => !isBanner(at));
  if (!headerRows.length && isBoldRow(grid[headerCount]) && !isBoldRow(grid[headerCount + 1])) {
    headerRows.push(grid[headerCount++]);
  }
  const headerTexts = new Set(headerRows.map(textOfRow));

  /** @type {Table["cells"]} */
  const cells = new Map();
  for (let at = headerCount; at < rows.length; at++) {
    const repeatsHeader = isHeaderRow(rows[at], grid[at]) && headerTexts.has(textOfRow(grid[at]));
    if (grid[at].length && !repeatsHeader && !isBanner(at)) cells.set(rows[at], grid[at]);
  }
  const body = [...cells.keys()].filter((row) => row.parentElement?.localName !== "tfoot");
  const isTotal = (/** @type {(Element | undefined)[]} */ [first, second] = []) =>
    first === second && TOTAL.test(first?.textContent ?? "");
  while (body.length > 1 && isTotal(cells.get(body[body.length - 1]))) body.pop();
  return { names: columnNames(headerRows, width), cells, body };
}

/** @param {Element} table */
function rowsOf(table) {
  if (table instanceof HTMLTableElement) return [...table.rows];
  return select(ROW, table).filter((row) => (ownerOf(row) ?? table) === table);
}

/** @param {Element} row */
function cellsOf(row) {
  if (row instanceof HTMLTableRowElement) return [...row.cells];
  const cells = select(CELL, row).filter((cell) => (cell.closest(ROW) ?? row) === row);
  return cells.length ? cells : [...row.children];
}

/** @param {Element} element */
const isDrawn = (element) => element.checkVisibility() || getComputedStyle(element).display === "contents";

/**
 * Put each cell in every row and column that it spans.
 * @param {Element[]} rows
 * @param {(cell: Element) => boolean} counts
 */
function spread(rows, counts = isDrawn) {
  /** @type {(Element | undefined)[][]} */
  const grid = rows.map(() => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of cellsOf(row).filter(counts)) {
      if (!cell.hasAttributes() && !grid[top][left]) {
        grid[top][left++] = cell;
        continue;
      }
      left = Math.max(left, Math.min(Number(cell.getAttribute("aria-colindex")) || 0, MAX_COLUMNS) - 1);
      while (grid[top][left]) left++;
      const across = Math.min(spanOf(cell, "colspan") || 1, MAX_COLUMNS);
      const down = spanOf(cell, "rowspan") || rows.length;
      for (let at = top; at < top + down && rows[at]?.parentNode === row.parentNode; at++) {
        for (let column = left; column < left + across; column++) grid[at][column] ??= cell;
      }
      left += across;
    }
  });
  return grid;
}

/**
 * A `rowspan` of 0 reaches to the end of the section.
 * @param {Element} cell
 * @param {string} name
 */
function spanOf(cell, name) {
  const span = parseInt(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? "");
  return span >= 0 ? span : 1;
}

/**
 * @param {Element} row
 * @param {(Element | undefined)[]} cells
 */
function isHeaderRow(row, cells) {
  if (row.parentElement?.localName === "thead") return true;
  const isHeader = (/** @type {Element | undefined} */ cell) => cell?.matches(HEADER);
  // The corner above a column of row headers is often an empty `td`.
  return isHeader(cells.at(-1)) || isHeader(cells[1])
    ? cells.every((cell) => isHeader(cell) || !cell?.textContent?.trim())
    : false;
}

/**
 * Older tables make their headers of ordinary cells in bold.
 * @param {(Element | undefined)[] | undefined} cells
 */
function isBoldRow(cells) {
  const filled = cells?.filter((cell) => cell?.textContent?.trim()) ?? [];
  const isBold = (/** @type {Element | undefined} */ cell) =>
    cell?.querySelector("b, strong")?.textContent?.trim() === cell?.textContent?.trim();
  return filled.length > 1 && filled.every(isBold);
}

/** @param {Element | undefined} cell */
function headerText(cell) {
  const text = cell ? visibleText(cell) || cell.getAttribute("aria-label") || iconText(cell) : "";
  return text.replace(/[\s▲▼△▽▴▾↑↓↕⇅]+/g, " ").trim();
}

/** @param {(Element | undefined)[]} cells */
const textOfRow = (cells) => Array.from(cells, headerText).join("\t");

/**
 * Stacked headers are joined: "2024" above "Q1" is "2024 Q1".
 * @param {(Element | undefined)[][]} headerRows
 * @param {number} width
 */
function columnNames(headerRows, width) {
  /** @type {Set<string>} */
  const names = new Set();
  for (let column = 0; column < width; column++) {
    const cells = headerRows.map((row) => row[column]).filter((cell) => !cell?.querySelector("select"));
    const parts = new Set(cells.map(headerText).filter(Boolean));
    const name = [...parts].join(" ") || `column ${column + 1}`;
    let unique = name;
    for (let repeat = 2; names.has(unique); repeat++) unique = `${name} ${repeat}`;
    names.add(unique);
  }
  return [...names];
}
