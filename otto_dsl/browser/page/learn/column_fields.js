// The target that finds, in every row, what an example is in its own.

import { Counterparts, formOf, labelBefore, sayingTheSame } from "./counterparts.js";
import { gistOf } from "../suggest/fingerprint.js";
import { ancestry, childrenOf } from "../suggest/element_similarity.js";
import { cheapest, namesOf } from "./row_targets.js";
import { cssChoices, isMeaningful, pathByPosition, simpleSelectors } from "../suggest/selectors.js";
import { isTableRow, labelledValues, valueLabelled } from "../extract/tables.js";
import { findAll } from "../locate/targets.js";
import { normalise, sourceText } from "../core/text.js";
import { attribute, isShown } from "../extract/values.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("./columns.js").Pick} Pick */
/** @typedef {import("./counterparts.js").Extent} Extent */
/** @typedef {{target: Target, cost: number}} Candidate */
/** @typedef {{row: Element, wanted: Element | null}} Sample */

const ROWS_SAMPLED = 80;
const SELECTORS_TRIED = 40;
const MOST_ALTERNATIVES = 3;
const COST = { bareTag: 3.5, several: 3, worded: 5.5, fromEnd: 9, path: 25, missed: 40, wrong: 80 };
const ASIDE = /badge|flag|label|pill|chip|flair|ribbon|sr-only|visually-?hidden|screen-?reader|a11y/i;
const SAYS_MORE = /^[….\s]*((read|show|see) )?more[….\s]*$/i;

/**
 * @param {Pick} given
 * @param {Extent} own the example's row
 * @param {Extent[]} extents all the rows
 * @param {import("../suggest/element_similarity.js").Kinds} kinds
 * @returns {import("./columns.js").Columns["fields"][number]}
 */
export function fieldFor(given, own, extents, kinds) {
  const samplesOf = (/** @type {Pick} */ each) => {
    const finder = new Counterparts(each, own, extents, kinds);
    return sampled(extents, own, kinds).map((extent) => ({ row: extent[0], wanted: finder.in(extent) }));
  };
  const named = asNamed(given, own, kinds);
  const first = samplesOf(named);
  const pick = asWholeText(named, own, first);
  const samples = pick === named ? first : samplesOf(pick);
  const without = pick.attr ? [] : partsLeftOut(pick, samples, kinds);
  const options = {
    ...(pick.attr ? { attr: pick.attr } : {}),
    ...(without.length ? { without } : {}),
    ...(pick.all ? { all: true } : {}),
  };
  const column = pick.attr || pick.all ? null : labelInEveryRow(pick, own, samples);
  if (column) return { column, ...options };
  return pick.element === own[0] ? options : { target: targetOf(pick, samples), ...options };
}

/**
 * For a heading that several rows stand under. Null if no simple path leads to it from the example's row.
 * @param {Element} heading
 * @param {Element[]} rows
 * @returns {Target | null}
 */
export function headingAbove(heading, rows) {
  const paths = sayingTheSame(heading).flatMap(({ localName, classList }) => [
    ...(/^(div|span|p|a|td|tr|li)$/.test(localName) ? [] : [`preceding::${localName}[1]`]),
    ...[...classList]
      .filter(isMeaningful)
      .map((name) => `preceding::${localName}[contains(@class, '${name}')][1]`),
  ]);
  const leadsThere = (/** @type {string} */ xpath) => {
    const found = rows.slice(0, ROWS_SAMPLED).flatMap((row) => findAll({ xpath }, row));
    const isInRow = (/** @type {Element} */ each) => rows.some((row) => row.contains(each));
    return found.some((each) => each.contains(heading)) && !found.some(isInRow);
  };
  const xpath = paths.find(leadsThere);
  return xpath ? { xpath } : null;
}

/**
 * Ways to reach the element from its row, or a wrapper that says the same.
 * @param {Pick} pick
 * @param {Element} row
 * @returns {Candidate[]}
 */
