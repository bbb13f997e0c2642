// The element that is to another row what an example is to its own.

import { remembered } from "../core/memo.js";
import { CELLS, ancestry, childrenOf, placeOf } from "../suggest/element_similarity.js";
import { normalise, sourceText } from "../core/text.js";
import { isShown } from "../extract/values.js";

/** @typedef {import("./columns.js").Pick} Pick */
/** @typedef {Element[]} Extent a row's element, and the siblings after it that hold the rest of the row */
/** @typedef {{element: Element, way: Element[]}} Spot `way` leads down to the element from the top of its row */

const LEAST_LIKENESS = 0.7;
const ROWS_SAMPLED = 12;
const LOOKS = /** @type {const} */ (["fontSize", "fontWeight", "fontStyle", "color"]);
const LABELS = "dt, th, label, b, strong, [class*=label i]";

const textOf = remembered((/** @type {Element} */ element) => normalise(sourceText(element)));

const lookOf = remembered((/** @type {Element} */ element) => {
  const style = getComputedStyle(element);
  return LOOKS.map((name) => style[name]);
});

export class Counterparts {
  /** @type {Spot[] | undefined} */
  #ownSpots;

  /**
   * @param {Pick} pick
   * @param {Extent} own the example's row
   * @param {Extent[]} all the rows, the example's among them
   * @param {import("../suggest/element_similarity.js").Kinds} kinds
   */
  constructor(pick, own, all, kinds) {
    this.pick = pick;
    this.own = own;
    this.kinds = kinds;
    this.rows = new Set(all.map(([row]) => row));
    const wrappers = pick.attr ? [pick.element] : sayingTheSame(pick.element);
    this.spots = wrappers.map((each) => spotOf(each, own)).filter(({ way }) => own.includes(way[0]));
    // Words before a value are its label if most rows have them too, or the person gave it that name.
    const label = labelOf(pick.element);
    const sample = all.slice(0, ROWS_SAMPLED);
    const having = sample.filter((extent) => extent.some((part) => textOf(part).includes(label)));
    const isNamedSo = label.replace(/\P{L}/gu, "").toLowerCase() === pick.name?.toLowerCase();
    this.label = isNamedSo || (having.length > 1 && having.length * 2 > sample.length) ? label : "";
  }

  /**
   * Null if that row has no such value.
   * @param {Extent} extent
   * @param {number} least how like the example it must be, if it is not in the same place
   */
  in(extent, least = LEAST_LIKENESS) {
    if (extent[0] === this.own[0]) return this.pick.element;
    const twin = this.#inSamePlace(extent);
    if (twin && this.#mayBe(twin)) return this.#hasValue(twin) ? twin : null;
    const others = this.#spotsIn(extent).filter(({ element }) => this.#mayBe(element));
    for (const spot of this.spots) {
      const found = this.#likest(spot, others, least);
      if (found) return found;
    }
    return null;
  }

  /**
   * Where both rows are built alike all the way down, the place settles it.
   * @param {Extent} extent
   */
  #inSamePlace(extent) {
    let [these, those] = [this.own, extent];
    let twin = null;
    for (const step of this.spots[0].way) {
      if (these.length !== those.length || these.some((each, at) => each.localName !== those[at].localName))
        return null;
      twin = those[these.indexOf(step)];
      if (twin !== extent[0] && this.rows.has(twin)) return null;
      const isKnownByPlace = these.length === 1 || twin === extent[0] || step.matches(CELLS);
      if (!isKnownByPlace && this.kinds.alike(step, twin) < 0.5) return null;
      [these, those] = [childrenOf(step), childrenOf(twin)];
    }
    return twin;
  }

