// Which elements are the rows, given the values of one of them.

import { Counterparts, formOf } from "./counterparts.js";
import { select } from "../core/css.js";
import { CELLS, FURNITURE, ancestry, childrenOf, commonAncestor } from "../suggest/element_similarity.js";
import { sourceText } from "../core/text.js";
import { isShown } from "../extract/values.js";

/** @typedef {import("./columns.js").Pick} Pick */
/** @typedef {import("./counterparts.js").Extent} Extent */
/** @typedef {import("../suggest/element_similarity.js").Kinds} Kinds */

/**
 * @typedef {object} Repeat
 * @property {Extent} own the example's row
 * @property {Extent[]} extents every row, in page order
 * @property {number} whole how many of them have most of the values
 */

export const ITEMS = "li, tr, article, [role=listitem], [role=row], [role=article]";

const LEVELS_TRIED = 16;
const CLEAR_LIKENESS = 0.8;
const LONGEST_RUN = 8;
const ADVERT = /(^|[\s_-])(ads?|advert\w*|sponsor\w*|promo(ted)?)($|[\s_-])/i;

/**
 * The ways to cut the page into rows that are as good as any: a card, say, and the wrappers around it.
 * None if nothing repeats.
 * @param {Pick[]} picks
 * @param {Kinds} kinds
 * @returns {Repeat[]}
 */
export function repeatsOf(picks, kinds) {
  const common = commonAncestor(picks.map(({ element }) => element));
  const levels = ancestry(common, LEVELS_TRIED).filter((each) => !each.matches("html, body"));
  const ways = picks.map(({ element }) => ancestry(element));
  const run = asRun(picks, common, kinds);
  let best = run && run.whole > 1 ? [run] : [];
  for (const level of levels) {
    const alike = likesOf(level, kinds);
    // If the same kind of element stands between a row and its own values, that kind is a mere wrapper.
    const inside = new Set(ways.flatMap((way) => way.slice(0, way.indexOf(level))));
    if (alike.length < 2 || alike.some((row) => inside.has(row))) continue;
    const found = judged(
      picks,
      [level],
      alike.map((row) => [row]),
      kinds,
    );
    if (found.whole < 2) continue;
    const [lower] = best;
    const gain = lower ? worthOf(found) - worthOf(lower) : 1;
    if (
      gain > 0 ||
      (lower === run ? gain === 0 : isPartOfRow(lower) || holdsQuotations(found, lower, kinds))
    ) {
      best = [found];
    } else if (gain === 0) best.push(found);
  }
  return best;
}

/**
 * Whether the values come from different rows of a list, each of which has its own of them all.
 * @param {Pick[]} picks
 * @param {Kinds} kinds
 */
export function areAcrossRows(picks, kinds) {
  const homes = partsHolding(picks, commonAncestor(picks.map(({ element }) => element)));
  const [home] = homes;
  if (!home || homes.includes(undefined)) return false;
  const all = likesOf(home, kinds).map((row) => [row]);
  const hasVersion = (/** @type {number} */ at, /** @type {number} */ other) => {
    const [own, there] = [homes[at], homes[other]].map((part) => all.find(([row]) => row === part));
    const found = own && there && new Counterparts(picks[at], own, all, kinds).in(there);
    const isPicked = picks.some(({ element }) => element === found);
    return found && !isPicked && formOf(found) === formOf(picks[at].element);
  };
  return all.length > 2 && homes.some((part, at) => part !== home && hasVersion(at, 0) && hasVersion(0, at));
}

/**
 * Rows that have no element of their own: a heading with what follows it, or two lines of a table.
 * @param {Pick[]} picks
 * @param {Element} common
 * @param {Kinds} kinds
 */