export function candidatesFor(pick, row) {
  const { root, way } = wayTo(pick.element, row);
  const elements = pick.attr || pick.without || pick.all ? [pick.element] : sayingTheSame(pick.element);
  return elements.slice(0, 4).flatMap((element) => {
    if (element === root)
      return way
        ? [{ target: way, cost: 3 }, ...byWords(element, "", way)]
        : [{ target: ":scope", cost: COST.path }];
    if (!ancestry(element).includes(root)) return [];
    const choices = cssChoices(element, root);
    const byCss = [
      ...choices.slice(0, SELECTORS_TRIED),
      ...choices.slice(SELECTORS_TRIED).filter(({ css }) => /^\S+$|:nth-/.test(css)),
      ...byNeighbours(element, root),
      { css: pathByPosition(element, root), cost: COST.path },
    ].map(({ css, cost }) => ({
      target: `${way} ${css}`.trim(),
      // The first link or paragraph of a row may well be another one on the next page.
      cost: cost + (/^(a|p|b|i|li|div|span)$/.test(css) ? COST.bareTag : 0),
    }));
    return [...byCss, ...byWords(element, simpleSelectors(element)[0].css, way)];
  });
}

/**
 * The example's row first. In a long list, one row of each build comes before a second of any.
 * @param {Extent[]} extents
 * @param {Extent} own
 * @param {import("../suggest/element_similarity.js").Kinds} kinds
 */
function sampled(extents, own, kinds) {
  const others = extents.filter(([row]) => row !== own[0]);
  const builds = Map.groupBy(others, (extent) => extent.map((part) => kinds.buildOf(part)).join());
  return [...new Set([own, ...[...builds.values()].map(([one]) => one), ...others])].slice(0, ROWS_SAMPLED);
}

/**
 * The `th` or `dt` that the value stands after, if that is how every row has it.
 * @param {Pick} pick
 * @param {Extent} own
 * @param {Sample[]} samples
 */
function labelInEveryRow(pick, [row], samples) {
  const isIt = (/** @type {Element | undefined} */ value, /** @type {Element | null} */ wanted) =>
    wanted ? value !== undefined && sayingTheSame(wanted).includes(value) : !value;
  const [label] =
    (isTableRow(row) ? [] : [...labelledValues(row)]).find(([, value]) => isIt(value, pick.element)) ?? [];
  return label && samples.every((each) => isIt(valueLabelled(label, each.row), each.wanted)) ? label : null;
}

/**
 * The best target, and then others for the rows in which it finds nothing.
 * @param {Pick} pick
 * @param {Sample[]} samples
 * @returns {Target}
 */
function targetOf(pick, samples) {
  /** @type {Target[]} */
  const chosen = [];
  for (let open = samples; chosen.length < MOST_ALTERNATIVES;) {
    const [{ row, wanted } = { row: null, wanted: null }] = open.filter((each) => isDue(pick, each.wanted));
    if (!row || !wanted) break;
    const best = bestFor({ ...pick, element: wanted }, row, open);
    if (chosen.length && (best.wrong.length || JSON.stringify(best.target).includes(":nth-"))) break;
    chosen.push(best.target);
    open = open.filter((each) => each.row !== row && !findAll(best.target, each.row).some(isShown));
  }
  return chosen.length > 1 ? { anyOf: chosen } : chosen[0];
}

/**
 * A row that has words where the example has a figure, such as "discuss" for "3 comments", may go without.
 * @param {Pick} pick
 * @param {Element | null} wanted
 */
function isDue(pick, wanted) {
  return wanted !== null && Boolean(pick.attr || !formOf(pick.element) || /\d/.test(sourceText(wanted)));
}

/**
 * @param {Pick} pick
 * @param {Element} row the one that holds the pick
 * @param {Sample[]} samples
 */
