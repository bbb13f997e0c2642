// Reading a grid that draws only the columns in view, by scrolling sideways for each screenful of rows.

import { continueStep, isRequesting } from "../activity/reaction.js";
import { Failure } from "../core/failure.js";
import { drawnFrames, isStill } from "../core/mutations.js";
import { GridColumns } from "./grid_columns.js";
import { middleRow, sidewaysBox } from "./grids.js";
import { boundsOf, scrollNow } from "./scroller.js";
import { Tables, columnIndex } from "./tables.js";
import { isMissing } from "./values.js";

/** @typedef {import("./list_row.js").Row} Row */
/** @typedef {import("./tables.js").Table} Table */
/** @typedef {import("./values.js").Field} Field */
/** @typedef {() => {rows: Row[], table: Table | null}} Look */
/** @typedef {{left: number, names: string[]}} Stop a scroll position, and the columns that it shows */

const DRAW_MS = 3000;
// Room that stays empty for this long has no cell to come.
const EMPTY_MS = 500;
const GAP_PIXELS = 24;

export class WideGrid {
  /** @type {Stop[]} */
  #stops = [];
  /** @type {(string | undefined)[]} the column of each of a row's values; undefined if it may be in any */
  #sources = [];
  /** @type {Field[]} with each column under its exact name */
  fields = [];

