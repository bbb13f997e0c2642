// The ways to cut a page into rows around the example's values, and the evidence that each row is one.

import { Template } from "./alignment.js";
import { select } from "../core/css.js";
import { remembered } from "../core/memo.js";
import { normalise } from "../core/text.js";
import { highest, isShownNow, partsOf, textOf } from "./parts.js";
import { threadOf } from "./threads.js";
import {
  BOILERPLATE,
  CELLS,
  ancestry,
  childrenOf,
  commonAncestor,
  contentSimilarity,
  kindOf,
  markupSimilarity,
  placeSimilarity,
} from "../suggest/element_similarity.js";

import { Tables, isTableRow } from "../extract/tables.js";

/** @typedef {import("./examples.js").Pick} Pick */
/** @typedef {import("./parts.js").Extent} Extent */
/** @typedef {import("./parts.js").Part} Part */
/** @typedef {Pick[][]} Example for each column, every place on the page that shows its value */
/** @typedef {"element" | "run" | "cells"} Layout a row is one element, a run of siblings, or a table's cells */

/**
 * How well a row matches an example's.
 * @typedef {object} Match
 * @property {number} score above 0 for a row of the same list
 * @property {number} filled the share of the values that it has
 * @property {Element} [value] where its likeliest value is
 */

export const ITEMS = "li, tr, article, [role=listitem], [role=row], [role=article]";

const WEIGHT = { values: 2.4, structure: 1, markup: 1, place: 3.5 };
const MIN_SUM = 5.45;
const ADVERT = /(^|[\s_-])(ads?|advert\w*|sponsor\w*|promo(ted)?)($|[\s_-])/i;
const TOTAL = /^((sub|grand )?totals?|summe|gesamt)\b/i;
const MAX_ANCHORS = 5;
const MAX_LEVELS = 14;
const MAX_RUN = 8;
const MIN_LINKED = 8;
const MAX_ROW_SIZE = 2000;
const MAX_PICKS = 5;
const ROWS_SAMPLED = 30;
const LONG_LIST = 200;
// The evidence for a row that is built like the example's and stands beside it, but shows no like value.
const BARE_TWIN = 0.1;
// The least evidence for such a row if the page names one of its values as it names the example's.
const NAMED_TWIN = 0.5;
const THREAD_PLACE = 0.9;

const tablesOf = remembered(() => new Tables());

/** @param {Element} element a table, or a part of one */
export const tableOf = (element) => tablesOf(document).around(element);

const rowsByText = remembered((/** @type {Map<Element, Extent>} */ rows) => Map.groupBy(rows.keys(), textOf));

/** For each element, the picks at or below it. */
const picksByHolder = remembered((/** @type {Pick[]} */ picks) => {
  /** @type {Map<Element, Pick[]>} */
  const held = new Map();
  for (const pick of picks)
    for (const holder of ancestry(pick.element)) held.get(holder)?.push(pick) ?? held.set(holder, [pick]);
  return held;
});

/** @type {(element: Element) => Element | null} */
const regionOf = remembered((element) => {
  const [, parent] = ancestry(element, 2);
  if (!parent || parent.matches("main, body")) return null;
  return parent.matches(BOILERPLATE) && !parent.parentElement?.closest(ITEMS) ? parent : regionOf(parent);
});

/** The markup without its words, figures and addresses. */
const buildOf = remembered((/** @type {Element} */ element) =>
  (element.outerHTML + (element.shadowRoot?.innerHTML ?? ""))
    .replace(/ (?!class=|style=|hidden=|colspan=)[\w:-]+="[^"]*"/g, "")
    .replace(/>[^<]+/g, (text) => (/\d/.test(text) ? ">9" : /\p{L}/u.test(text) ? ">a" : ">"))
    .replace(/\d+/g, "9"),
);

/** @type {(element: Element) => string} */
const wayOf = remembered((element) =>
  ancestry(element, 2)
    .map((each) => (each === element ? kindOf(each).id : wayOf(each)))
    .join(),
);

/** A guess at what the example's row is, with the elements that would then be rows too. */
export class RowSet {
  /** @type {Map<Element, Part[]>} */
  #parts = new Map();
  /** @type {Map<Element, Match>} */
  #matches = new Map();
  /** @type {Map<string, Element>} */
  #standIns = new Map();
  #minPlace = 0;
  /** @type {Map<Element, Template>} */
  templates = new Map();

