// A new target for one field of `extract`.

import { candidatesFor } from "../learn/column_fields.js";
import { sayingTheSame } from "../learn/parts.js";
import { formsOf, gist, gistOf } from "../suggest/fingerprint.js";
import { renamed, sharesInCommon } from "./renames.js";
import { simpleSelectors } from "../suggest/selectors.js";
import { loosened, namesInRow } from "./fallbacks.js";
import { Tables } from "../extract/tables.js";
import { findAll } from "../locate/targets.js";
import { isShown, valueOf } from "../extract/values.js";

/** @typedef {import("../extract/values.js").Field} Field */

/**
 * @typedef {object} FieldMemory
 * @property {unknown[]} values in each row
 * @property {(string | null)[]} gists what the element that it read said, in each row
 * @property {Field[]} fallbacks others that gave the same values
 * @property {boolean} hasLookalike whether another column of those rows had values of the same form
 */

/**
 * The rows of the live page, and for some of them, which row of the recording each is.
 * @typedef {{rows: Element[], known: Map<Element, number>, renames: Record<string, string>}} LiveRows
 */

/** @typedef {{state: "unchanged" | "fixed" | "broken", field: Field, evidence?: string, exact?: boolean}} Verdict */

const ROWS_SEARCHED = 3;
const ROWS_COMPARED = 30;
const MAX_ALTERNATIVES = 3;
const SAME_FORM = 0.6;
// Enough for a target that has other evidence on its side.
const SIMILAR_FORM = 0.3;
const ELEMENTS_COMPARED = 30;

/**
 * @param {Field} field
 * @param {Element[]} rows
 * @returns {FieldMemory}
 */
export function rememberField(field, rows) {
  const values = columnOf(field, rows);
  const gists = rows.map((row) => {
    const [element] = field.target ? findAll(field.target, row) : [row];
    return element ? gistOf(element) : null;
  });
  return {
    values,
    gists,
    fallbacks: fallbacksOf(field, rows, values),
    hasLookalike: columnsOfForm(field, rows, values).length !== 1,
  };
}

/**
 * @param {Field} field
 * @param {Element[]} rows
 * @param {unknown[]} values
 */
function fallbacksOf(field, rows, values) {
  const row = rows[values.findIndex(isFilled)];
  if (!row || !field.target || field.column !== undefined) return [];
  const found = findAll(field.target, row);
  const element = found.find(isShown) ?? found[0];
  const targets = [
    ...loosened(field.target),
    ...namesInRow(element, row, !field.attr && !field.html && !field.fields),
  ];
  return distinct(targets.map((target) => ({ ...field, target }))).filter((fallback) =>
    same(columnOf(fallback, rows), values),
  );
}

/**
 * The fallback that most of those which still find something agree with, if no other column comes close.
 * @param {Field[]} fallbacks
 * @param {Element[]} rows
 */
function agreedFallback(fallbacks, rows) {
  const columns = [
    ...Map.groupBy(fallbacks, (fallback) => gist(JSON.stringify(columnOf(fallback, rows)))).values(),
  ];
  const [best, second] = columns.sort((a, b) => b.length - a.length);
  return best && best.length >= 2 * (second?.length ?? 0) ? best[0] : null;
}

/**
 * @param {Field} field
 * @param {FieldMemory} memory
 * @param {LiveRows} live
 * @returns {Verdict}
 */
export function fixField(field, memory, live) {
  const known = [...live.known.keys()];
  const wanted = known.map((row) => memory.values[live.known.get(row) ?? 0]);
  const isExact = (/** @type {Field} */ each) =>
    wanted.some(isFilled) && columnOf(each, known).every((value, at) => same(value, wanted[at]));
  const translated = renamed(field, live.renames);
  const isRenamed = JSON.stringify(translated) !== JSON.stringify(field);
  if (isExact(field)) return { state: "unchanged", field, exact: true };
  // A field that found nothing in the recording left nothing to go by, unless its names have changed.
  if (!memory.values.some(isFilled)) return { state: "unchanged", field };

  const isDistinctive =
    new Set(wanted.filter(isFilled).map(String)).size > 1 || !memory.hasLookalike || field.exists;
  const fallbacks = renamed(memory.fallbacks, live.renames);
  const exact =
    [translated, ...fallbacks].find(isExact) ??
    (isDistinctive && bySameValues(translated, memory, live, wanted));
  if (exact) {
    const evidence = `gives the recorded value in ${known.length === 1 ? "the row" : `all ${known.length} rows`} that both pages have`;
    return { state: "fixed", field: exact, evidence, exact: true };
  }
  const keepsForm = (/** @type {Field} */ each) =>
    hasForm(columnOf(each, live.rows), memory.values, field.attr === undefined ? SIMILAR_FORM : 0);
  if (isRenamed && keepsForm(translated) && !contradicts(translated, known, wanted)) {
    return {
      state: "fixed",
      field: translated,
      evidence: "is renamed: it is in the same place, with values of the same form",
    };
  }
  if (!isRenamed && keepsForm(field) && !contradicts(field, known, wanted))
    return { state: "unchanged", field };
  // A fallback that the author never meant may find the right one of several elements by luck alone.
  const meant = new Set(loosened(translated.target ?? "").map((target) => JSON.stringify(target)));
  const isUsable = (/** @type {Field} */ each) =>
    field.all ||
    meant.has(JSON.stringify(each.target)) ||
    columnOf({ ...each, all: true }, live.rows).every(isOneValue);
  const fallback = agreedFallback(
    fallbacks.filter((each) => isUsable(each) && keepsForm(each) && !contradicts(each, known, wanted)),
    live.rows,
  );
  if (fallback) {
    const evidence = "gave the same values in the recording, and still gives values of that form";
    return { state: "fixed", field: fallback, evidence };
  }
  const columns = memory.hasLookalike ? [] : columnsOfForm(field, live.rows, memory.values);
  if (columns.length !== 1 || contradicts(columns[0], known, wanted)) return { state: "broken", field };
  return {
    state: "fixed",
    field: columns[0],
    evidence: "is the only column, on either page, with values of this form",
  };
}

