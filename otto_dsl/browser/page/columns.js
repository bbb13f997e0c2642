// From the values of one row to the targets of all the rows, and of each column in them.

import { fieldFor } from "./columnFields.js";
import { remembered } from "./memory.js";
import { Kinds, ancestry, commonAncestor } from "./peers.js";
import { cssChoices, simpleSelectors } from "./selectors.js";
import { targetFor } from "./naming.js";
import { Tables } from "./tables.js";
import { findAll } from "./targets.js";
import { visibleText } from "./text.js";
import { isShown } from "./values.js";

/** @typedef {import("./targets.js").Target} Target */

/**
 * A value in a row: an element's text, perhaps `without` some of its children, or one of its attributes.
 * @typedef {{element: Element, attr?: string, without?: Element[]}} Pick
 */

/**
 * @typedef {object} Columns
 * @property {Target} rows
 * @property {Element[]} rowElements one alone when nothing on the page repeats the values' markup
 * @property {Omit<import("./values.js").Field, "name">[]} fields one for each pick
 * @property {number} wholeRows how many of the rows have most of the values
 * @property {boolean} [acrossRows] the picks come from different rows of a list
 */

/** @typedef {{css: string, row: Element, rows: Element[], strays: Element[], whole: number, score: number}} RowChoice */

const SELECTORS_TRIED = 24;
const LEVELS_TRIED = 14;
const ITEMS = "li, tr, article, [role=listitem], [role=row], [role=article]";
const STRAY_COST = 0.4;

/**
 * @param {Pick[]} picks
 * @returns {Columns}
 */
export function columnsFor(picks) {
  return byHeaders(picks) ?? byMarkup(picks);
}

/**
 * @param {Pick[]} picks
 * @returns {Columns | null}
 */
function byHeaders(picks) {
  const row = commonAncestor(picks.map(({ element }) => element)).closest("tr, [role=row]");
  const table = row && new Tables().around(row);
  const cells = row && table?.cells.get(row);
  if (!row || !table || !cells) return null;
  const columns = picks.map(({ element }) =>
    cells.findIndex((cell) => cell && ancestry(element).includes(cell)),
  );
  if (columns.some((at) => at < 0 || /^column \d+$/.test(table.names[at]))) return null;
  const kinds = new Kinds();
  const fields = picks.map((pick, index) => {
    const at = columns[index];
    const cell = /** @type {Element} */ (cells[at]);
    const column = table.names[at];
    if (!pick.attr && !pick.without && visibleText(cell) === visibleText(pick.element)) return { column };
    const others = table.body.flatMap((each) => table.cells.get(each)?.[at] ?? []);
    return { column, ...fieldFor(pick, cell, others, new Set(kinds.peersOf(pick.element, [])), kinds) };
  });
  const owner = /** @type {Element} */ (row.closest("[role=grid], [role=treegrid], table, [role=table]"));
  // A list that is split over several tables, by year say, has the same headers in each.
  const tables = new Tables();
  const hasSameHeaders = (/** @type {Element} */ each) =>
    String(tables.around(each)?.names) === String(table.names);
  const family = findAll(owner.localName, document).filter(
    (each) => kinds.of(each) === kinds.of(owner) && isShown(each) && hasSameHeaders(each),
  );
  const fits = (/** @type {Target} */ target) => sameElements(findAll(target).filter(isShown), family);
  const byHeader = { css: simpleSelectors(owner)[0].css, has: { text: table.names[columns[0]] } };
  const named = simpleSelectors(owner).find(({ css, cost }) => cost < 5 && fits(css))?.css;
  const rows = named ?? (fits(byHeader) ? byHeader : targetFor(owner, document, { byWords: false }));
  const rowElements = findAll(rows).flatMap((each) => tables.around(each)?.body ?? []);
  return { rows, rowElements, fields, wholeRows: rowElements.length };
}

/**
 * @param {Pick[]} picks
 * @returns {Columns}
 */
