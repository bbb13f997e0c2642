// The lists and tables that a page has, for someone who gave no example.

import { formOf, labelOf } from "./counterparts.js";
import { select } from "../core/css.js";
import { FURNITURE, ancestry, childrenOf } from "../suggest/element_similarity.js";
import { ITEMS } from "./detect_rows.js";
import { simpleSelectors } from "../suggest/selectors.js";
import { Tables, isTableRow } from "../extract/tables.js";
import { findAll } from "../locate/targets.js";
import { normalise, sourceText } from "../core/text.js";
import { closest, parentOf, shownChildren } from "../core/tree.js";
import { isDisplayed } from "../core/visibility.js";

/** @typedef {import("./columns.js").Pick & {name: string}} NamedPick */

const LEAST_ROWS = 3;
const MOST_COLUMNS = 6;
const ROWS_COMPARED = 12;
const VAGUE =
  /^(cell|col|row|item|text|link|color|value|wrap\w*|container|content|inner|root|line|box|muted|primary|secondary|mui\w+)$/i;

/**
 * For each list, the values of one of its first rows; the list with the most to read comes first.
 * @returns {NamedPick[][]}
 */
export function likelyLists() {
  const tables = new Tables();
  const lists = [];
  for (const parent of [document.body, ...select("body *", document)]) {
    for (const rows of groupsIn(parent)) {
      const table = isTableRow(rows[0]) ? tables.around(rows[0]) : null;
      const inTable = table && table.body.length > 1 ? tablePicks(table, rows) : [];
      const hasHeaders = table?.names.some((name) => !/^column \d+$/.test(name));
      const picks = hasHeaders || !areEnough(rows) ? inTable : varyingValues(rows);
      const score = picks.length && worthOf(rows, picks) * (inTable.length ? 2 : 1);
      if (score) lists.push({ picks, score, isMenu: closest(parent, FURNITURE) !== null });
    }
  }
  const proper = lists.filter(({ isMenu }) => !isMenu);
  return (proper.length ? proper : lists).sort((a, b) => b.score - a.score).map(({ picks }) => picks);
}

/**
 * Two things side by side are a list only if they are clearly of one kind.
 * @param {Element[]} rows
 */
function areEnough(rows) {
  const isItem = (/** @type {Element} */ row) => row.matches(ITEMS) && speakersIn(row).length > 2;
  return rows.length >= LEAST_ROWS || rows.every(isItem);
}

/**
 * The children that have something to read, by their tag and first class.
 * @param {Element} parent
 */
function groupsIn(parent) {
  const children = parent.matches("select, svg, svg *, thead tr, tr:not(:has(> td))")
    ? []
    : childrenOf(parent);
  if (children.length < 2) return [];
  const keyOf = (/** @type {Element} */ child) =>
    child.localName +
    (child.matches("li, article") ? "" : `.${child.classList[0]?.replace(/\d+|^(odd|even)$/g, "")}`);
  return [...Map.groupBy(children, keyOf).values()]
    .map((group) =>
      group.length < 2 ? [] : group.filter((row) => isDisplayed(row) && sourceText(row).trim()),
    )
    .filter((rows) => rows.length > 1);
}

/**
 * @param {Element[]} rows
 * @param {NamedPick[]} picks
 */
function worthOf(rows, picks) {
  const text = picks.reduce(
    (sum, { element }) => sum + Math.min(normalise(sourceText(element)).length, 60),
    0,
  );
  const isProse = rows[0].matches("p, span, br, td, code, pre");
  return Math.min(rows.length, 30) * text * Math.sqrt(picks.length) * (isProse ? 0.1 : 1);
}

/**
 * @param {import("../extract/tables.js").Table} table
 * @param {Element[]} rows
 */
function tablePicks(table, rows) {
  const [cells = [], others = []] = table.body.slice(0, 2).map((row) => table.cells.get(row));
  if (!rows.includes(table.body[0]) && !rows.includes(table.body[1])) return [];
  return table.names.flatMap((name, at) => {
    const [element, below] = [cells[at], others[at]];
    if (!element || element === cells[at - 1]) return [];
    // "Download" in every row says nothing, but where it leads does.
    const [link] = below && sourceText(below) === sourceText(element) ? findAll("a[href]", element) : [];
    const leadsApart = link && below?.querySelector("a")?.getAttribute("href") !== link.getAttribute("href");
    return leadsApart || /^column \d+$/.test(name) ? [] : [{ name, element }];
  });
}

/**
 * The texts of one row that most rows have, and that differ between them.
 * @param {Element[]} rows
 * @returns {NamedPick[]}
 */
