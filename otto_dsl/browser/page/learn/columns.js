// From the values of one row to the targets of all the rows, and of each column in them.

import { fieldFor, headingAbove } from "./column_fields.js";
import { Kinds, ancestry, commonAncestor } from "../suggest/element_similarity.js";
import { ITEMS, areAcrossRows, repeatsOf } from "./detect_rows.js";
import { cheapest, targetOfRows } from "./row_targets.js";
import { simpleSelectors } from "../suggest/selectors.js";
import { Tables, isTable } from "../extract/tables.js";
import { findAll } from "../locate/targets.js";
import { visibleText } from "../core/text.js";
import { inOrder } from "../core/tree.js";
import { isShown } from "../extract/values.js";

/** @typedef {import("../locate/targets.js").Target} Target */

/**
 * A value in a row: an element's text, perhaps `without` some of its children, or one of its attributes.
 * With `all`, it is the first of several.
 * @typedef {{element: Element, attr?: string, without?: Element[], all?: boolean, name?: string}} Pick
 */

/**
 * @typedef {object} Columns
 * @property {Target} rows
 * @property {Element[]} rowElements one alone when nothing on the page repeats the values' markup
 * @property {Omit<import("../extract/values.js").Field, "name">[]} fields one for each pick
 * @property {number} wholeRows how many of the rows have most of the values
 * @property {boolean} [acrossRows] the picks come from different rows of a list
 */

/**
 * @param {Pick[]} picks
 * @returns {Columns}
 */
export function columnsFor(picks) {
  const kinds = new Kinds();
  const inTable = byHeaders(picks, kinds);
  if (!inTable) {
    const found = byMarkup(picks, kinds);
    return underHeading(picks, found.wholeRows, kinds) ?? found;
  }
  // A table may only lay out the page, with the whole list in one of its cells.
  const isInOneCell = new Set(inTable.fields.map(({ column }) => column)).size === 1;
  const inCell = isInOneCell && inTable.wholeRows < 3 ? byMarkup(picks, kinds) : inTable;
  return inCell.wholeRows > inTable.wholeRows ? inCell : inTable;
}

/**
 * @param {Pick[]} picks
 * @param {Kinds} kinds
 * @returns {Columns | null}
 */
function byHeaders(picks, kinds) {
  const tables = new Tables();
  const table = tables.around(picks[0].element);
  const ways = picks.map(({ element }) => ancestry(element));
  const columnsIn = (/** @type {(Element | undefined)[]} */ cells) =>
    ways.map((way) => cells.findIndex((cell) => cell && way.includes(cell)));
  const cells = [...(table?.cells.values() ?? [])].find((each) => !columnsIn(each).includes(-1));
  if (!table || !cells) return null;
  const columns = columnsIn(cells);
  if (columns.some((at) => /^column \d+$/.test(table.names[at]))) return null;
  const fields = picks.map((pick, index) => {
    const at = columns[index];
    const cell = /** @type {Element} */ (cells[at]);
    const column = table.names[at];
    if (!pick.attr && !pick.without && visibleText(cell) === visibleText(pick.element)) return { column };
    const others = new Set(table.body.flatMap((each) => table.cells.get(each)?.[at] ?? []));
    const hasOneLink = (/** @type {Element} */ each) => findAll("a[href]", each).length < 2;
    if (pick.attr === "href" && [...others].every(hasOneLink)) return { column, attr: "href" };
    return {
      column,
      ...fieldFor(
        pick,
        [cell],
        [...others].map((each) => [each]),
        kinds,
      ),
    };
  });
  const owner = /** @type {Element} */ (
    ways[0].find((each) => isTable(each) && tables.around(each) === table)
  );
  // A list that is split over several tables, by year say, has the same headers in each.
  const family = findAll(owner.localName, document).filter(
    (each) => isTable(each) && isShown(each) && String(tables.around(each)?.names) === String(table.names),
  );
  const fits = (/** @type {Target} */ target) => sameElements(findAll(target).filter(isShown), family);
  const [{ css: tag }] = simpleSelectors(owner);
  const named = simpleSelectors(owner).flatMap(({ css, cost }) => (cost < 5 ? [css] : []));
  const byHeader = [table.names[columns[0]], ...table.names].map((text) => ({ css: tag, has: { text } }));
  const counted = { css: tag, nth: findAll(tag).filter(isShown).indexOf(owner) + 1 };
  const rows = [...named, ...byHeader, counted].find(fits) ?? targetOfRows(owner, family, []).target;
  const rowElements = findAll(rows).flatMap((each) => tables.around(each)?.body ?? []);
  return { rows, rowElements, fields, wholeRows: rowElements.length };
}

/**
 * @param {Pick[]} picks
 * @param {Kinds} kinds
 * @returns {Columns}
 */
function byMarkup(picks, kinds) {
  const elements = picks.map(({ element }) => element);
  const acrossRows = areAcrossRows(picks, kinds);
  const choices = (acrossRows ? [] : repeatsOf(picks, kinds)).map((repeat) => {
    const [row] = repeat.own;
    const rowElements = repeat.extents.map(([first]) => first);
    const { target, cost } = targetOfRows(row, rowElements, elements);
    return { ...repeat, rowElements, target, cost: cost - (row.matches(ITEMS) ? 2.5 : 0) };
  });
  if (!choices.length) return { ...recordOf(picks), acrossRows };
  const { own, extents, rowElements, target, whole } = cheapest(choices);
  const fields = picks.map((pick) => fieldFor(pick, own, extents, kinds));
  return { rows: target, rowElements, fields, wholeRows: whole };
}

/**
 * One of the values may be a heading, such as a day or a category, over many more rows than have all the values.
 * @param {Pick[]} picks
 * @param {number} count how many rows have them all
 * @param {Kinds} kinds
 * @returns {Columns | null}
 */
function underHeading(picks, count, kinds) {
  const [first] = inOrder(picks.map(({ element }) => element));
  const at = picks.findIndex(({ element, attr }) => element === first && !attr);
  const rest = picks.toSpliced(at, 1);
  if (at < 0 || rest.filter(({ attr }) => !attr).length < 2) return null;
  const isApart = !ancestry(first).includes(commonAncestor(rest.map(({ element }) => element)));
  const found = isApart ? (byHeaders(rest, kinds) ?? byMarkup(rest, kinds)) : null;
  const target = found && found.wholeRows > count * 1.5 && headingAbove(first, found.rowElements);
  return target ? { ...found, fields: found.fields.toSpliced(at, 0, { target }) } : null;
}

/**
 * The values as a single record. Its row is a whole part of the page, so that more can be added later.
 * @param {Pick[]} picks
 * @returns {Columns}
 */
export function recordOf(picks) {
  const nameOf = (/** @type {Element} */ each) =>
    simpleSelectors(each).find(
      ({ css, cost }) => (cost < 3 || /^(main|article)$/.test(css)) && findAll(css).length === 1,
    );
  const common = commonAncestor(picks.map(({ element }) => element));
  const row = ancestry(common).find((each) => each.childElementCount > 1 && nameOf(each)) ?? document.body;
  const fields = picks.map((pick) => fieldFor(pick, [row], [[row]], new Kinds()));
  return { rows: nameOf(row)?.css ?? "body", rowElements: [row], fields, wholeRows: 1 };
}

/**
 * @param {Element[]} these
 * @param {Element[]} those
 */
function sameElements(these, those) {
  return these.length === those.length && these.every((each) => those.includes(each));
}