function byMarkup(picks) {
  const kinds = new Kinds();
  const elements = picks.map(({ element }) => element);
  const peers = elements.map((element) =>
    kinds.peersOf(
      element,
      elements.filter((other) => other !== element),
    ),
  );
  const common = commonAncestor(elements);
  const parts = partsOf(common, elements, peers, kinds);
  const smallest = parts === "rows" || !parts ? common : parts;
  const inside = peers.filter((_, at) => ancestry(elements[at]).includes(smallest));
  const levels = smallest === common ? ancestry(common, LEVELS_TRIED) : [smallest];
  const choice = parts === "rows" ? null : bestRows(levels, inside, kinds);
  const row = choice?.row ?? recordAround(common);
  const rowElements = choice?.rows ?? [row];
  const fields = picks.map((pick, at) => fieldFor(pick, row, rowElements, new Set(peers[at]), kinds));
  const rows = choice ? withoutStrays(choice, fields) : targetFor(row, document, { byWords: false });
  return { rows, rowElements, fields, wholeRows: choice?.whole ?? 1, acrossRows: parts === "rows" };
}

/**
 * Where the values share no element but the list itself, either each row is a run of siblings, and this gives
 * the first of the example's, or the values are from different "rows".
 * @param {Element} common
 * @param {Element[]} elements
 * @param {Element[][]} peers
 * @param {Kinds} kinds
 */
function partsOf(common, elements, peers, kinds) {
  const partOf = (/** @type {Element} */ element) =>
    ancestry(element).find((each) => each.parentNode === common);
  const own = elements.map(partOf);
  const repeats = peers.map(
    (each, at) => new Set(each.map(partOf).filter((part) => part && kinds.alike(part, own[at]) > 0.5)),
  );
  if (own.some((part) => !part) || repeats.some((parts) => parts.size < 2)) return null;
  const ordered = [...common.children].filter((child) => own.includes(child));
  const first = repeats[own.indexOf(ordered[0])];
  return ordered.slice(1).some((part) => first.has(part)) ? "rows" : ordered[0];
}

/**
 * The selector whose matches best give each peer a row of its own. Null if nothing repeats.
 * @param {Element[]} levels what the example's row could be, smallest first
 * @param {Element[][]} peers
 * @param {Kinds} kinds
 * @returns {RowChoice | null}
 */
function bestRows(levels, peers, kinds) {
  const ways = peers.map((column) => column.map((peer) => ancestry(peer)));
  /** @type {RowChoice | null} */
  let best = null;
  for (const [height, row] of levels.entries()) {
    if (row.matches("html, body")) break;
    const choices = cssChoices(row, document).filter(({ css }) => !css.includes(":nth-"));
    const tried = new Set([
      ...choices.slice(0, SELECTORS_TRIED),
      ...choices.filter(({ css }) => !css.includes(" ")),
    ]);
    const isLikeRow = remembered(
      (/** @type {Element} */ each) => kinds.alike(each, row) > 0.5 && kinds.inLikePlaces(row, each),
    );
    let most = 0;
    for (const { css, cost } of tried) {
      const matched = findAll(css);
      if (matched.length < 2 || matched.length > 20 * ways[0].length + 20) continue;
      const shares = sharesOf(new Set(matched), ways);
      const isWhole = (/** @type {Element} */ each) =>
        (shares.get(each) ?? 0) > 0.5 && kinds.alike(each, row) > 0.3;
      // Something with few of the values is a row only if it stands where rows do.
      const isRow = (/** @type {Element} */ each) => isWhole(each) || (shares.has(each) && isLikeRow(each));
      const rows = matched.filter(isRow);
      const strays = matched.filter((each) => !isRow(each) && isShown(each));
      const whole = rows.filter(isWhole).length;
      if (whole < 2 || !rows.includes(row)) continue;
      most = Math.max(most, whole);
      const worth = whole + Math.min(rows.length - whole, whole) / 2;
      const merit = (row.matches(ITEMS) ? 0.15 : 0) + height * 0.002 - cost * 0.06;
      const score = worth - (Math.log2(1 + strays.length) + entangled(strays, rows)) * STRAY_COST + merit;
      if (!best || score > best.score) best = { css, row, rows, strays, whole, score };
    }
    if (best && most && most < best.whole / 2) break;
  }
  return best;
}