  /**
   * @param {Element} head the example's row, or the first element of it
   * @param {Layout} layout
   * @param {Example[]} examples the first is in `head`
   * @param {Element[]} [given] the rows, if they are known
   */
  constructor(head, layout, examples, given) {
    this.head = head;
    this.layout = layout;
    /** The rows inside other rows, such as replies. @type {Set<Element>} */
    this.nested = new Set();
    const likes = given ?? this.#likesOfHead(examples);
    this.extents = new Map(likes.map((row) => [row, extentOf(row, layout, new Set())]));
    if (layout === "run") this.extents = runsOf(likes, head, examples[0], Boolean(given));
    const rows = [...this.extents.keys()];
    // An example that stands alone or in a pair, as featured rows do, says little about where the others are.
    const isBeside = (/** @type {Element} */ row) => row !== head && placeSimilarity(head, row) > 0.75;
    const [first, last] = [rows.find(isBeside), rows.findLast(isBeside)];
    this.#minPlace = first === last ? 0.65 : 0;
    // One value says too little about a row that stands elsewhere.
    const mayBeThread = layout === "element" && examples[0].length > 1;
    const list = mayBeThread && first && last && commonAncestor([head, first, last]);
    /** @type {Set<Element>} */
    this.thread = list ? threadOf(head, rows, list) : new Set();
    this.sample = rows.filter((_, at) => at % Math.ceil(rows.length / ROWS_SAMPLED) === 0);
    const sample = rows.length > 1 ? this.sample.map((row) => this.partsOf(row)) : [];
    for (const example of rows.length > 1 || given ? examples : []) {
      const holdsIt = (/** @type {Element} */ row) => holdsAll(this.extents.get(row) ?? [], example);
      const row = this.templates.size ? rows.findLast((each) => each !== head && holdsIt(each)) : head;
      if (!row || !holdsIt(row)) break;
      const picks = example.map((all) => picksIn(this.extents.get(row) ?? [], all).slice(0, MAX_PICKS));
      this.templates.set(row, new Template(this.partsOf(row), picks, sample));
    }
    this.hasExamples = this.templates.size === examples.length;
  }

  /** @param {Element} row */
  partsOf(row) {
    const parts =
      this.#parts.get(row) ?? partsOf(this.extents.get(row) ?? [], (each) => this.nested.has(each));
    this.#parts.set(row, parts);
    return parts;
  }

