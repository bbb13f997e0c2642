// The lists and tables that a page has, for someone who gave no example.

import { select } from "./css.js";
import { Kinds, ancestry } from "./peers.js";
import { isMeaningful } from "./selectors.js";
import { Tables } from "./tables.js";
import { normalise, sourceText } from "./text.js";
import { closest } from "./tree.js";
import { isDisplayed } from "./visibility.js";

/** @typedef {import("./columns.js").Pick & {name: string}} NamedPick */

const LEAST_ROWS = 3;
const MOST_COLUMNS = 6;
const ROWS_COMPARED = 12;
const FURNITURE = "nav, header, footer, aside, [role=navigation], [role=menu], [role=tablist], select, svg";

/**
 * For each list, the values of its first row; the list with the most to read comes first.
 * @returns {NamedPick[][]}
 */
export function likelyLists() {
  const kinds = new Kinds();
  const tables = new Tables();
  const lists = [];
  for (const parent of [document.body, ...select("body *", document)]) {
    for (const children of [parent.children, parent.shadowRoot?.children ?? []]) {
      if (children.length < 2) continue;
      for (const group of Map.groupBy(
        children,
        (child) => `${child.localName}.${child.classList[0]}`,
      ).values()) {
        const rows = group.filter((row) => isDisplayed(row) && sourceText(row).trim());
        const table = rows[0]?.matches("tr, [role=row]") ? tables.around(rows[0]) : null;
        const inTable =
          table && !table.names.every((name) => /^column \d+$/.test(name)) ? tablePicks(table, rows) : [];
        const picks = inTable.length || rows.length < LEAST_ROWS ? inTable : varyingValues(rows, kinds);
        if (picks.length) lists.push({ picks, score: worthOf(rows, picks) * (inTable.length ? 2 : 1) });
      }
    }
  }
  return lists.sort((a, b) => b.score - a.score).map(({ picks }) => picks);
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
  const weight = (closest(rows[0], FURNITURE) ? 0.1 : 1) * (isProse ? 0.1 : 1);
  return Math.min(rows.length, 30) * text * Math.sqrt(picks.length) * weight;
}

/**
 * @param {import("./tables.js").Table} table
 * @param {Element[]} rows
 */
function tablePicks(table, rows) {
  const first = rows.find((row) => table.body.includes(row));
  const cells = (first && table.cells.get(first)) ?? [];
  return table.names.flatMap((name, at) => {
    const element = cells[at];
    return element && element !== cells[at - 1] && !/^column \d+$/.test(name) ? [{ name, element }] : [];
  });
}

/**
 * The texts of the first row that most rows have, and that differ between them.
 * @param {Element[]} rows
 * @param {Kinds} kinds
 * @returns {NamedPick[]}
 */
function varyingValues(rows, kinds) {
  const sample = rows.slice(0, ROWS_COMPARED).map((row) => {
    const seen = new Map();
    const speakers = speakersIn(row).map((element) => {
      const key = ancestry(element, 2)
        .map((each) => `${kinds.of(each).tag}.${each.classList[0]}`)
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
  const fullest = sample
    .slice(0, 3)
    .map(varying)
    .reduce((a, b) => (b.length > a.length * 1.5 ? b : a));
  const elements = fullest.slice(0, MOST_COLUMNS).map(([, element]) => element);
  return elements.map((element) => ({ element, name: nameFor(element, elements) }));
}

/**
 * The outermost elements that have words of their own.
 * @param {Element} element
 * @returns {Element[]}
 */
function speakersIn(element) {
  if (!isDisplayed(element) || element.matches("button, script, style, svg")) return [];
  const nodes = [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes];
  if (nodes.some((node) => node instanceof Text && /[\p{L}\d]{3}|\d/u.test(node.data))) return [element];
  return nodes.flatMap((node) => (node instanceof Element ? speakersIn(node) : []));
}

/**
 * What the page calls the value, as far as it says.
 * @param {Element} element
 * @param {Element[]} all
 */
function nameFor(element, all) {
  const own = ancestry(element, 3).filter((each) =>
    all.every((other) => other === element || !each.contains(other)),
  );
  if (own.some((each) => each.matches("h1, h2, h3, h4, h5, h6, [role=heading]"))) return "title";
  if (element.localName === "time") return "date";
  const names = own.flatMap((each) => [each.getAttribute("itemprop") ?? "", ...each.classList]);
  const name = names.find(
    (each) => each.length > 2 && isMeaningful(each) && !/^(text|col|font|flex)-/.test(each),
  );
  return name?.split(/[-_]+/).findLast((word) => word.length > 2) ?? "text";
}
