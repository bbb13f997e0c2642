// New targets for the rows, fields and `next` of an `extract` step, from what it read in a recording.

import { columnsFor } from "../learn/columns.js";
import { piecesIn } from "../suggest/fingerprint.js";
import { likelyLists } from "../learn/lists.js";
import { fixField, rememberField } from "./repair_field.js";
import { nextFor } from "../suggest/detect_next.js";
import { inspectNext } from "../extract/next_page.js";
import {
  ancestry,
  commonAncestor,
  contentSimilarity,
  markupSimilarity,
  placeSimilarity,
} from "../suggest/element_similarity.js";
import { changeOf, findRenames, rememberNames, renamed } from "./renames.js";
import { findList } from "../extract/rows.js";
import { targetOfRows } from "../learn/row_targets.js";
import { loosened, marksOf } from "./fallbacks.js";
import { asMapping, findAll } from "../locate/targets.js";
import { inOrder } from "../core/tree.js";
import { isShown } from "../extract/values.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("../extract/values.js").Field} Field */
/** @typedef {NonNullable<ReturnType<typeof rememberList>>} ListMemory */
/** @typedef {{target: Target, rows: Element[], known: Map<Element, number>}} RowChoice */

const ROWS_REMEMBERED = 100;
const ROWS_PREVIEWED = 5;
const LEVELS_TRIED = 12;
const LISTS_TRIED = 4;

/**
 * @param {Target} target
 * @param {Field[]} fields
 * @param {Target | null} next
 */
export function rememberList(target, fields, next) {
  const all = findList(target, fields).elements;
  if (!all.length) return null;
  const rows = all.slice(0, ROWS_REMEMBERED);
  const pieces = piecesIn(document.body);
  const allRows = new Set(all);
  const owned = pieces.map(([text, holder]) => ({
    text,
    row: ancestry(holder).find((each) => allRows.has(each)),
  }));
  const owners = Map.groupBy(owned, ({ text }) => text);
  const unique = owned.filter(
    ({ text, row }) => row && text.length > 3 && owners.get(text)?.every((each) => each.row === row),
  );
  const byRow = Map.groupBy(unique, ({ row }) => row);
  const others = [...loosened(target), ...marksOf([all[0]]).map((css) => ({ ...asMapping(target), css }))];
  const fallbacks = others.filter((each) => {
    const found = findList(each, fields).elements;
    return found.length === all.length && found.every((row) => allRows.has(row));
  });
  const remembered = fields.map((field) => rememberField(field, rows));
  return {
    fallbacks,
    count: all.length,
    marks: rows.map((row) => [...new Set(byRow.get(row)?.map(({ text }) => text))].slice(0, 40)),
    outside: [...new Set(owned.filter(({ row }) => !row).map(({ text }) => text))],
    fields: remembered,
    names: rememberNames([target, fields, next, fallbacks, remembered.map((each) => each.fallbacks)]),
    hadNext: next !== null && inspectNext(next) !== null,
  };
}

/**
 * What no longer reads as it did, each with its fix if there is a confident one.
 * @param {Target} target
 * @param {Field[]} fields
 * @param {Target | null} next
 * @param {ListMemory} memory
 */
export function fixList(target, fields, next, memory) {
  const renames = findRenames(memory.names);
  const best = bestReading(target, fields, renames, memory);
  if (!best) return [{ path: ["extract"] }];
  /** @type {object[]} */
  const findings = [];
  if (best.target !== target) {
    const proof = best.known.size
      ? `${best.known.size} of them with the same words as in the recording`
      : "in which every field is found";
    const change = changeOf(target, best.target, renames, asMapping(best.target));
    findings.push({ path: ["extract"], ...change, evidence: `matches ${best.rows.length} rows, ${proof}` });
  }
  best.verdicts.forEach(({ state, field, evidence }, at) => {
    const path = ["fields", field.name];
    if (state === "broken") findings.push({ path });
    if (state === "fixed")
      findings.push({ path, ...changeOf(fields[at], field, renames, partsOf(field, fields[at])), evidence });
  });
  if (next && memory.hadNext && !inspectNext(next)) {
    const now = inspectNext(renamed(next, renames)) ? renamed(next, renames) : nextFor(best.rows);
    // A list may really have become too short for a pager.
    if (now)
      findings.push({
        path: ["next"],
        ...changeOf(next, now, renames, asMapping(now)),
        evidence: "is what leads on from these rows",
      });
  }
  const fixed = findings.find((finding) => "evidence" in finding);
  if (fixed && fields.length)
    Object.assign(fixed, {
      preview: previewOf(
        best.target,
        best.verdicts.map(({ field }) => field),
      ),
    });
  return findings;
}