/**
 * A target, or a few as alternatives, that gives each known row just the value that it had.
 * @param {Field} field
 * @param {FieldMemory} memory
 * @param {LiveRows} live
 * @param {unknown[]} wanted
 */
function bySameValues(field, memory, live, wanted) {
  const known = [...live.known.keys()];
  let open = known.filter((_, at) => isFilled(wanted[at]));
  /** @type {Field[]} */
  const chosen = [];
  while (open.length && chosen.length < MAX_ALTERNATIVES) {
    /** @type {{variant: Field, left: Element[]} | null} */
    let best = null;
    const tried = open.slice(0, ROWS_SEARCHED).flatMap((row) => {
      const at = live.known.get(row) ?? 0;
      return variantsFor(field, row, live.rows, memory.values[at], memory.gists[at]);
    });
    for (const variant of distinct(tried)) {
      const whole = joined([...chosen, variant]);
      const isWrong = (/** @type {Element} */ row, /** @type {number} */ at) => {
        const [value] = columnOf(whole, [row]);
        return isFilled(value) && !same(value, wanted[at]);
      };
      if (known.some(isWrong)) continue;
      const left = open.filter((row) => !isFilled(columnOf(variant, [row])[0]));
      if (left.length < (best?.left ?? open).length) best = { variant, left };
      if (!left.length) break;
    }
    if (!best) return null;
    chosen.push(best.variant);
    open = best.left;
  }
  return chosen.length && !open.length ? joined(chosen) : null;
}

/**
 * Ways to read this value in this row, the most readable first.
 * @param {Field} field
 * @param {Element} row
 * @param {Element[]} rows
 * @param {unknown} value
 * @param {string | null} said what the element said that the value was read from
 * @returns {Field[]}
 */
function variantsFor(field, row, rows, value, said) {
  if (field.column !== undefined)
    return (new Tables().around(row)?.names ?? []).map((column) => ({ ...field, column }));
  const [first] = [value].flat();
  const own = { ...field, target: undefined, all: false };
  const variants = elementsOf(row, rows).flatMap((element) => {
    const gives = (/** @type {Field} */ each) => same(columnOf(each, [element])[0], first);
    const fits = field.attr
      ? element.hasAttribute(field.attr)
      : gistOf(element) === said ||
        (typeof first === "string" && gistOf(element).includes(gist(first).slice(0, 20)));
    if (!fits || (field.exists && gistOf(element) !== said)) return [];
    const parts = field.without
      ? findAll("*", element)
          .slice(0, 60)
          .flatMap((part) => simpleSelectors(part).slice(0, 3))
      : [];
    const withouts = [field.without, ...parts.sort((a, b) => a.cost - b.cost).map(({ css }) => [css])].filter(
      (without) => gives({ ...own, without }),
    );
    return withouts
      .slice(0, 6)
      .flatMap((without) => targetsOf(element, row, field).map((each) => ({ ...each, without })));
  });
  return variants
    .sort((a, b) => a.cost - b.cost)
    .map(({ target, without }) => ({ ...field, target, without }));
}

/**
 * One field for each column of these rows whose values have the form of those given.
 * @param {Field} field
 * @param {Element[]} allRows
 * @param {unknown[]} values
 * @returns {Field[]}
 */