function asRun(picks, common, kinds) {
  const homes = partsHolding(picks, common);
  const head = childrenOf(common).find((child) => homes.includes(child));
  if (!head || homes.includes(undefined)) return null;
  const alike = likesOf(head, kinds).map((row) => [row]);
  const leading = picks.filter((_, at) => homes[at] === head);
  const heads = new Set(judged(leading, [head], alike, kinds).extents.flat());
  if (new Set([...heads].map((each) => each.parentNode)).size * 1.5 > heads.size) return null;
  const extents = [...heads].map((first) => {
    const extent = [first];
    for (let next = first.nextElementSibling; next && !heads.has(next); next = next.nextElementSibling) {
      if (extent.push(next) === LONGEST_RUN) break;
    }
    return extent;
  });
  const own = extents.find(([first]) => first === head) ?? [];
  return homes.every((part) => part && own.includes(part)) ? judged(picks, own, extents, kinds) : null;
}

/**
 * @param {Pick[]} picks
 * @param {Element} common
 */
function partsHolding(picks, common) {
  return picks.map(({ element }) => ancestry(element).find((each) => ancestry(each, 2)[1] === common));
}

/**
 * The elements that, by their markup and their place, could be rows if this is one.
 * @param {Element} row
 * @param {Kinds} kinds
 */
function likesOf(row, kinds) {
  const regionOf = (/** @type {Element} */ element) => {
    const region = ancestry(element).find((each) => each !== element && each.matches(FURNITURE));
    return region && kinds.of(region);
  };
  const isSameKind = (/** @type {Element} */ other) =>
    kinds.alike(row, other) >= 0.6 && kinds.builtAlike(row, other) >= 0.4;
  // The example may be a reply, and any row may have replies.
  const isNamed = kinds.of(row).tokens.size > 0 || row.matches(ITEMS);
  const isThread = (/** @type {Element} */ other) =>
    isNamed && kinds.alike(row, other) > 0.7 && isSameKind(other);
  const top = ancestry(row).findLast(isThread) ?? row;
  const region = regionOf(top);
  /** @type {Set<Element>} */
  const found = new Set();
  const isLike = (/** @type {Element} */ other) => {
    if (kinds.areCousins(row, other))
      return kinds.alike(row, other) >= 0.3 || kinds.builtAlike(row, other) > 0.7;
    if (!isSameKind(other)) return false;
    const isReply = isThread(other) && ancestry(other).some((each) => found.has(each));
    return isReply || kinds.inLikePlaces(row, other) || (isThread(other) && kinds.areCousins(top, other));
  };
  for (const other of select(CSS.escape(row.localName), document)) {
    if (other === row || (isLike(other) && regionOf(other) === region && isShown(other))) found.add(other);
  }
  return [...found];
}

/**
 * Those candidates that have most of the values, or some of them and the markup of one that has most.
 * @param {Pick[]} picks
 * @param {Extent} own
 * @param {Extent[]} candidates
 * @param {Kinds} kinds
 * @returns {Repeat}
 */
function judged(picks, own, candidates, kinds) {
  // Any link is like any other, so the words count.
  const telling = picks.some(({ attr }) => attr !== "href")
    ? picks.filter(({ attr }) => attr !== "href")
    : picks;
  const finders = telling.map((pick) => new Counterparts(pick, own, candidates, kinds));
  const isWhole = (/** @type {Extent} */ extent) => {
    const [alike, built] = [kinds.alike(own[0], extent[0]), kinds.builtAlike(own[0], extent[0])];
    if (alike <= 0.6 && built <= 0.4 && !extent[0].matches("li, dt, tr, article")) return false;
    // The example may have a value that few rows have.
    const isTwin =
      own.length === 1 &&
      kinds.of(own[0]).tokens.size > 0 &&
      alike === 1 &&
      built > 0.7 &&
      kinds.areCousins(own[0], extent[0]);
    const found = finders.filter((each) => each.in(extent, CLEAR_LIKENESS)).length;
    return found * 2 + Number(isTwin) > finders.length;
  };
  const whole = new Set(candidates.filter(isWhole));
  const isRow = (/** @type {Extent} */ extent) =>
    whole.has(extent) || (isIncomplete(extent[0], own[0], kinds) && finders.some((each) => each.in(extent)));
  const extents = candidates.filter((extent) => isAdvert(extent[0]) === isAdvert(own[0]) && isRow(extent));
  if (extents.length > 2 && extents[0][0] !== own[0] && startsWithHeader(extents)) extents.shift();
  return { own, extents, whole: extents.filter((extent) => whole.has(extent)).length };
}

