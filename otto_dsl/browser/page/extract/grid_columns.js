// The columns of a grid that draws only some of them at a time.
//
// A column is known by its header and by where it is. Its number will not do, since some grids number only the
// columns that are drawn, and some number none.

import { lineage } from "../core/tree.js";
import { middleRow } from "./grids.js";
import { boundsOf, isPinned } from "./scroller.js";
import { columnLabel, columnNames } from "./tables.js";

/** @typedef {import("./tables.js").Table} Table */
/** @typedef {{label: string, x: number, name: string}} Column `x` is measured from the start of its row */

/**
 * A column as it is drawn now.
 * @typedef {object} Drawn
 * @property {number} position in the table's rows
 * @property {string} label
 * @property {number} x
 * @property {DOMRect} bounds
 * @property {boolean} staysPut
 */

export class GridColumns {
  /** @type {Column[]} from first to last */
  #all = [];
  /** Set once the grid proves to number its headers and its cells differently. */
  goesBySight = false;

  /** @param {Element} box what scrolls sideways */
  constructor(box) {
    this.box = box;
  }

  get names() {
    return this.#all.map(({ name }) => name);
  }

  /**
   * The columns whose header is above their cells. While the grid redraws, one may be ahead of the other.
   * @param {Table} table
   * @returns {Drawn[]}
   */
  drawnIn(table) {
    const row = middleRow(table);
    const parts = (row && table.rows.get(row)?.parts) ?? [];
    return [...((row && table.cells.get(row)) ?? []).entries()].flatMap(([position, cell]) => {
      const at = cell && this.#headerOver(cell, position, table);
      if (!cell || at === undefined) return [];
      const bounds = boundsOf(lowestHeader(table, at) ?? cell);
      const inRow = lineage(cell).filter((each) =>
        parts.some((part) => part !== each && part.contains(each)),
      );
      const staysPut = !this.box.contains(cell) || inRow.some(isPinned);
      const x = bounds.left + (staysPut ? 0 : this.box.scrollLeft);
      return [{ position, label: columnLabel(table.headerRows, at), x, bounds, staysPut }];
    });
  }

  /**
   * Add the columns that are new, and give those.
   * @param {Drawn[]} drawn
   */
  learn(drawn) {
    const added = [];
    let at = -1;
    for (const { label, x, bounds } of drawn) {
      const known = this.#all.findIndex(
        (each) => each.label === label && Math.abs(each.x - x) < bounds.width / 2,
      );
      if (known >= 0) at = known;
      else {
        // With no known column before it, it comes after all that were seen earlier.
        if (at < 0) at = this.#all.length - 1;
        added.push({ label, x, name: "" });
        this.#all.splice(++at, 0, added[added.length - 1]);
      }
    }
    columnNames(this.#all.map(({ label }) => label)).forEach((name, each) => (this.#all[each].name = name));
    return added;
  }

  /**
   * The name of each drawn column, by its position.
   * @param {Table} table
   */
  namesIn(table) {
    const names = table.names.map(() => "");
    for (const { position, label, x, bounds } of this.drawnIn(table)) {
      const alike = this.#all.filter(
        (each) => each.label === label && (label || Math.abs(each.x - x) < bounds.width),
      );
      names[position] = alike.sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x))[0]?.name ?? "";
    }
    return names;
  }

  /**
   * The position of the cell's header: -1 if it has none, and undefined if that is not yet known.
   * @param {Element} cell
   * @param {number} position
   * @param {Table} table
   */
  #headerOver(cell, position, table) {
    if (!table.headerRows.length) return -1;
    const own = boundsOf(cell);
    const isOver = (/** @type {number} */ at) => {
      const header = lowestHeader(table, at);
      const { left, width } = header ? boundsOf(header) : { left: NaN, width: 0 };
      return left + width / 2 > own.left && left + width / 2 < own.right;
    };
    if (!this.goesBySight) return isOver(position) ? position : undefined;
    const offset = (/** @type {number} */ at) =>
      Math.abs(boundsOf(lowestHeader(table, at) ?? cell).left - own.left);
    return [...table.names.keys()].filter(isOver).sort((a, b) => offset(a) - offset(b))[0] ?? -1;
  }
}

/**
 * @param {Table} table
 * @param {number} position
 */
function lowestHeader(table, position) {
  return table.headerRows.findLast((cells) => cells[position])?.[position];
}