  /**
   * In a long list, the first of the rows that are built alike is judged for them all.
   * @type {(row: Element) => Element}
   */
  standInFor = remembered((row) => {
    const { previousElementSibling: before, parentElement: parent } = row;
    if (this.extents.size < LONG_LIST || !parent) return row;
    const build = (this.layout === "run" ? (this.extents.get(row) ?? []) : [row]).map(buildOf);
    const headers = this.layout === "cells" && tableOf(row)?.names;
    const isFirst = !before || !this.extents.has(before);
    const key = [wayOf(parent), isFirst, headers, TOTAL.test(row.textContent.trim()), build].join();
    if (!this.#standIns.has(key)) this.#standIns.set(key, row);
    return this.#standIns.get(key) ?? row;
  });

  /**
   * From -1 to 1: whether this is a row of the same list.
   * @param {Element} candidate
   */
  evidence(candidate) {
    if (this.templates.has(candidate)) return 1;
    const row = this.standInFor(candidate);
    const { score, value } = this.match(row);
    // Of a row and a wrapper that have the same value, one is enough.
    const isRival = (/** @type {Element} */ each) =>
      each !== row &&
      this.extents.has(each) &&
      this.match(each).value === value &&
      this.match(each).score >= score + (each.contains(row) ? 0 : 1e-9);
    return value && ancestry(value).some(isRival) ? -1 : Math.max(-1, Math.min(1, score));
  }

  /** @param {Element} candidate */
  match(candidate) {
    const row = this.standInFor(candidate);
    const match =
      this.#matches.get(row) ?? highest([...this.templates].map((each) => this.compare(row, ...each)));
    this.#matches.set(row, match);
    return match;
  }

  /**
   * @param {Element} row
   * @param {Element} example
   * @param {Template} template
   * @returns {Match}
   */
  compare(row, example, template) {
    const parts = this.partsOf(row);
    const wanted = template.picks.flatMap(([pick]) => (pick && !pick.exists ? [pick] : []));
    const found = parts.length ? wanted.flatMap((pick) => template.counterpart(pick, parts) ?? []) : [];
    const shares = wanted.length ? found.map(({ score }) => score) : [1];
    const [best, count] = [Math.max(0, ...shares), wanted.length || 1];
    const values = found.map(({ part }) => part);
    const place = this.#place(example, row);
    const isTwin = isNamed(row) && markupSimilarity(example, row) > 0.9 && place > 0.9;
    const isSure = isTwin && values.some((part) => template.isNamedLikeValue(part));
    if (!parts.length || this.#isHeading(row, isSure ? Math.max(best, 0.75) : best, values, template.picked))
      return { score: -1, filled: 0 };
    if (!best) return { score: isTwin && template.similarity(parts) > 0.35 ? BARE_TWIN : -1, filled: 0 };
    const isAdvert = (/** @type {Element} */ each) => ADVERT.test(each.getAttribute("class") ?? "");
    const filled = shares.filter((share) => share > 0.2).length / count;
    const score =
      (WEIGHT.values * (filled + shares.reduce((a, b) => a + b) / count)) / 2 +
      WEIGHT.structure * template.similarity(parts) +
      WEIGHT.markup *
        markupSimilarity(example, row) *
        (isNamed(example) || this.layout === "cells" ? 1 : 0.6) +
      WEIGHT.place * place -
      MIN_SUM;
    return {
      score: Math.max(score, isSure ? NAMED_TWIN : -Infinity) - (isAdvert(row) === isAdvert(example) ? 0 : 2),
      filled,
      value: values[0]?.elements[0],
    };
  }

  /**
   * Whether the row names the columns, titles a group or sums up the others.
   * @param {Element} row
   * @param {number} best the evidence for its likeliest value
   * @param {Part[]} found its values
   * @param {Part[]} own the example's
   */
  #isHeading(row, best, found, own) {
    const parts = this.partsOf(row);
    const isOneText = (/** @type {Part[]} */ all) => all.filter(({ form }) => form.length).length === 1;
    const isJustValue =
      this.layout !== "run" && own.some(({ elements }) => textOf(elements[0]) === textOf(this.head));
    if (isOneText(parts) && !isJustValue && best < 0.75) return true;
    if (TOTAL.test(textOf(row)) && isTableRow(row)) return true;
    const isCalledSo = (/** @type {Element} */ each) => /head/i.test(each.getAttribute("class") ?? "");
    if (isCalledSo(row) && !isCalledSo(this.head)) return true;
    // A header comes first, or again in each section, and has words where the example has figures and links.
    const hasLink = (/** @type {Element} */ each) =>
      this.partsOf(each).some(({ elements }) => elements.some((one) => one.matches("a[href]")));
    const isFirst =
      this.layout !== "cells" && !this.extents.has(/** @type {Element} */ (row.previousElementSibling));
    const isRepeated = () => (rowsByText(this.extents).get(textOf(row))?.length ?? 0) > 1;
    const isOnlyOneWithoutLink = () =>
      this.sample.length > MIN_LINKED && this.sample.every((each) => hasLink(each) === (each !== row));
    if (isFirst && isOneText(parts) && isOnlyOneWithoutLink()) return true;
    const hasFigure = (/** @type {Part[]} */ all) => all.some(({ form }) => form.isFigure);
    const figures = this.partsOf(this.head).filter(({ form, isLeaf }) => isLeaf && form.isFigure);
    const lacksFigures = hasFigure(own)
      ? !hasFigure(hasLink(this.head) ? found : parts)
      : figures.length > 1 && !hasFigure(parts);
    return (
      !hasLink(row) &&
      !isOneText(parts) &&
      (lacksFigures || (hasLink(this.head) && !hasFigure(parts) && best < 0.75)) &&
      (isFirst || (hasFigure(own) && !hasFigure(parts) && isRepeated()))
    );
  }

  /**
   * @param {Element} example
   * @param {Element} row
   */
  #place(example, row) {
    const regions = [example, row].map((each) => regionOf(each)?.localName);
    if (regions[0] !== regions[1]) return -1;
    const [a, b] = [example, row].map(
      (each) => (this.nested.has(each) && ancestry(each).findLast((one) => this.nested.has(one))) || each,
    );
    if (this.thread.has(row)) return Math.max(placeSimilarity(a, b), THREAD_PLACE);
    // Rows with the same name and the same build belong together, as pinned topics and the others do.
    const isTwin =
      this.nested.has(row) && contentSimilarity(example, row) > 0.8 && this.partsOf(example).length > 5;
    if (this.layout !== "cells") return Math.max(placeSimilarity(a, b), this.#minPlace, isTwin ? 0.55 : 0);
    // A list that is split over several tables has the same headers in each.
    const [these, those] = [a, b].map((each) => tableOf(each)?.names ?? []);
    const shared = these.filter((name) => those.includes(name)).length / Math.max(these.length, those.length);
    return shared < 0.5
      ? -1
      : shared === 1 && !these.includes("column 2")
        ? 1
        : placeSimilarity(a, b) * Math.sqrt(shared);
  }

  /**
   * The elements that their markup and place alone do not rule out.
   * @param {Example[]} examples
   */
  #likesOfHead(examples) {
    const { head, layout } = this;
    const holdsExample = (/** @type {Element} */ each, /** @type {Example} */ example) =>
      example.some((picks) => picksByHolder(picks).has(each));
    if (layout === "cells")
      return select("tr, [role=row]", document).filter((row) => tableOf(row)?.cells.has(row));
    const siblings = childrenOf(ancestry(head, 2)[1]).filter((each) => markupSimilarity(head, each) > 0.5);
    const all = [...new Set([...select(CSS.escape(head.localName), document), ...siblings])].filter(
      isShownNow,
    );

    const twins = all.filter(
      (each) =>
        isNamed(head) &&
        markupSimilarity(head, each) > 0.7 &&
        (each === head || contentSimilarity(head, each) > 0.6),
    );
    // What stands between a row and its own values is a mere wrapper, and no reply.
    const inner = twins.filter((each) => each !== head && head.contains(each));
    const outer = examples[0].map((picks) =>
      picksIn([head], picks).filter(({ element }) => !inner.some((each) => each.contains(element))),
    );
    if (outer.every((picks, at) => picks.length || !examples[0][at].length)) this.nested = new Set(twins);
    return all.filter((row) => {
      if (this.nested.has(row) || row === head) return true;
      if (row.contains(head) || head.contains(row)) return false;
      const similarity = markupSimilarity(head, row);
      if (similarity > 0.3 && examples.slice(1).some((each) => holdsExample(row, each))) return true;
      return (
        similarity + 2 * placeSimilarity(head, row) > 1.4 &&
        (similarity > 0.5 || row.parentNode === head.parentNode || contentSimilarity(head, row) > 0.3)
      );
    });
  }
}