/**
 * Whether something with few of the values is a row all the same.
 * @param {Element} row
 * @param {Element} example
 * @param {Kinds} kinds
 */
function isIncomplete(row, example, kinds) {
  const isNamed = kinds.of(example).tokens.size > 0 || example.matches("li, article");
  if (isNamed && row.parentNode === example.parentNode && kinds.of(row) === kinds.of(example)) return true;
  const isInList =
    kinds.areCousins(row, example) ||
    (kinds.of(row) === kinds.of(example) && kinds.builtAlike(row, example) > 0.8);
  return (
    isInList && kinds.alike(row, example) >= 0.5 && kinds.builtAlike(row, example) > (isNamed ? 0.3 : 0.6)
  );
}

/** @param {Element} row */
function isAdvert(row) {
  return ADVERT.test(row.getAttribute("class") ?? "");
}

/**
 * Whether the first row only names the columns: it alone is called a header, or has no figure and no link.
 * @param {Extent[]} extents
 */
function startsWithHeader(extents) {
  const [first, ...rest] = extents.map(([row]) => row);
  const isCalledSo = (/** @type {Element} */ row) => /head/i.test(row.getAttribute("class") ?? "");
  const hasData = (/** @type {Element} */ row) =>
    /\d/.test(sourceText(row)) || row.matches("a[href], :has(a[href], img)");
  if (isCalledSo(first) && !rest.some(isCalledSo)) return true;
  return first.childElementCount > 1 && !hasData(first) && rest.every(hasData);
}

/** @param {Repeat} repeat */
function worthOf({ extents, whole }) {
  return whole + Math.min(extents.length - whole, whole) / 2;
}

/**
 * Whether these are no rows but a piece of each: a cell, a paragraph, a title.
 * @param {Repeat} repeat
 */
function isPartOfRow({ own, extents }) {
  const [row] = own;
  if (row.matches(`${CELLS}, p:not(:has(> * + *))`)) return true;
  if (!isOneText(row)) return false;
  const groups = Map.groupBy(extents.flat(), (each) => each.parentNode);
  const siblings = groups.get(row.parentNode) ?? [];
  if (groups.size === extents.length) return true;
  if (groups.size < 2 || row.matches("li, a")) return false;
  const areMixed = new Set(siblings.map((each) => formOf(each) === "")).size > 1;
  const areEven = groups.size > 2 && [...groups.values()].every(({ length }) => length === siblings.length);
  return siblings.length < LONGEST_RUN * 2 && (areMixed || areEven);
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isOneText(element) {
  const speakers = childrenOf(element).filter((child) => sourceText(child).trim());
  return speakers.length === 0 || (speakers.length === 1 && isOneText(speakers[0]));
}

/**
 * Whether the page calls these items, and the others found lower down are quotations or comments in them.
 * @param {Repeat} items
 * @param {Repeat} lower
 * @param {Kinds} kinds
 */
function holdsQuotations(items, lower, kinds) {
  const rows = new Set(items.extents.flat());
  const byItem = Map.groupBy(lower.extents, ([row]) => ancestry(row).find((each) => rows.has(each)));
  const hasListInside = (/** @type {Extent[]} */ [[first], ...rest]) =>
    rest.some(([row]) => kinds.areCousins(first, row) && kinds.builtAlike(first, row) > 0.8);
  const areApart = [...byItem.values()].filter(hasListInside).length * 3 < byItem.size;
  const coversThem = (byItem.get(undefined)?.length ?? 0) * 2 < lower.extents.length;
  return items.own[0].matches(ITEMS) && worthOf(items) < worthOf(lower) && coversThem && areApart;
}
