// The target that matches a given set of rows, and nothing else.

import { remembered } from "../core/memo.js";
import { ancestry, childrenOf, commonAncestor } from "../suggest/element_similarity.js";
import { cssChoices, pathByPosition, simpleSelectors } from "../suggest/selectors.js";
import { findAll } from "../locate/targets.js";
import { isShown } from "../extract/values.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("../suggest/selectors.js").Choice} Choice */
/** @typedef {{target: Target, cost: number}} Named the cost counts rows missed and strays matched */

const SELECTORS_TRIED = 30;
const SELECTORS_NARROWED = 4;
const MOST_KINDS = 3;
const COST = { bareTag: 3, narrowing: 1.5, path: 22, stray: 30, missed: 60 };

const shownMatches = remembered((/** @type {string} */ css) => findAll(css).filter(isShown));

/**
 * @param {Element} example one of the rows
 * @param {Element[]} rows
 * @param {Element[]} values elements of the example that tell a row from what is none
 * @returns {Named}
 */
export function targetOfRows(example, rows, values) {
  const wanted = new Set(rows);
  const tried = selectorsFor(example, rows).map(({ css, cost }) => {
    const strays = shownMatches(css).filter((each) => !wanted.has(each));
    const missed = rows.length - (shownMatches(css).length - strays.length);
    return { css, strays, cost: cost + missed * COST.missed };
  });
  const roughly = (/** @type {typeof tried[0]} */ { cost, strays }) =>
    cost + 2 * Math.log2(1 + strays.length);
  const asTheyAre = tried.map(({ css, cost, strays }) => ({ target: css, cost: cost + costOf(strays) }));
  /** @type {Named} */
  let best = cheapest(asTheyAre);
  for (const each of tried.sort((a, b) => roughly(a) - roughly(b)).slice(0, SELECTORS_NARROWED)) {
    if (!each.strays.length || roughly(each) >= best.cost) continue;
    const narrow = withoutStrays(each.css, each.strays, values);
    best = cheapest([best, { target: narrow.target, cost: roughly(each) + narrow.cost }]);
  }
  return best;
}

/**
 * @template {{cost: number}} T
 * @param {T[]} choices
 */
export function cheapest(choices) {
  return choices.reduce((a, b) => (b.cost < a.cost ? b : a));
}

/**
 * Narrow a selector so that it leaves out what is no row: headers, adverts, boxes of another kind.
 * @param {string} css
 * @param {Element[]} strays
 * @param {Element[]} values
 * @returns {Named}
 */
function withoutStrays(css, strays, values) {
  const some = [strays[0], strays[strays.length >> 1], strays[strays.length - 1]];
  const one = css.includes(",") ? `:is(${css})` : css;
  const needs = namesOf(values.flatMap((value) => ancestry(value, 2))).slice(0, 6);
  const inside = namesOf(some.flatMap((stray) => findAll("*", stray).slice(0, 40)));
  /** @type {(names: Choice[], extra: number, target: (name: string) => Target) => Named[]} */
  const using = (names, extra, target) =>
    names.map((name) => ({ target: target(name.css), cost: name.cost + extra }));
  const narrowed = [
    ...using(namesOf(some), 0, (name) => `${one}:not(${name})`),
    ...using(needs, 0.5, (has) => ({ css, has })),
    ...using(
      namesOf(some.flatMap((stray) => ancestry(stray).slice(1))),
      1,
      (name) => `${one}:not(${name} *)`,
    ),
    ...using(inside, 1.5, (hasNot) => ({ css, hasNot })),
    ...using(inside, 5, (hasNot) => ({ css, has: needs[0]?.css, hasNot })),
    { target: `${one}:not(:first-child)`, cost: 6 },
  ].sort((a, b) => a.cost - b.cost);
  const unwanted = new Set(strays);
  const count = shownMatches(css).length - strays.length;
  /** @type {Named} */
  let best = { target: css, cost: costOf(strays) };
  for (const { target, cost } of narrowed) {
    if (cost >= best.cost) break;
    const found = findAll(target).filter(isShown);
    const left = found.filter((each) => unwanted.has(each));
    if (found.length - left.length === count) best = cheapest([best, { target, cost: cost + costOf(left) }]);
  }
  return best;
}

/** @param {Element[]} strays */
function costOf(strays) {
  return COST.stray * Math.log2(1 + strays.length);
}

/**
 * @param {Element} example
 * @param {Element[]} rows
 * @returns {Choice[]}
 */
function selectorsFor(example, rows) {
  const choices = cssChoices(example, document)
    .filter(({ css }) => !css.includes(":nth-"))
    // A tag alone is right on this page by luck, and less likely to be so on the next.
    .map(({ css, cost }) => ({
      css,
      cost: cost + (/^(div|span|li|p|a|tr| |>)+$/.test(css) ? COST.bareTag : 0),
    }));
  const tag = CSS.escape(example.localName);
  const byChild = namesOf(childrenOf(example).slice(0, 8)).slice(0, 4);
  return [
    ...choices.slice(0, SELECTORS_TRIED),
    ...choices.slice(SELECTORS_TRIED).filter(({ css }) => !css.includes(" ")),
    ...byChild.map(({ css, cost }) => ({ css: `${tag}:has(> ${css})`, cost: cost + 6 })),
    ...ofEachKind(rows),
    ...fromTheList(example, rows),
  ];
}

/**
 * Rows of two or three kinds, each with a name of its own.
 * @param {Element[]} rows
 */
function ofEachKind(rows) {
  const wanted = new Set(rows);
  /** @type {Choice[]} */
  const parts = [];
  for (let open = rows; open.length;) {
    const [first] = open;
    const part = cssChoices(first, document)
      .slice(0, SELECTORS_TRIED)
      .find(({ css }) => !css.includes(":nth-") && shownMatches(css).every((each) => wanted.has(each)));
    if (!part || parts.push(part) > MOST_KINDS) return [];
    const named = new Set([first, ...shownMatches(part.css)]);
    open = open.filter((row) => !named.has(row));
  }
  const cost = parts.reduce((sum, part) => sum + part.cost + COST.narrowing, 0);
  return [{ css: parts.map(({ css }) => css).join(", "), cost }];
}

/**
 * Child by child, from the element that holds all the rows.
 * @param {Element} example
 * @param {Element[]} rows
 */
function fromTheList(example, rows) {
  const above = ancestry(example).slice(1);
  const list = commonAncestor([above[0], rows[0], rows[rows.length - 1]]);
  const between = above.slice(0, above.indexOf(list)).reverse();
  const steps = [...between.map((each) => CSS.escape(each.localName)), simpleSelectors(example)[0].css];
  const path = list === document.body ? "body" : `body > ${pathByPosition(list, document)}`;
  const starts = [...cssChoices(list, document).slice(0, 6), { css: path, cost: COST.path }];
  return starts.map(({ css, cost }) => ({ css: [css, ...steps].join(" > "), cost: cost + 5 + steps.length }));
}

/**
 * What these elements are called, the best names first.
 * @param {Element[]} elements
 */
export function namesOf(elements) {
  const names = elements
    .flatMap(simpleSelectors)
    .filter(({ css }) => !/^[\w-]+[.#[]|^(div|span|html|body)$/.test(css))
    .sort((a, b) => a.cost - b.cost);
  return [...new Map(names.map((name) => [name.css, name])).values()].slice(0, 40);
}