/**
 * Each element that could be the example's row, with its layout.
 * @param {Example} example
 */
export function rowCandidates(example) {
  const scarcest = example.filter((picks) => picks.length).reduce((a, b) => (b.length < a.length ? b : a));
  const anchors = scarcest.map(({ element, doubt = 0 }) => {
    const way = ancestry(element);
    const height = way.findIndex((each) => holdsAll([each], example));
    const spread = Math.log2(
      1 + Math.min(...example.map((picks) => picksByHolder(picks).get(way[height])?.length ?? 1)),
    );
    const size =
      example.length > 1
        ? Math.log2(2 + Math.min(300, normalise(way[height].textContent.slice(0, 3000)).length)) / 2
        : 0;
    return { way, height, doubt: doubt + spread + size + (regionOf(element) ? 1 : 0) };
  });
  /** @type {Map<string, Set<Element>>} */
  const found = new Map([
    ["element", new Set()],
    ["run", new Set()],
    ["cells", new Set()],
  ]);
  for (const { way, height } of anchors.sort((a, b) => a.doubt - b.doubt).slice(0, MAX_ANCHORS)) {
    for (const each of way.slice(0, height + MAX_LEVELS).filter(mayBeRow)) {
      const table = isTableRow(each) ? tableOf(each) : null;
      const hasHeaders = table?.names.some((name) => !/^column \d+$/.test(name));
      // A grid may draw a row in several parts, of which one stands for the row.
      const holdsAnchor = (/** @type {Element} */ row) =>
        extentOf(row, "cells").some((cell) => way.includes(cell));
      const row = (!table?.cells.has(each) && table?.body.find(holdsAnchor)) || each;
      if (table && (hasHeaders || !holdsAll([row], example)) && holdsAll(extentOf(row, "cells"), example))
        found.get("cells")?.add(row);
      else if (holdsAll([each], example)) found.get("element")?.add(each);
    }
    /** @type {Element | null} */
    let start = way[height - 1];
    for (let back = 0; start && back < MAX_RUN; back++, start = start.previousElementSibling) {
      const [run, rest] = [extentOf(start, "run"), extentOf(start, "run").slice(1)];
      const leads = example.some((picks) => picksIn([run[0]], picks).length);
      if (leads && holdsAll(run, example) && rest.length && !start.matches(CELLS) && !isInLongList(start))
        found.get("run")?.add(start);
    }
  }
  return [...found].flatMap(([layout, heads]) =>
    [...heads].map((head) => ({ head, layout: /** @type {Layout} */ (layout) })),
  );
}

/**
 * Whether the element is the only one of its kind in a row of a long list. No run starts there.
 * @param {Element} element
 */
function isInLongList(element) {
  const [, row, list] = ancestry(element, 3);
  return (
    list?.childElementCount >= LONG_LIST &&
    childrenOf(row).filter((each) => kindOf(each) === kindOf(element)).length === 1
  );
}