function columnsOfForm(field, allRows, values) {
  if (field.exists || field.fields || field.html || field.without || field.column !== undefined) return [];
  const rows = allRows.slice(0, ROWS_COMPARED);
  const lengths = values.flat().flatMap((value) => (typeof value === "string" ? [value.length] : []));
  const couldFit = (/** @type {Element} */ element) => {
    const [value] = columnOf({ name: "", attr: field.attr }, [element]);
    const isOwn = !field.attr || element.hasAttribute(field.attr);
    return (
      isOwn &&
      typeof value === "string" &&
      value.length >= Math.min(...lengths) / 2 &&
      value.length <= Math.max(...lengths) * 2
    );
  };
  const targets = rows
    .slice(0, 2)
    .flatMap((row) =>
      elementsOf(row, allRows)
        .filter((element) => couldFit(element) && (field.attr || sayingTheSame(element).length === 1))
        .slice(0, ELEMENTS_COMPARED)
        .flatMap((element) => targetsOf(element, row, field).slice(0, 5)),
    )
    .sort((a, b) => a.cost - b.cost);
  /** @type {{field: Field, values: unknown[], fit: number}[]} */
  const columns = [];
  for (const variant of distinct(targets.map(({ target }) => ({ ...field, target })))) {
    const found = columnOf(variant, rows);
    if (!hasForm(found, values)) continue;
    const column = { field: variant, values: found, fit: formOverlap(found, values) };
    const agree = (/** @type {unknown[]} */ other) =>
      found.filter((value, at) => isFilled(value) && same(value, other[at])).length;
    const twin = columns.findIndex((other) => agree(other.values) * 2 > found.filter(isFilled).length);
    if (twin < 0) columns.push(column);
    else if (column.fit > columns[twin].fit + 0.02) columns[twin] = column;
  }
  return columns.map((column) => column.field);
}

/**
 * Whether two columns are filled about as often, vary about as much, and have values of the same forms.
 * @param {unknown[]} found
 * @param {unknown[]} recorded
 * @param {number} minimum the share of forms that they must have in common
 */
function hasForm(found, recorded, minimum = SAME_FORM) {
  const filled = (/** @type {unknown[]} */ values) => values.filter(isFilled).length / values.length;
  const varies = (/** @type {unknown[]} */ values) =>
    new Set(values.filter(isFilled).map((value) => JSON.stringify(value))).size > 1;
  if (!found.some(isFilled) || filled(found) < filled(recorded) / 2) return false;
  if (!formsOf(recorded).length) return true;
  return (varies(found) || !varies(recorded) || found.length < 3) && formOverlap(found, recorded) >= minimum;
}

/**
 * @param {unknown[]} these
 * @param {unknown[]} those
 */
function formOverlap(these, those) {
  return sharesInCommon(formsOf(these), formsOf(those));
}

/**
 * Whether the field's words differ from those recorded for the same rows. Figures may well have changed.
 * @param {Field} field
 * @param {Element[]} known
 * @param {unknown[]} wanted
 */
function contradicts(field, known, wanted) {
  const found = columnOf(field, known);
  const isFigure = (/** @type {unknown} */ value) =>
    typeof value === "string" && value.length < 30 && /^\P{L}*\d/u.test(value);
  const differing = found.filter(
    (value, at) => !same(value, wanted[at]) && !(isFigure(value) && isFigure(wanted[at])),
  );
  return differing.length > known.length / 5;
}

/**
 * The row's own elements, and those of the siblings that stand between it and the next row.
 * @param {Element} row
 * @param {Element[]} rows
 */
function elementsOf(row, rows) {
  const roots = [row];
  for (let next = row.nextElementSibling; next && roots.length < 4; next = next.nextElementSibling) {
    const sibling = next;
    if (rows.some((other) => sibling.contains(other))) break;
    roots.push(sibling);
  }
  return roots.flatMap((root) => [root, ...findAll("*", root)]);
}

/**
 * @param {Element} element
 * @param {Element} row
 * @param {Field} field
 * @returns {{target: Field["target"], cost: number}[]}
 */
function targetsOf(element, row, field) {
  if (element === row) return [{ target: undefined, cost: 0 }];
  return candidatesFor({ element, attr: field.attr, without: [] }, row).sort((a, b) => a.cost - b.cost);
}

/**
 * @param {Field[]} alternatives
 * @returns {Field}
 */
function joined(alternatives) {
  if (alternatives.length === 1) return alternatives[0];
  return { ...alternatives[0], target: { anyOf: alternatives.map(({ target }) => target ?? ":scope") } };
}

/** @param {Field[]} fields */
function distinct(fields) {
  return [...new Map(fields.map((field) => [JSON.stringify(field), field])).values()];
}

/**
 * @param {Field} field
 * @param {Element[]} rows
 */
function columnOf(field, rows) {
  const tables = new Tables();
  return rows.map((row) => valueOf(field, row, tables));
}

/** @param {unknown} value */
function isFilled(value) {
  return value !== null && value !== false && !(Array.isArray(value) && !value.length);
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function same(a, b) {
  const plain = (/** @type {unknown} */ value) =>
    JSON.stringify(value, (_, each) => (typeof each === "string" ? gist(each) : each));
  return a === b || plain(a) === plain(b);
}

/** @param {unknown} values */
function isOneValue(values) {
  return new Set([values].flat().map((value) => JSON.stringify(value))).size < 2;
}
