// Reading a list while scrolling through it.
//
// A list may load more rows, fill them in late, drop those out of sight or reuse their elements, and two rows
// may look alike. So rows are not told apart by content: each step finds the last row taken, the bookmark, and
// takes what follows it. A grid adds two things: see numbered_rows.js and wide_grids.js.

import { drawnFrames, isStill, nextChange } from "../core/mutations.js";
import { Failure } from "../core/failure.js";
import { begin, continueStep, isRequesting } from "../activity/reaction.js";
import { newRef, refOf } from "../core/refs.js";
import { WideGrid } from "./wide_grids.js";
import { coversTable } from "./grids.js";
import { NumberedRows, isNumbered } from "./numbered_rows.js";
import { asColumns, findList } from "./rows.js";
import { isMissing } from "./values.js";
import { Scroller, isPinned } from "./scroller.js";
import { Row } from "./list_row.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {import("./values.js").Field} Field */

const STEP_MS = 100;
const GRID_STEP_MS = 500;
const FRAMES_MS = 40;
// How long a row in view is given to fill in, and how long while the page has a request under way.
const WAIT_MS = { partial: [FRAMES_MS, 2000], stale: [150, 2000], blank: [1000, 10000] };
// After this many rows have kept their gaps through a long wait, the requests are about something else.
const MAX_USELESS_WAITS = 2;
// A grid may fill in its cells over many frames. One that changes for longer than this is showing live values.
const MAX_DRAWING_MS = 1000;
const MAX_PAUSE_MS = 3000;
const BOOKMARKS = 8;

/** @type {Map<string, Harvest>} */
const harvests = new Map();

/**
 * Scroll on, and give the rows that this brings: none, if they take a while.
 * @param {Target} target
 * @param {Field[]} fields
 * @param {{id: string, begun: boolean, atOnce: number, scrollsAgain: boolean}} progress
 */
export async function step(target, fields, { id, begun, atOnce, scrollsAgain }) {
  let harvest = harvests.get(id);
  if (!harvest) {
    if (begun) throw lost("The page was replaced");
    harvests.set(id, (harvest = new Harvest(target, fields)));
    begin();
    await harvest.rewind();
  }
  if (scrollsAgain) await harvest.scrollAgain();
  const started = performance.now();
  /** @type {{rows: Row[], loaded: boolean}[]} */
  const batches = [];
  const maxMs = harvest.isGrid ? GRID_STEP_MS : STEP_MS;
  for (let count = 0; count < atOnce && performance.now() - started < maxMs;) {
    // A grid may draw a frame late. To go back to Python for each screenful would take longer than to wait.
    const rows = await harvest.step(batches.length && !harvest.isGrid ? 0 : STEP_MS);
    if (!rows.length) break;
    count += rows.length;
    if (batches.length && !harvest.hadToLoad) batches[0].rows.push(...rows);
    else batches.push({ rows, loaded: harvest.hadToLoad });
    if (harvest.hadToLoad) break;
  }
  return {
    headers: harvest.headers,
    batches: batches.map(({ rows, loaded }) => ({
      columns: asColumns(rows.map((row) => row.values)),
      refs: rows.map((row) => harvest.refOf(row)),
      loaded,
    })),
    atEnd: harvest.atEnd,
    fixedLength: harvest.hasFixedLength,
    declared: harvest.declared,
  };
}

/**
 * Put the list back where it was before the harvest.
 * @param {string} id
 */
export function finish(id) {
  harvests.get(id)?.scrollBack();
  harvests.delete(id);
}

class Harvest {
  /** @type {Row[]} the last rows taken, the latest first */
  #bookmarks = [];
  /** @type {WeakMap<Element, string>} */
  #fingerprintWhenTaken = new WeakMap();
  /** @type {Set<string>} */
  #fingerprints = new Set();
  /** @type {Scroller | null} */
  #scroller = null;
  #taken = 0;
  #drawn = 0;
  #firstLength = 0;
  #lengthWhenExhausted = Infinity;
  #reusesElements = false;
  #movedAt = 0;
  #uselessWaits = 0;
  #pauseMs = FRAMES_MS;
  #hasTakenHere = false;
  #startedAt = 0;
  #hasDrawn = false;
  #numbers = new NumberedRows();
  /** @type {import("./tables.js").Table | null} */
  #table = null;
  /** @type {WideGrid | null} */
  #wide = null;
  /** @type {string[] | null} */
  headers = null;
  /** Whether the list grew longer to hold the rows last taken. */
  hadToLoad = false;
  /** Whether the end of the list is in view, with no row left to take. */
  atEnd = false;
  /** @type {number | null} how many rows the grid says that the list has */
  declared = null;