  /**
   * The spot most like the example, unless it is more like something else in the example's row.
   * @param {Spot} example
   * @param {Spot[]} others
   * @param {number} least
   */
  #likest(example, others, least) {
    const ranked = others
      .map((spot) => ({ spot, likeness: this.#likeness(example, spot) }))
      .filter(({ likeness }) => likeness >= least)
      .sort((a, b) => b.likeness - a.likeness);
    if (!ranked.length) return null;
    const rivals = (this.#ownSpots ??= this.#spotsIn(this.own)).filter(
      (rival) => !rival.way.includes(example.element) && !example.way.includes(rival.element),
    );
    const isUnclaimed = (/** @type {typeof ranked[0]} */ { spot, likeness }) =>
      this.label || rivals.every((rival) => this.#likeness(rival, spot) <= likeness);
    return ranked.slice(0, 3).find(isUnclaimed)?.spot.element ?? null;
  }

  /**
   * From 0 to about 1, by markup, surroundings, looks and the form of the text.
   * @param {Spot} a
   * @param {Spot} b
   */
  #likeness(a, b) {
    const [x, y] = [a.element, b.element];
    const own = Math.max(this.kinds.alike(x, y), areNamedAlike(x, y) ? 0.6 : 0);
    const isAtOtherDepth = Math.abs(a.way.length - b.way.length) > Math.max(2, a.way.length / 3);
    if (own < 0.3 || isAtOtherDepth || areInOtherColumns(a, b)) return 0;
    const [forms, looks] = [[x, y].map(formOf), [x, y].map(lookOf)];
    const form = forms[0] === forms[1] ? 1 : forms.every(Boolean) ? 0.5 : 0;
    const look = looks[0].filter((each, at) => each === looks[1][at]).length / LOOKS.length;
    // An element with no class or attribute is known by what is around it.
    const weight = this.kinds.of(x).tokens.size ? 3 : 1.5;
    const markup = weight * own + (5 - weight) * this.#waysAlike(a.way, b.way);
    return (markup + look + 1.5 * form) / 7.5 + (turnOf(x) === turnOf(y) ? 0.02 : 0);
  }

  /**
   * Half for the parents, and half for as much of the two ways as can be paired in order.
   * @param {Element[]} these
   * @param {Element[]} those
   */
  #waysAlike(these, those) {
    const [own, other] = [these.slice(0, -1), those.slice(0, -1)];
    if (!own.length || !other.length) return Number(own.length === other.length);
    const alike = (/** @type {number} */ i, /** @type {number} */ j) =>
      i < 0 || j < 0 ? 0 : i + j === 0 ? 1 : this.kinds.alike(own[i], other[j]);
    let paired = Array(other.length + 1).fill(0);
    own.forEach((_, i) => {
      const next = [0];
      other.forEach((_, j) => next.push(Math.max(next[j], paired[j + 1], paired[j] + alike(i, j))));
      paired = next;
    });
    const [i, j] = [own.length - 1, other.length - 1];
    const parents = Math.max(alike(i, j), 0.8 * alike(i, j - 1), 0.8 * alike(i - 1, j));
    return parents / 2 + paired[other.length] / (own.length + other.length);
  }

  /**
   * What could hold the value in a row, leaving out the rows inside it, such as replies.
   * @param {Extent} extent
   */
  #spotsIn(extent) {
    /** @type {Spot[]} */
    const spots = [];
    const visit = (/** @type {Element} */ element, /** @type {Element[]} */ above) => {
      if (element !== extent[0] && this.rows.has(element)) return;
      const way = [...above, element];
      if (this.#hasValue(element)) spots.push({ element, way });
      if (element.localName !== "svg") for (const child of childrenOf(element)) visit(child, way);
    };
    for (const part of extent) visit(part, []);
    return spots;
  }

  /** @param {Element} element */
  #hasValue(element) {
    const { attr } = this.pick;
    return (attr ? element.hasAttribute(attr) : textOf(element) !== "") && isShown(element);
  }

  /** @param {Element} element */
  #mayBe(element) {
    return (
      (!this.label || labelOf(element) === this.label) && isStruck(element) === isStruck(this.pick.element)
    );
  }
}

/**
 * The words that announce a value: the element before it, or its own start up to a colon.
 * @param {Element} element
 */