  /**
   * Null if the table draws all its columns.
   * @param {Table} table
   * @param {Field[]} fields
   */
  static async survey(table, fields) {
    const box = sidewaysBox(table);
    if (!box) return null;
    const grid = new WideGrid(box);
    const stops = await grid.#findStops(table.element);
    const { names } = grid.columns;
    grid.fields = fields.map((field) =>
      field.column === undefined
        ? field
        : { ...field, column: names[columnIndex({ names }, field.column)] ?? field.column },
    );
    const sources = (grid.#sources = fields.length ? grid.fields.map(({ column }) => column) : names);
    const isNeeded = (/** @type {string} */ name) => sources.includes(name) || sources.includes(undefined);
    grid.#stops = stops.filter((stop) => stop.names.some(isNeeded));
    if (grid.#moveTo(grid.#stops[0]?.left ?? 0)) await grid.#view(table.element);
    return grid;
  }

  /** @param {Element} box */
  constructor(box) {
    this.box = box;
    this.columns = new GridColumns(box);
    this.startedAt = box.scrollLeft;
  }

  scrollBack() {
    this.#moveTo(this.startedAt);
  }

  /**
   * The rows, with their values from every column. Those that the grid stops drawing meanwhile are left out.
   * @param {Row[]} rows
   * @param {Look} look
   */
  async complete(rows, look) {
    const merged = rows.map(() => this.#sources.map(() => /** @type {unknown} */ (null)));
    // Each screenful begins where the last one ended.
    const [first, last] = [this.#stops[0], this.#stops.at(-1)];
    const goesBack = last && Math.abs(this.box.scrollLeft - last.left) < 1;
    for (const stop of goesBack ? this.#stops.toReversed() : this.#stops) {
      const drawn = await this.#read(rows, stop, look);
      rows = rows.slice(0, drawn.length);
      for (const [at, source] of this.#sources.entries()) {
        if (source !== undefined && !stop.names.includes(source)) continue;
        drawn.forEach((values, row) => {
          if (isMissing(merged[row][at]) || merged[row][at] === false) merged[row][at] = values[at];
        });
      }
    }
    rows.forEach((row, at) => row.complete(merged[at]));
    // Rows without numbers are known by what they show, so they must always show the same columns.
    if (first && rows[0].index === null) await this.#read(rows, first, look);
    return rows;
  }

  /**
   * The values of the leading rows that are still drawn, once the grid has drawn the stop's columns.
   * @param {Row[]} rows
   * @param {Stop} stop
   * @param {Look} look
   */
  async #read(rows, { left, names }, look) {
    this.#moveTo(left);
    const started = performance.now();
    const hasGap = (/** @type {Row} */ row) =>
      this.#sources.some(
        (source, at) => (source === undefined || names.includes(source)) && isMissing(row.values[at]),
      );
    for (let hasDrawn = false; ; hasDrawn = await isStill()) {
      const { rows: now, table } = look();
      const same = rows.map((row) => now.find((each) => each.isAt(row)));
      const found = /** @type {Row[]} */ (same.slice(0, [...same, undefined].indexOf(undefined)));
      const waitedMs = performance.now() - started;
      const positions = names.map((name) => table?.names.indexOf(name) ?? -1);
      const hasCells = (/** @type {Row} */ row) =>
        positions.every((at) => table?.cells.get(row.element)?.[at]);
      // Some rows really have no cell in a column.
      const isDrawn =
        found.length &&
        !positions.includes(-1) &&
        (found.every(hasCells) || (hasDrawn && waitedMs > EMPTY_MS));
      if (isDrawn && (!found.some(hasGap) || (hasDrawn && !isRequesting()) || waitedMs > DRAW_MS)) {
        return found.map((row) => row.values);
      }
      if (waitedMs > DRAW_MS) throw notDrawn();
    }
  }

  /**
   * Scroll from the first column to the last.
   * @param {Element} element the table
   */
  async #findStops(element) {
    const direction = this.box.matches(":dir(rtl)") ? -1 : 1;
    const stops = [];
    this.#moveTo(0);
    for (let hasMoved = true; hasMoved;) {
      const { inView, freeWidth } = await this.#view(element);
      stops.push({ left: this.box.scrollLeft, columns: this.columns.learn(inView) });
      hasMoved = this.#moveTo(this.box.scrollLeft + direction * Math.max(0.9 * freeWidth, GAP_PIXELS));
    }
    return stops.map(({ left, columns }) => ({ left, names: columns.map(({ name }) => name) }));
  }

  /**
   * The columns in view, once they fill it, and the width that the pinned ones leave.
   * @param {Element} element the table
   */
  async #view(element) {
    const { box } = this;
    const started = performance.now();
    await drawnFrames();
    for (;;) {
      const table = new Tables().around(element);
      const left = box === document.scrollingElement ? 0 : box.getBoundingClientRect().left;
      const shownOf = (/** @type {DOMRect} */ bounds) =>
        Math.max(Math.min(bounds.right, left + box.clientWidth) - Math.max(bounds.left, left), 0);
      const inView = (table ? this.columns.drawnIn(table) : []).filter(
        (each) => each.staysPut || shownOf(each.bounds) > 1,
      );
      const widthOf = (/** @type {boolean} */ staysPut) =>
        inView.reduce((sum, each) => sum + (each.staysPut === staysPut ? shownOf(each.bounds) : 0), 0);
      const freeWidth = box.clientWidth - widthOf(true);
      const emptyWidth = freeWidth - widthOf(false);
      if (emptyWidth < GAP_PIXELS) return { inView, freeWidth };
      const waitedMs = performance.now() - started;
      if (waitedMs > 2 * DRAW_MS) throw notDrawn();
      if (!(await isStill()) || waitedMs < EMPTY_MS) continue;
      const row = table && middleRow(table);
      const cells = new Set(
        row ? table.cells.get(row)?.filter((cell) => cell && shownOf(boundsOf(cell)) > 1) : [],
      );
      const isAtEnd = Math.abs(box.scrollLeft) + box.clientWidth > box.scrollWidth - 2;
      if (cells.size > inView.filter((each) => shownOf(each.bounds) > 1).length)
        this.columns.goesBySight = true;
      else if (isAtEnd || emptyWidth < freeWidth / 4) return { inView, freeWidth };
    }
  }

  /** @param {number} left */
  #moveTo(left) {
    const moved = scrollNow(this.box, { left });
    if (moved) continueStep();
    return moved;
  }
}

function notDrawn() {
  const message = "The list is not complete. The grid did not draw its columns as otto scrolled sideways.";
  return new Failure("incomplete_list", message);
}