/**
 * Most of a large page is no row, and would take long to compare.
 * @param {Element} element
 */
function mayBeRow(element) {
  const [size, pageSize] = [element, document].map((each) => each.getElementsByTagName("*").length);
  return !element.matches("html, body, tbody:only-child") && size < Math.max(MAX_ROW_SIZE, pageSize / 2);
}

/**
 * Whether these are no rows but a piece of each: a cell, a link, one of three bare texts.
 * @param {RowSet} set
 */
export function arePiecesOfRows(set) {
  const { head, layout } = set;
  if (layout !== "element") return false;
  if (head.matches(CELLS)) return set.partsOf(head).length < 4;
  const rows = [...set.extents.keys()];
  const near = rows.slice(
    Math.max(0, rows.indexOf(head) - 2 * ROWS_SAMPLED),
    rows.indexOf(head) + 2 * ROWS_SAMPLED,
  );
  const groups = [
    ...Map.groupBy(
      near.filter((row) => set.evidence(row) > 0),
      (row) => row.parentNode,
    ).values(),
  ];
  const own = groups.find((group) => group.includes(head)) ?? [];
  const isOneText = set.partsOf(head).length === 1;
  if (own.length === 1 || own.length > MAX_RUN || groups.length === 1) return isOneText && own.length === 1;
  // The fields of a record keep their form from one record to the next, and differ from their neighbours.
  const formOf = (/** @type {Element} */ row) =>
    kindOf(row).id +
    set
      .partsOf(row)
      .filter(({ isLeaf }) => isLeaf)
      .map(({ form }) => form.isFigure && form.words)
      .join();
  const even = groups.filter(({ length }) => length === own.length);
  const agreement = (/** @type {number} */ shift) =>
    even.flatMap((group) =>
      group.filter((row, at) => group !== own && formOf(row) === formOf(own[(at + shift) % own.length])),
    ).length;
  return (
    (isOneText && !head.matches("li, a")) ||
    (even.length > 2 && agreement(0) - agreement(1) > 0.3 * even.length * own.length)
  );
}

/** @param {Element} row */
const isNamed = (row) => kindOf(row).tokens.size > 0 || row.matches("li, article");

/** @param {Element} element */
export const isInBoilerplate = (element) => regionOf(element) !== null;

/**
 * The least doubtful first.
 * @param {Extent} extent
 * @param {Pick[]} picks
 */
export function picksIn(extent, picks) {
  const inside = [...new Set(extent)].flatMap((each) => picksByHolder(picks).get(each) ?? []);
  return inside.sort((a, b) => (a.doubt ?? 0) - (b.doubt ?? 0));
}

/**
 * @param {Extent} extent
 * @param {Example} example
 */
export function holdsAll(extent, example) {
  return example.every((picks) => !picks.length || extent.some((each) => picksByHolder(picks).has(each)));
}

/**
 * @param {Element} row
 * @param {Layout} layout
 * @param {Set<Element>} heads where a run ends
 * @returns {Extent}
 */
export function extentOf(row, layout, heads = new Set()) {
  if (layout === "cells")
    return Array.from(tableOf(row)?.cells.get(row) ?? [], (cell) => cell ?? document.createElement("td"));
  const extent = [row];
  for (
    let next = row.nextElementSibling;
    layout === "run" && next && !heads.has(next);
    next = next.nextElementSibling
  )
    if (extent.push(next) === MAX_RUN) break;
  return extent;
}

/**
 * Rows that have no element of their own. One starts at each element that is more like the example's first
 * than like the rest of the example.
 * @param {Element[]} likes
 * @param {Element} head
 * @param {Example} example
 * @param {boolean} areHeads
 */
function runsOf(likes, head, example, areHeads) {
  const run = extentOf(head, "run");
  const tails = run.slice(1, run.findIndex((_, at) => holdsAll(run.slice(0, at + 1), example)) + 1);
  const similarity = (/** @type {Element} */ a, /** @type {Element} */ b) =>
    markupSimilarity(a, b) + contentSimilarity(a, b);
  const starts = (/** @type {Element} */ row) =>
    areHeads || tails.every((tail) => similarity(head, row) > Math.max(1, similarity(tail, row)));
  const heads = new Set(likes.filter(starts));
  // If each has a parent of its own, that is the row.
  const haveParents = !areHeads && new Set([...heads].map((row) => row.parentNode)).size * 1.5 > heads.size;
  return new Map((haveParents ? [] : [...heads]).map((row) => [row, extentOf(row, "run", heads)]));
}