  /**
   * @param {Target} target
   * @param {Field[]} fields
   */
  constructor(target, fields) {
    this.target = target;
    this.fields = fields;
    // A picture's address is often a stand-in until the picture comes into view.
    this.readsPictures = /"attr":"src(set)?"/.test(JSON.stringify(fields));
  }

  get isGrid() {
    return this.#table !== null;
  }

  /** Whether the list made room for all its rows from the start, and so has no more to load. */
  get hasFixedLength() {
    return this.#taken > 2 * this.#drawn && this.#scroller?.length === this.#firstLength;
  }

  async rewind() {
    this.#look();
    this.#firstLength = this.#scroller?.length ?? 0;
    this.#startedAt = this.#scroller?.top ?? 0;
    if (this.#moveTo(-this.#firstLength)) {
      await drawnFrames();
      // Until it has redrawn, a list that draws only what is in view still shows its middle.
      const redrawn = () => this.#look().some(({ place }) => place.top < (this.#scroller?.bottom ?? 0));
      while (!redrawn() && (await nextChange(WAIT_MS.stale[0]))) if (this.#idleMs > WAIT_MS.blank[0]) break;
    }
    this.#wide = this.#table && (await WideGrid.survey(this.#table, this.fields));
  }

  scrollBack() {
    this.#wide?.scrollBack();
    this.#moveTo(this.#startedAt);
  }

  /**
   * A grid may use a row's element again for another row. A later step must not act on that one.
   * @param {Row} row
   */
  refOf({ element, index, fingerprint }) {
    if (!this.#table) return refOf(element);
    if (index === null) {
      const isSame = () => !this.#reusesElements || this.#look().some(isThatRow);
      const isThatRow = (/** @type {Row} */ row) =>
        row.element === element && row.fingerprint === fingerprint;
      return newRef(element, isSame);
    }
    return newRef(element, (now) => (now.ariaRowIndex ?? String(index)) === String(index));
  }

  /** @param {number} waitMs how long to go on looking for rows */
  async step(waitMs) {
    const started = performance.now();
    // A feed asks for more when its end comes into view, so it must first see that end pushed out of view.
    if (this.#hasTakenHere && this.hadToLoad && !this.#reusesElements) await drawnFrames();
    if (this.#hasTakenHere) await this.#moveToBookmarkAndWait();
    this.#hasTakenHere = false;
    for (;;) {
      const drawn = this.#look();
      const fresh = this.#following(drawn);
      const { ready, waiting } = this.#readyOf(fresh ?? []);
      if (this.#hasLedTooFar(fresh)) {
        this.#numbers.stopLeading();
        this.#moveToBookmark();
        continue;
      }
      if (ready.length) {
        if (!this.#wide && this.#taken > 2 * this.#drawn)
          this.#numbers.measureLead(drawn, ready[0], this.#scroller?.top ?? 0);
        const whole = this.#wide
          ? await this.#wide.complete(ready, () => ({ rows: this.#look(), table: this.#table }))
          : ready;
        return this.#take(whole, whole.length === fresh?.length);
      }
      if (!waiting && this.#idleMs >= this.#pauseMs) {
        if (fresh) this.#moveOn();
        else this.#moveBack();
      }
      if (waiting) this.atEnd = false;
      const leftMs = started + waitMs - performance.now();
      if (leftMs <= 0 || this.atEnd) return [];
      if (waiting) this.#hasDrawn = await this.#letDraw();
      else await nextChange(Math.min(FRAMES_MS / 2, Math.ceil(leftMs)));
    }
  }

  /**
   * Whether the next rows are not drawn, or are above the view with gaps that may fill only in view.
   * @param {Row[] | null} fresh
   */
  #hasLedTooFar(fresh) {
    const top = this.#scroller?.top ?? 0;
    const isSkipped = (/** @type {Row} */ row) =>
      row.place.top < top && this.#flawOf(row) && (this.#hasDrawn || this.#idleMs >= MAX_DRAWING_MS);
    return this.#numbers.lead > 0 && (!fresh || fresh.some(isSkipped));
  }

  /** Whether the page has had its chance to fill in rows. On a busy computer, time does not show that. */
  async #letDraw() {
    if (this.#table) return isStill();
    await drawnFrames();
    return true;
  }

  get #idleMs() {
    return performance.now() - this.#movedAt;
  }

  /** The rows that are drawn now, as a person reads them. */
  #look() {
    const { elements, headers, table, values } = findList(
      this.target,
      this.#wide?.fields ?? this.fields,
      this.#wide?.columns,
    );
    if (!elements.length) return [];
    this.headers = headers;
    this.#drawn = elements.length;
    const isWholeTable = table && (this.#taken ? this.isGrid : coversTable(table, elements));
    this.#table = isWholeTable ? table : null;
    // A grid's first and last rows may be pinned outside the box that scrolls.
    this.#scroller = new Scroller(elements[table ? elements.length >> 1 : elements.length - 1]);
    const indexed = this.#table?.isIndexed ? this.#table : null;
    const indexOf = (/** @type {Element} */ row) =>
      indexed?.cells.has(row) ? indexed.rows.get(row)?.index : null;
    const rows = this.#scroller
      .placesOf(elements)
      .map((place, at) => new Row(elements[at], place, values, indexOf(elements[at]) ?? null));
    this.declared = this.#table && this.#numbers.note(this.#table, elements);
    if (rows.every(isNumbered)) return rows;
    const shuffled = rows.some((row, at) => at > 0 && row.place.bottom <= rows[at - 1].place.top + 1);
    if (!shuffled) return rows;
    return rows.sort((a, b) => Math.round(a.place.top - b.place.top) || a.place.left - b.place.left);
  }

  /**
   * The rows not yet taken, or null when no bookmark is among them.
   * @param {Row[]} rows
   */
  #following(rows) {
    if (rows.length && rows.every(isNumbered) && this.#bookmarks.every(isNumbered))
      return this.#numbers.after(this.#bookmarks[0], rows);
    if (!this.#bookmarks.length) return rows;
    for (const bookmark of this.#bookmarks) {
      const found = this.#find(bookmark, rows);
      if (!found) continue;
      bookmark.place = found.place;
      const at = rows.indexOf(found);
      // Columns of unequal length grow above the bookmark too.
      const beside = rows
        .slice(0, at)
        .filter((row) => row.place.left !== found.place.left && !this.#fingerprintWhenTaken.has(row.element))
        .filter((row) => !this.#fingerprints.has(row.fingerprint));
      return [...beside, ...rows.slice(at + 1).filter((row) => !this.#isTakenAndMoved(row))];
    }
    return null;
  }

  /**
   * @param {Row} bookmark
   * @param {Row[]} rows
   */
  #find(bookmark, rows) {
    const { fingerprint } = bookmark;
    const inPlace = rows.find((row) => row.distanceTo(bookmark) < 2);
    if (inPlace?.fingerprint === fingerprint) return inPlace;
    const same = this.#reusesElements ? undefined : rows.find((row) => row.element === bookmark.element);
    if (same?.fingerprint === fingerprint) return same;
    const reach =
      this.#fingerprints.size === this.#taken ? Infinity : bookmark.place.bottom - bookmark.place.top;
    const alike = rows.filter((row) => row.distanceTo(bookmark) < reach && row.fingerprint === fingerprint);
    // Failing those, the row is where it was and has changed what it says.
    return alike.sort((a, b) => a.distanceTo(bookmark) - b.distanceTo(bookmark))[0] ?? inPlace;
  }

  /**
   * A pinned row travels with the scroll, and rows in columns overtake one another as pictures load.
   * @param {Row} row
   */
  #isTakenAndMoved(row) {
    if (!this.#isAsTaken(row)) return false;
    const keepsItsRows = this.#drawn >= this.#taken && this.#scroller?.length !== this.#firstLength;
    return isPinned(row.element) || (keepsItsRows && this.#fingerprints.size === this.#taken);
  }

  /**
   * A row's fingerprint needs its values, which are slow to read for every row of a long feed.
   * @param {Row} row
   */
  #isAsTaken(row) {
    const taken = this.#fingerprintWhenTaken.get(row.element);
    return taken !== undefined && taken === row.fingerprint;
  }

  /**
   * The leading rows that are whole, or have had their time in view to become so.
   * @param {Row[]} fresh
   */
  #readyOf(fresh) {
    /** @type {boolean | undefined} */
    let known;
    const requesting = () => (known ??= isRequesting());
    let count = 0;
    for (const [at, row] of fresh.entries()) {
      const flaw = this.#flawOf(row);
      if (flaw && row.place.top >= (this.#scroller?.bottom ?? 0)) break;
      const isExtended =
        flaw && (flaw !== "partial" || this.#uselessWaits < MAX_USELESS_WAITS) && requesting();
      const isDrawing = !this.#hasDrawn && this.#idleMs < MAX_DRAWING_MS;
      if (flaw && (isDrawing || this.#idleMs < WAIT_MS[flaw][Number(isExtended)])) {
        return { ready: fresh.slice(0, count), waiting: true };
      }
      if (flaw === "partial" && isExtended) this.#uselessWaits++;
      // Blanks at the end are room kept for rows, and are not rows.
      if (flaw !== "blank") count = at + 1;
    }
    return { ready: fresh.slice(0, count), waiting: false };
  }

  /** @param {Row} row */
  #flawOf(row) {
    if (row.isBlank) return "blank";
    if (this.#isAsTaken(row)) return "stale";
    // A wide grid waits for each value while its column is in view.
    return this.readsPictures || (!this.#wide && row.values.some(isMissing)) ? "partial" : null;
  }

  /**
   * @param {Row[]} rows
   * @param {boolean} allDrawn
   */
  #take(rows, allDrawn) {
    const length = this.#scroller?.length ?? 0;
    this.hadToLoad = length > this.#lengthWhenExhausted;
    this.#lengthWhenExhausted = allDrawn ? length : this.hadToLoad ? Infinity : this.#lengthWhenExhausted;
    for (const { element, fingerprint } of rows) {
      this.#reusesElements ||= this.#fingerprintWhenTaken.has(element);
      this.#fingerprintWhenTaken.set(element, fingerprint);
      this.#fingerprints.add(fingerprint);
    }
    this.#taken += rows.length;
    const lowest = this.#bookmarks[0]?.place.top ?? -Infinity;
    const onward = rows.filter((row) => isNumbered(row) || row.place.bottom > lowest);
    this.#bookmarks = [...onward.slice(-BOOKMARKS).reverse(), ...this.#bookmarks].slice(0, BOOKMARKS);
    this.#hasTakenHere = true;
    this.atEnd = false;
    return rows;
  }

  /** As far down as keeps the bookmark drawn, or in a grid with numbered rows the row after it. */
  #moveToBookmark() {
    if (!this.#scroller) return;
    const { bottom } = this.#bookmarks[0].place;
    this.#moveTo(
      this.#numbers.lead ? bottom + this.#numbers.lead : bottom - Math.min(this.#scroller.height / 5, 120),
    );
  }

  /** To look at a grid before it has begun to redraw would only take time from it. */
  async #moveToBookmarkAndWait() {
    const changed = this.isGrid ? nextChange(FRAMES_MS, []) : null;
    this.#moveToBookmark();
    await changed;
  }

  #moveOn() {
    if (!this.#scroller) return;
    this.atEnd = !this.#moveTo(this.#scroller.top + this.#scroller.height * 0.8);
  }

  /** A feed that was still busy when its end came into view waits for that to happen again. */
  async scrollAgain() {
    const scroller = this.#scroller;
    if (!scroller || !this.#bookmarks.length) return;
    const [end, last] = [scroller.top, this.#bookmarks[0].place.bottom];
    for (const top of [last - 3 * scroller.height, last - scroller.height / 2, end]) {
      scroller.moveTo(top);
      await drawnFrames();
    }
    continueStep();
  }

  /** The scroll was faster than the list: go back, and give it longer from now on. */
  #moveBack() {
    if (this.#pauseMs >= MAX_PAUSE_MS) throw lost("The list changed");
    this.#pauseMs = Math.min(this.#pauseMs * 3, MAX_PAUSE_MS);
    this.#moveToBookmark();
    this.#movedAt = performance.now();
    this.atEnd = false;
  }

  /** @param {number} top */
  #moveTo(top) {
    const moved = this.#scroller?.moveTo(top) ?? false;
    if (moved || !this.#movedAt) this.#movedAt = performance.now();
    if (moved) continueStep();
    this.#hasDrawn &&= !moved;
    return moved;
  }
}

/** @param {string} cause */
function lost(cause) {
  return new Failure(
    "target_not_found",
    `${cause} while otto was scrolling, so it cannot tell which rows are new.`,
  );
}