/**
 * Of the targets that could be the rows', the one under which the fields read best.
 * @param {Target} target
 * @param {Field[]} fields
 * @param {Record<string, string>} renames
 * @param {ListMemory} memory
 */
function bestReading(target, fields, renames, memory) {
  let best = null;
  for (const choice of rowChoices(target, fields, renames, coresOf(memory), memory)) {
    const verdicts = fields.map((field, at) => fixField(field, memory.fields[at], { ...choice, renames }));
    const worth = verdicts.reduce(
      (sum, { state, exact }) => sum + (state === "broken" ? 0 : exact ? 1.1 : 1),
      0,
    );
    const isWhole = verdicts.every(({ state }) => state !== "broken");
    // Rows that are neither the old target's nor known by their words must prove themselves by every field.
    const isProven =
      choice.target === target ||
      (choice.known.size > 0 && worth > 0) ||
      (isWhole && (fields.length > 0 || choice.known.size > 0));
    if (isProven && (!best || worth > best.worth)) best = { ...choice, verdicts, worth };
    // Where the old target still finds the rows, other rows that suit a lost field better are not a fix.
    const standsAsItIs = choice.target === target && worth * 2 > fields.length;
    if ((isProven && isWhole) || standsAsItIs) break;
  }
  return best;
}

/**
 * @param {Field} field
 * @param {Field} old
 */
function partsOf({ target, without, column }, old) {
  const hasNewWithout = without && JSON.stringify(without) !== JSON.stringify(old.without);
  return {
    ...(target || column === undefined ? asMapping(target ?? ":scope") : {}),
    ...(column === old.column ? {} : { column }),
    ...(hasNewWithout ? { without: without.length > 1 ? without : without[0] } : {}),
  };
}

/**
 * @param {Target} target
 * @param {Field[]} fields
 */
function previewOf(target, fields) {
  const { elements, values } = findList(target, fields);
  return elements
    .slice(0, ROWS_PREVIEWED)
    .map((row) => Object.fromEntries(values(row).map((value, at) => [fields[at].name, value])));
}

/**
 * For each recorded row that the page still has, the smallest element that holds its words.
 * @param {ListMemory} memory
 */
function coresOf(memory) {
  const holders = Map.groupBy(piecesIn(document.body), ([text]) => text);
  /** @type {Map<number, Element>} */
  const cores = new Map();
  memory.marks.forEach((marks, at) => {
    // A rank or an age may have passed to another row, so the longest mark says where the row is.
    const found = marks.filter((mark) => holders.has(mark)).sort((a, b) => b.length - a.length);
    if (found.join("").length * 2 < marks.join("").length || !found.length) return;
    const [longest] = found.map((mark) => holders.get(mark)?.map(([, holder]) => holder) ?? []);
    cores.set(at, commonAncestor(longest));
  });
  return cores;
}

/**
 * Targets that could be the rows', the likeliest first.
 * @param {Target} target
 * @param {Field[]} fields
 * @param {Record<string, string>} renames
 * @param {Map<number, Element>} cores
 * @param {ListMemory} memory
 * @returns {Generator<RowChoice>}
 */