function bestFor(pick, row, samples) {
  const said = (/** @type {Element} */ each) =>
    (pick.attr ? attribute(each, pick.attr) : gistOf(each)) || null;

  /** @param {Candidate} candidate */
  function tried({ target, cost }) {
    const inOwnRow = findAll(target, row).filter(isShown);
    if (!inOwnRow.length || !sayingTheSame(pick.element).includes(inOwnRow[0])) return [];
    /** @type {Element[]} */
    const wrong = [];
    let missed = 0;
    for (const { row: other, wanted } of samples) {
      const found = findAll(target, other).find(isShown);
      const value = found ? said(found) : null;
      if (value === (wanted && said(wanted))) continue;
      if (found && value) wrong.push(found);
      else missed += isDue(pick, wanted) ? 1 : 0.05;
    }
    const faults = missed * COST.missed + wrong.length * COST.wrong;
    return [
      {
        target,
        wrong,
        base: cost,
        cost:
          cost +
          faults +
          (inOwnRow.length > 1 === Boolean(pick.all) ? 0 : pick.all ? COST.wrong : COST.several),
      },
    ];
  }

  const all = candidatesFor(pick, row).flatMap(tried);
  const mistaken = all.filter(({ wrong }) => wrong.length).sort((a, b) => a.base - b.base);
  const narrowed = mistaken.slice(0, 3).flatMap(({ target, base, wrong }) => {
    if (typeof target !== "string") return [];
    const around = namesOf(ancestry(wrong[0], 3).slice(1)).map((name) => ({ ...name, css: `${name.css} *` }));
    const names = [...namesOf([wrong[0]]), ...around, { css: ":last-child", cost: COST.fromEnd }];
    return names.flatMap(({ css, cost }) => tried({ target: `${target}:not(${css})`, cost: base + cost }));
  });
  const lastResort = { target: pathByPosition(pick.element, row), wrong: [row], cost: Infinity };
  return cheapest([lastResort, ...all, ...narrowed]);
}

/**
 * The row itself, or the later sibling that holds the element, with the CSS that leads there.
 * @param {Element} element
 * @param {Element} row
 */
export function wayTo(element, row) {
  const holders = ancestry(element);
  const hops = [];
  /** @type {Element | null} */
  let root = row;
  while (root && !holders.includes(root)) {
    root = root.nextElementSibling;
    hops.push(`+ ${root?.localName}`);
  }
  return { root: root ?? row, way: hops.join(" ") };
}

/**
 * By being last, by what it follows, or by the heading in it.
 * @param {Element} element
 * @param {Element} root
 */
function byNeighbours(element, root) {
  const { parentElement: parent, previousElementSibling: before, localName: tag } = element;
  const outer = !parent || parent === root ? "" : simpleSelectors(parent)[0].css;
  const heading = tag === "a" && element.querySelector("h1, h2, h3, h4");
  const isLast = before && !element.nextElementSibling;
  return [
    ...(heading ? [{ css: `a:has(${heading.localName})`, cost: 4 }] : []),
    ...(isLast ? [{ css: `${outer} > ${tag}:last-child`.trim(), cost: COST.fromEnd }] : []),
    ...namesOf(before ? [before] : []).map(({ css, cost }) => ({ css: `${css} + ${tag}`, cost: cost + 6 })),
  ];
}

/**
 * By the label before the value, or by the unit, label or currency in it.
 * @param {Element} element
 * @param {string} css
 * @param {string} way
 * @returns {Candidate[]}
 */
function byWords(element, css, way) {
  const text = normalise(sourceText(element));
  const [, ...words] = /^[\d.,]+k? (\p{L}{3,}?)s?$|^(\p{L}[\p{L} ]{1,24}:) |^(\p{Sc})\s?\d/u.exec(text) ?? [];
  const contains = words.find(Boolean);
  const label = labelBefore(element);
  /** @type {Candidate[]} */
  const found = [];
  if (label && label === element.previousElementSibling && !way) {
    const before = { css: label.localName, text: normalise(sourceText(label)) };
    found.push({ target: { css: `+ ${element.localName}`, in: before }, cost: COST.worded });
  }
  // A shop's currency changes with its visitor.
  const cost = COST.worded + (words[2] ? 10 : 0);
  if (contains) found.push({ target: { css: `${way} ${css}`.trim(), contains }, cost });
  return found;
}