export function labelOf(element) {
  const start = /^\p{L}[\p{L} ]{1,24}:(?!\/)/u.exec(textOf(element))?.[0];
  const before = labelBefore(element);
  return before ? textOf(before) : (start ?? "");
}

/**
 * The label that stands before the element, or before a wrapper that holds nothing else.
 * @param {Element} element
 */
export function labelBefore(element) {
  const before = sayingTheSame(element).at(-1)?.previousElementSibling;
  const text = before ? textOf(before) : "";
  const isLabel = before?.matches(LABELS) || text.endsWith(":") || (before && isOneOfPairs(before));
  return before && isLabel && /^\D{1,40}$/.test(text) ? before : null;
}

/**
 * Whether the element starts a line of two parts, beside another such line, as in a list of specifications.
 * @param {Element} first
 */
function isOneOfPairs(first) {
  const line = first.parentElement;
  const isPair = (/** @type {Element | null | undefined} */ each) =>
    each?.childElementCount === 2 &&
    each.className === line?.className &&
    each.firstElementChild?.className === first.className;
  return (
    !first.matches("a, h1, h2, h3, h4") &&
    isPair(line) &&
    [line?.previousElementSibling, line?.nextElementSibling].some(isPair)
  );
}

/**
 * A figure's form: "9 com" for "145 comments". Empty for words and prose.
 * @param {Element} element
 */
export function formOf(element) {
  const text = textOf(element);
  if (text.length > 30 || !/\d/.test(text) || /^\p{L}{4,} \p{L}|\p{L}[_-]?\d/u.test(text)) return "";
  return text.replace(/\d[\d.,]*[kKM]?/g, "9").replace(/(\p{L}{3})\p{L}+/gu, "$1");
}

/**
 * The element, and the wrappers around it that add no text.
 * @param {Element} element
 */
export function sayingTheSame(element) {
  const all = ancestry(element, 5);
  const end = all.findIndex((each) => each !== element && !saysOnly(each, element));
  return end < 0 ? all : all.slice(0, end);
}

/**
 * @param {Element} wrapper
 * @param {Element} element
 */
function saysOnly(wrapper, element) {
  // The parent of a row may hold the whole list, which is costly to read for each row.
  return wrapper.childElementCount < 10 && textOf(wrapper) === textOf(element);
}

/**
 * @param {Element} element
 * @param {Extent} extent
 * @returns {Spot}
 */
function spotOf(element, extent) {
  const above = ancestry(element);
  return { element, way: above.slice(0, above.findIndex((each) => extent.includes(each)) + 1).reverse() };
}

/**
 * A name that is a link in one row and not in the next; `price` in one and `price-sale` in the next.
 * @param {Element} a
 * @param {Element} b
 */
function areNamedAlike(a, b) {
  const [these, those] = [a, b].map((each) => each.getAttribute("class") ?? "");
  if (!these || !those || these === those) return Boolean(these && those);
  const words = these.match(/[a-z]{4,}/g) ?? [];
  return formOf(a) !== "" && formOf(a) === formOf(b) && words.some((word) => those.includes(word));
}

/**
 * @param {Spot} a
 * @param {Spot} b
 */
function areInOtherColumns(a, b) {
  const [x, y] = [a, b].map(({ way }) => way.findLast((each) => each.matches(CELLS)));
  if (!x || !y || x.parentElement?.childElementCount !== y.parentElement?.childElementCount) return false;
  return placeOf(x) !== placeOf(y);
}

/**
 * How many siblings with the same tag come before the element.
 * @param {Element} element
 */
function turnOf(element) {
  let turn = 0;
  for (let each = element.previousElementSibling; each && turn < 20; each = each.previousElementSibling) {
    if (each.localName === element.localName) turn++;
  }
  return turn;
}

/**
 * As a former price is.
 * @param {Element} element
 */
function isStruck(element) {
  return (
    formOf(element) !== "" &&
    ancestry(element, 3).some((each) => getComputedStyle(each).textDecorationLine.includes("line-through"))
  );
}