function* rowChoices(target, fields, renames, cores, memory) {
  const judge = new RowJudge(cores, memory, fields);
  const known = [target, ...renamed([target, ...memory.fallbacks], renames)];
  const texts = known.map((each) => JSON.stringify(each));
  for (const each of known.filter((_, at) => texts.indexOf(texts[at]) === at)) {
    const choice = judge.choiceOf(each);
    if (choice) yield choice;
  }
  if (cores.size) {
    for (let height = 0; height < LEVELS_TRIED * 2; height++) {
      const choice = judge.atHeight(height);
      if (choice) yield choice;
    }
    return;
  }
  for (const picks of likelyLists().slice(0, LISTS_TRIED)) {
    const choice = judge.choiceOf(columnsFor(picks).rows);
    if (choice && choice.rows.length * 2 >= memory.count) yield choice;
  }
}

/** Holds targets to what is known: each recorded row has a match of its own, and what was no row has none. */
class RowJudge {
  /** @type {Map<Element, number>} */
  #rowsHeld = new Map();

  /**
   * @param {Map<number, Element>} cores
   * @param {ListMemory} memory
   * @param {Field[]} fields
   */
  constructor(cores, memory, fields) {
    this.ways = [...cores].map(([at, core]) => ({ at, way: ancestry(core) }));
    for (const each of this.ways.flatMap(({ way }) => way))
      this.#rowsHeld.set(each, (this.#rowsHeld.get(each) ?? 0) + 1);
    this.outside = new Set(memory.outside);
    this.isSamePage = cores.size === memory.count;
    this.fields = fields;
  }

  /**
   * @param {Target} target
   * @returns {RowChoice | null}
   */
  choiceOf(target) {
    const rows = findList(target, this.fields).elements;
    const known = this.#pair(rows);
    const isRight = rows.length && known?.size === this.ways.length && !this.#strays(rows, known).length;
    return isRight ? { target, rows, known } : null;
  }

  /**
   * The best target for rows that stand at this level above the first recorded row's words. Each other row is the
   * element above its own words that is most like that one.
   * @param {number} height
   */
  atHeight(height) {
    const example = this.ways[0].way[height];
    if (!example || example.matches("html, body")) return null;
    const rows = this.ways.flatMap(({ way }) => {
      const own = way.filter((each) => this.#rowsHeld.get(each) === 1);
      const likeness = (/** @type {Element} */ each) =>
        markupSimilarity(example, each) + contentSimilarity(example, each) / 2;
      return own.length ? [own.reduce((a, b) => (likeness(b) > likeness(a) ? b : a))] : [];
    });
    if (!rows.includes(example)) return null;
    const known = /** @type {Map<Element, number>} */ (this.#pair(rows));
    const likes = this.isSamePage ? [] : findAll(CSS.escape(example.localName)).filter(isShown);
    const strays = new Set(this.#strays(likes, known));
    const all = inOrder([...rows, ...likes.filter((each) => !strays.has(each))]);
    return this.choiceOf(
      targetOfRows(example, new Map(all.map((row) => [row, 1])), [this.ways[0].way[0]]).target,
    );
  }

  /**
   * Null if two recorded rows fall in one.
   * @param {Element[]} rows
   */
  #pair(rows) {
    const matched = new Set(rows);
    /** @type {Map<Element, number>} */
    const known = new Map();
    for (const { at, way } of this.ways) {
      const row = way.find((each) => matched.has(each));
      if (row && known.has(row)) return null;
      if (row) known.set(row, at);
    }
    return known;
  }

  /**
   * The matches that are neither recorded rows nor new ones like them.
   * @param {Element[]} rows
   * @param {Map<Element, number>} known
   */
  #strays(rows, known) {
    const others = rows.filter((row) => !known.has(row));
    if (this.isSamePage) return others;
    const examples = [...known.keys()].slice(0, 10);
    return others.filter((row) => {
      const isLike =
        !examples.length ||
        examples.some((each) => markupSimilarity(each, row) > 0.5 && placeSimilarity(each, row) > 0.3);
      if (!isLike || examples.some((each) => row.contains(each))) return true;
      const pieces = piecesIn(row).map(([text]) => text);
      return pieces.filter((text) => this.outside.has(text)).join("").length >= pieces.join("").length * 0.8;
    });
  }
}