/**
 * A bare `span` is an accident of this row: the value is what the named element around it says.
 * @param {Pick} pick
 * @param {Extent} own
 * @param {import("../suggest/element_similarity.js").Kinds} kinds
 * @returns {Pick}
 */
function asNamed(pick, own, kinds) {
  const isBare = (/** @type {Element} */ each) => each.localName === "span" && !kinds.of(each).tokens.size;
  if (pick.attr || pick.without || !isBare(pick.element)) return pick;
  const wrapper = ancestry(pick.element).find((each) => !isBare(each));
  if (!wrapper || own.includes(wrapper)) return pick;
  const without = childrenOf(wrapper).filter((part) => isAside(part) && !part.contains(pick.element));
  const saysTheSame = gistOf(wrapper).length === [pick.element, ...without].map(gistOf).join("").length;
  return saysTheSame ? { ...pick, element: wrapper, ...(without.length ? { without } : {}) } : pick;
}

/**
 * The example may be a text of one paragraph where other rows have several.
 * @param {Pick} pick
 * @param {Extent} own
 * @param {Sample[]} samples
 * @returns {Pick}
 */
function asWholeText(pick, own, samples) {
  const [element, wrapper] = sayingTheSame(pick.element);
  const goesOn = (/** @type {Sample} */ { wanted }) =>
    wanted?.matches(
      "p:has(+ :is(p:not([class]), ul, ol, blockquote, pre)), :is(blockquote, ul, ol, pre) + p",
    );
  const isProse = !pick.attr && element.localName === "p" && wrapper && !own.includes(wrapper);
  return isProse && samples.some(goesOn) ? { ...pick, element: wrapper } : pick;
}

/**
 * What the person left out of the example, and what other rows add to the value: a badge, a "Read more".
 * @param {Pick} pick
 * @param {Sample[]} samples
 * @param {import("../suggest/element_similarity.js").Kinds} kinds
 */
function partsLeftOut(pick, samples, kinds) {
  const isKept = (/** @type {Element} */ part) =>
    isAside(part) && gistOf(part) && isShown(part) && !pick.without?.includes(part);
  const kept = new Set(
    findAll("*", pick.element)
      .filter(isKept)
      .map((part) => kinds.of(part)),
  );
  /** @type {(element: Element, whole: Element) => Element[]} */
  const asidesIn = (element, whole) =>
    childrenOf(element).flatMap((part) => {
      if (!gistOf(part) || !isShown(part)) return [];
      const isExtra = isAside(part) && !kept.has(kinds.of(part)) && gistOf(part) !== gistOf(whole);
      return isExtra ? [part] : asidesIn(part, whole);
    });
  const given = (pick.without ?? []).map((part) => selectorOfPart(part, pick.element));
  const added = samples.flatMap(({ wanted }) =>
    wanted ? asidesIn(wanted, wanted).map((part) => selectorOfPart(part, wanted)) : [],
  );
  return [...new Set([...given, ...added])].filter(
    (css) => given.includes(css) || !/^(a|div|span)$/.test(css),
  );
}

/** @param {Element} part */
function isAside(part) {
  const saysMore = part.localName === "a" && SAYS_MORE.test(sourceText(part));
  return saysMore || part.matches("button, [role=button]") || ASIDE.test(part.getAttribute("class") ?? "");
}

/**
 * A name that no part of another kind has.
 * @param {Element} part
 * @param {Element} whole
 */
function selectorOfPart(part, whole) {
  const name = [...part.classList].find((each) => ASIDE.test(each));
  if (name) return `.${CSS.escape(name)}`;
  const choices = simpleSelectors(part);
  const isOwn = (/** @type {import("../suggest/selectors.js").Choice} */ { css }) =>
    !/^(a|div|span)$/.test(css) && findAll(css, whole).every((each) => each.className === part.className);
  return (choices.find(isOwn) ?? choices[0]).css;
}