function varyingValues(rows) {
  if (rows.slice(0, 2).every(holdsList)) return [];
  const sample = rows.slice(0, ROWS_COMPARED).map((row) => {
    const seen = new Map();
    const speakers = [row, ...restOf(row, rows)].flatMap(speakersIn).map((element) => {
      const key = ancestry(element, 2)
        .map((each) => (each === row ? "" : `${each.localName}.${each.classList[0]}`))
        .join(" ");
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return /** @type {[string, Element]} */ ([`${key} ${seen.get(key)}`, element]);
    });
    return new Map(speakers);
  });
  const varying = (/** @type {Map<string, Element>} */ row) =>
    [...row].filter(([key]) => {
      const texts = sample
        .flatMap((other) => other.get(key) ?? [])
        .map((each) => normalise(sourceText(each)));
      return texts.length > sample.length / 2 && new Set(texts).size > 1;
    });
  // The first row may be a header.
  const fullest = [sample[1], sample[0], ...sample.slice(2, 3)]
    .map(varying)
    .reduce((a, b) => (b.length > a.length ? b : a));
  const byText = new Map(
    fullest.toReversed().map(([, element]) => [normalise(sourceText(element)), element]),
  );
  const distinct = fullest
    .map(([, element]) => element)
    .filter((each) => byText.get(normalise(sourceText(each))) === each);
  const elements = distinct.slice(0, MOST_COLUMNS);
  const titled = elements.find(isHeading) ?? elements.find((each) => !formOf(each));
  return elements.map((element) => ({ element, name: nameFor(element, elements, element === titled) }));
}

/**
 * Whether the element is a section or a line of a grid, whose own children are the rows.
 * @param {Element} element
 */
function holdsList(element) {
  if (element.matches("ul, ol, dl, :has(> table > thead, > thead)")) return true;
  const isRecord = (/** @type {Element} */ each) =>
    each.matches(":has(a, img, h2, h3, h4)") && speakersIn(each).length > 1;
  return groupsIn(element).some(
    (group) =>
      group.length + 1 >= element.childElementCount &&
      group.every(
        (each) =>
          isRecord(each) &&
          each.childElementCount === group[0].childElementCount &&
          each.className === group[0].className,
      ),
  );
}

/**
 * The sibling that goes with a row, where every row has one: a definition, or a second line of a table.
 * @param {Element} row
 * @param {Element[]} rows
 */
function restOf(row, rows) {
  const [first, second] = rows.map((each) => each.nextElementSibling);
  const isPaired =
    first && first !== rows[1] && second && second !== rows[2] && first.localName === second.localName;
  return isPaired && row.nextElementSibling ? [row.nextElementSibling] : [];
}

/**
 * The outermost elements that have words of their own, or are a figure in pieces.
 * @param {Element} element
 * @returns {Element[]}
 */
function speakersIn(element) {
  if (element.matches("button, script, style, svg") || !isDisplayed(element)) return [];
  const nodes = [...shownChildren(element)];
  if (nodes.some((node) => node instanceof Text && /\p{L}{3}|\d|\p{Lo}/u.test(node.data))) {
    const speaker = (element.localName === "slot" && parentOf(element)) || element;
    const links = nodes.filter((node) => node instanceof HTMLAnchorElement && node.textContent?.trim());
    // In "12 points by Ann", the link is the value.
    const isCaption = nodes.every((node) => !(node instanceof Text) || /^\W*\p{L}{0,6}\W*$/u.test(node.data));
    if (!isCaption || !links.length) return [speaker];
  }
  const isInPieces = element.matches("span") && /^\p{Sc}[\d.,]+$/u.test(normalise(sourceText(element)));
  return isInPieces ? [element] : nodes.flatMap((node) => (node instanceof Element ? speakersIn(node) : []));
}

/** @param {Element} element */
function isHeading(element) {
  return ancestry(element, 3).some((each) => each.matches("h1, h2, h3, h4, h5, h6, [role=heading]"));
}

/**
 * What the page calls the value, as far as it says; or else what it looks like.
 * @param {Element} element
 * @param {Element[]} all
 * @param {boolean} isTitle
 */
function nameFor(element, all, isTitle) {
  if (isTitle && isHeading(element)) return "title";
  if (element.localName === "time") return "date";
  if (!isTitle && labelOf(element).endsWith(":")) return labelOf(element);
  const own = ancestry(element, 3).filter((each) =>
    all.every((other) => other === element || !each.contains(other)),
  );
  const names = own
    .flatMap(simpleSelectors)
    .flatMap(({ css, cost }) =>
      cost < 3 ? (/^(?:\.|\[itemprop=|\[data-testid=)([\w-]+)\]?$/.exec(css)?.[1] ?? []) : [],
    );
  const words = names
    .filter((name) => !/^(sc|css)-/.test(name))
    .flatMap((name) => name.split(/[-_]+/).reverse());
  const form = formOf(element);
  const byForm = /\p{Sc}/u.test(form)
    ? "price"
    : form
      ? (/\p{L}{3,}/u.exec(sourceText(element))?.[0] ?? "number")
      : "text";
  return words.find((word) => word.length > 2 && !VAGUE.test(word)) ?? (isTitle ? "title" : byForm);
}