/**
 * How many strays are inside a row or around one: a sign that the selector names a style, and not the rows.
 * @param {Element[]} strays
 * @param {Element[]} rows
 */
function entangled(strays, rows) {
  const [own, around] = [new Set(rows), new Set(strays.length ? rows.flatMap((row) => ancestry(row)) : [])];
  return strays.filter((stray) => around.has(stray) || ancestry(stray).some((each) => own.has(each))).length;
}

/**
 * For each row that holds a peer, the share of the columns that it has one of.
 * @param {Set<Element>} matched
 * @param {Element[][][]} ways for each column, the ancestry of each peer
 */
function sharesOf(matched, ways) {
  /** @type {Map<Element, number>} */
  const shares = new Map();
  ways.forEach((column) => {
    const share = 1 / ways.length;
    for (const row of new Set(column.flatMap((way) => way.find((each) => matched.has(each)) ?? []))) {
      shares.set(row, (shares.get(row) ?? 0) + share);
    }
  });
  return shares;
}

/**
 * Narrow the selector so that it leaves out what is no row: headers, adverts, boxes of another kind.
 * @param {{css: string, rows: Element[], strays: Element[]}} choice
 * @param {Columns["fields"]} fields
 * @returns {Target}
 */
export function withoutStrays({ css, rows, strays }, fields) {
  if (!strays.length) return css;
  const marks = strays
    .slice(0, 3)
    .flatMap((stray) => [stray, ...findAll("*", stray).slice(0, 40)].flatMap(namesOf));
  const around = strays.slice(0, 3).flatMap((stray) => ancestry(stray).slice(1).flatMap(namesOf));
  const needs = fields.flatMap(({ target }) => (target ? [{ has: target }] : []));
  /** @type {Target[]} */
  const narrowed = [
    ...needs.map((need) => ({ css, ...need })),
    ...ranked(around).map((name) => `${css}:not(${name} *)`),
    ...ranked(strays.slice(0, 3).flatMap(namesOf)).map((name) => `${css}:not(${name})`),
    ...ranked(marks).flatMap((name) => [
      { css, hasNot: name },
      { css, ...needs[0], hasNot: name },
    ]),
  ];
  /** @type {{target: Target, count: number}} */
  let best = { target: css, count: rows.length + strays.length };
  for (const target of narrowed) {
    const found = new Set(findAll(target).filter(isShown));
    if (found.size < best.count && rows.every((row) => found.has(row))) best = { target, count: found.size };
    if (best.count === rows.length) break;
  }
  return best.target;
}

/** @param {Element} element */
function namesOf(element) {
  return simpleSelectors(element).filter(({ css }) => !/^\w+[.#[]|^(div|span)$/.test(css));
}

/** @param {import("./selectors.js").Choice[]} choices */
function ranked(choices) {
  return [...new Set(choices.sort((a, b) => a.cost - b.cost).map(({ css }) => css))].slice(0, 40);
}

/**
 * The part of the page that a single record fills, so that more of its values can be added later.
 * @param {Element} common
 */
function recordAround(common) {
  const named = (/** @type {Element} */ each) =>
    each.childElementCount > 1 &&
    simpleSelectors(each).some(({ css, cost }) => cost < 4 && findAll(css).length === 1);
  return ancestry(common).find(named) ?? document.body;
}

/**
 * @param {Element[]} these
 * @param {Element[]} those
 */
function sameElements(these, those) {
  return these.length === those.length && these.every((each) => those.includes(each));
}
