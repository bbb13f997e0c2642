// Where on the page the values are that a person typed.

import { labelOf } from "./counterparts.js";
import { select } from "../core/css.js";
import { likeness } from "../core/string_similarity.js";
import { FURNITURE, ancestry, commonAncestor, placeOf } from "../suggest/element_similarity.js";
import { abridge, visibleText } from "../core/text.js";
import { closest, lineage, parentOf, shownChildren } from "../core/tree.js";
import { attribute, isShown } from "../extract/values.js";
import { isDisplayed } from "../core/visibility.js";

/** @typedef {import("./columns.js").Pick} Pick */
/** @typedef {Pick & {quality: number, span?: [number, number]}} Sighting `span` is its place in the text */

const QUALITY = { whole: 3, ownText: 2.4, part: 1.6, attribute: 1.5 };
const UNREAD = new Set(["script", "style", "noscript", "template", "select", "textarea", "svg"]);
const HOLDS_VALUE = /^(data-.*|href|src|id|title|alt|aria-label|datetime|content|value)$/;
const MOST_SIGHTINGS = 200;
const CHOICES = 3;

/** The page's visible text as one string, folded so that spacing, case and typography do not count. */
export class PageText {
  text = "";
  /** @type {{node: Text, start: number, end: number}[]} */
  #runs = [];
  /** @type {Map<Element, number>} */
  #lengths = new Map();

  /** @type {Element[]} */
  #unseen = [];

  /** @param {boolean} skipsUnseen whether to leave out the words that are there for screen readers alone */
  constructor(skipsUnseen = false) {
    this.skipsUnseen = skipsUnseen;
    this.#gather(document.body ?? document.documentElement);
  }

  /**
   * @param {string} value
   * @returns {Sighting[]}
   */
  find(value) {
    const asNumber = numberPattern(fold(value));
    const inText = this.#inText(value);
    const isNew = (/** @type {Sighting} */ each) => !inText.some(({ element }) => element === each.element);
    const found = [
      ...inText,
      ...(asNumber ? this.#inText(value, asNumber).filter(isNew) : []),
      ...inAttributes(value),
    ];
    // Someone who copies a long text may stop half way, or take the page's ellipsis with it.
    const start = value.replace(/\s*(\.{3}|…)$/, "");
    return found.length ? found : start === value ? this.#asSeveral(value) : this.find(start);
  }

  /**
   * "red, large" for two tags that stand side by side.
   * @param {string} value
   * @returns {Sighting[]}
   */
  #asSeveral(value) {
    const [first, second] = value.split(/[,;] /, 2).map((part) => this.#inText(part));
    const follows = (/** @type {Sighting} */ a, /** @type {Sighting} */ b) =>
      a.span?.[1] === b.span?.[0] && a.element !== b.element && a.element.localName === b.element.localName;
    return first.filter((a) => second?.some((b) => follows(a, b))).map((a) => ({ ...a, all: true }));
  }

  /**
   * The texts on the page that are most like the value, or stand under a label like its name.
   * @param {string} name
   * @param {string} value
   */
  nearest(name, value) {
    const holders = new Set(this.#runs.flatMap(({ node }) => parentOf(node) ?? []));
    const form = (/** @type {string} */ text) => text.replace(/\d[\d.,]*/g, "9");
    const scored = [...holders].map((holder) => {
      const text = abridge(visibleText(holder), Math.max(value.length * 2, 80));
      const isKin = form(text) === form(value) || fold(labelOf(holder)).startsWith(fold(name));
      return { text, score: likeness(value, text) + (isKin ? 0.5 : 0) };
    });
    const ranked = scored.filter(({ score }) => score > 0.2).sort((a, b) => b.score - a.score);
    return [...new Set(ranked.map(({ text }) => text))].slice(0, 5);
  }

  /** @param {Element} element */
  #gather(element) {
    if (this.skipsUnseen && isForScreenReaders(element)) return void this.#unseen.push(element);
    const start = this.text.length;
    let displayed;
    for (const child of shownChildren(element)) {
      if (child instanceof Element && !UNREAD.has(child.localName)) this.#gather(child);
      const folded = child instanceof Text ? fold(child.data) : "";
      if (!folded || !(displayed ??= isDisplayed(element))) continue;
      this.#runs.push({
        node: /** @type {Text} */ (child),
        start: this.text.length,
        end: this.text.length + folded.length,
      });
      this.text += folded;
    }
    this.#lengths.set(element, this.text.length - start);
  }

  /**
   * @param {string} value
   * @param {string} pattern
   */
  #inText(value, pattern = fold(value).replace(/[^\p{L}\p{N}]/gu, escaped)) {
    /** @type {Sighting[]} */
    const found = [];
    if (!pattern) return found;
    let first = 0;
    for (const { index, 0: matched } of this.text.matchAll(new RegExp(pattern, "gu"))) {
      while (this.#runs[first].end <= index) first++;
      let last = first;
      while (this.#runs[last].end < index + matched.length) last++;
      const runs = this.#runs.slice(first, last + 1);
      const sighting = this.#sighting(runs, index, matched);
      if (!sighting) continue;
      const quality = sighting.quality - doubtAbout(sighting.element);
      if (found.push({ ...sighting, quality, span: [index, index + matched.length] }) === MOST_SIGHTINGS * 10)
        break;
    }
    return found.sort((a, b) => b.quality - a.quality).slice(0, MOST_SIGHTINGS);
  }

  /**
   * @param {{node: Text, start: number, end: number}[]} runs
   * @param {number} index
   * @param {string} matched
   * @returns {Sighting | null}
   */
  #sighting(runs, index, matched) {
    const [first, last] = [runs[0], runs[runs.length - 1]];
    const holders = lineage(parentOf(last.node));
    const element = lineage(parentOf(first.node)).find(
      (each) => holders.includes(each) && each.localName !== "slot",
    );
    if (!element) return null;
    if (this.#lengths.get(element) === matched.length) {
      const without = this.#unseen.filter((part) => element.contains(part));
      return { element, quality: QUALITY.whole, ...(without.length ? { without } : {}) };
    }
    const extra = [...element.children].filter(
      (child) => this.#lengths.get(child) && !runs.some(({ node }) => child.contains(node)),
    );
    const extraLength = extra.reduce((sum, child) => sum + (this.#lengths.get(child) ?? 0), 0);
    const hasOwnText = runs.length > 1 || runs.some(({ node }) => node.parentNode === element);
    if (hasOwnText && this.#lengths.get(element) === matched.length + extraLength) {
      return { element, without: extra, quality: QUALITY.ownText };
    }
    const isCut =
      splitsWord(first.node.data, index - first.start) ||
      splitsWord(last.node.data, index + matched.length - last.start);
    return isCut && matched.length < 20 ? null : { element, quality: QUALITY.part };
  }
}

/**
 * The likeliest ways to take one sighting of each value, so that they stand together as a row's do.
 * @param {Sighting[][]} sightings for each value
 */
export function likeliestRows(sightings) {
  const scarcest = sightings.reduce((a, b) => (b.length < a.length ? b : a));
  const rows = scarcest.slice(0, 30).map((anchor) => {
    const depth = ancestry(anchor.element).length;
    /** @type {Sighting[]} */
    const picks = [];
    let score = 0;
    for (const choices of sightings) {
      const isTaken = (/** @type {Sighting} */ each) =>
        [anchor, ...picks].some((pick) => overlap(pick, each));
      const scored = (choices === scarcest ? [anchor] : choices).map((each) => ({
        each,
        worth:
          each.quality + (each === anchor ? 0 : closeness(anchor, each, depth) - (isTaken(each) ? 4 : 0)),
      }));
      const best = scored.reduce((a, b) => (b.worth > a.worth ? b : a));
      picks.push(best.each);
      score += best.worth;
    }
    return { picks, score };
  });
  rows.sort((a, b) => b.score - a.score);
  return rows.filter(({ score }) => score > rows[0].score - 2).slice(0, CHOICES);
}

/**
 * Two columns are seldom the same words: a name inside the text of a post is not its author.
 * @param {Sighting} a
 * @param {Sighting} b
 */
function overlap(a, b) {
  if (!a.span || !b.span) return a.element === b.element && a.attr === b.attr;
  return a.span[0] < b.span[1] && b.span[0] < a.span[1];
}

/**
 * A value is less likely to be meant where it is in a menu, or is mentioned in the middle of a text.
 * @param {Element} element
 */
function doubtAbout(element) {
  const isProse = (/** @type {Node} */ node) => node instanceof Text && node.data.trim().length > 40;
  const isMention = ancestry(element, 3).some(
    (each) =>
      each.matches("a, b, strong, em, mark") && [...(each.parentNode?.childNodes ?? [])].some(isProse),
  );
  const region = closest(element, FURNITURE);
  return (isMention ? 1.5 : 0) + (region && !closest(region, "main, article, li") ? 1 : 0);
}

/** @param {Element} element */
function isForScreenReaders(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && width <= 1 && height <= 1 && getComputedStyle(element).overflow !== "visible";
}

/**
 * 1200 is also 1,200 and 1,200.00.
 * @param {string} text
 */
function numberPattern(text) {
  const [, whole, fraction] = /^(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (!whole) return null;
  return (
    whole.replace(/\B(?=(\d{3})+$)/g, "[,.']?") + (fraction ? `[.,]${fraction}0?` : "(?:[.,]00(?!\\d))?")
  );
}

/**
 * 0 for the same element, and less for each level up and each sibling between.
 * @param {Sighting} anchor
 * @param {Sighting} other
 * @param {number} depth the anchor's
 */
function closeness(anchor, other, depth) {
  const common = commonAncestor([anchor.element, other.element]);
  const [a, b] = [anchor, other].map(({ element }) =>
    ancestry(element).find((each) => ancestry(each, 2)[1] === common),
  );
  const apart = a && b ? placeOf(b) - placeOf(a) : 0;
  const isAnotherRow = a && b && a.childElementCount > 0 && a.className !== "" && a.className === b.className;
  const levels = depth - ancestry(common).length;
  return (
    -Math.min(levels, 12) * 0.4 -
    Math.min(Math.abs(apart), 8) * 0.3 -
    (apart < 0 ? 0.1 : 0) -
    (isAnotherRow ? 1.5 : 0)
  );
}

/**
 * @param {string} value
 * @returns {Sighting[]}
 */
function inAttributes(value) {
  const wanted = value.trim();
  const address = /^(https?:|[/?])|[/?]\S*$/.test(wanted) && !/\s/.test(wanted) ? bareAddress(wanted) : null;
  /** @type {Sighting[]} */
  const found = [];
  for (const element of select("body *", document)) {
    for (const { name, value: held } of element.attributes) {
      if (!HOLDS_VALUE.test(name) && !element.localName.includes("-")) continue;
      const isAddress =
        address && /href|src/.test(name) && bareAddress(attribute(element, name) ?? "") === address;
      if ((!isAddress && held.trim() !== wanted) || !isShown(element)) continue;
      const isLink = name === "href" || name === "src";
      found.push({ element, attr: name, quality: isLink ? QUALITY.whole + 0.5 : QUALITY.attribute });
    }
  }
  return found.slice(0, MOST_SIGHTINGS);
}

/** @param {string} address */
function bareAddress(address) {
  return (URL.parse(address, document.baseURI)?.href ?? address).replace(/^https?:\/\/|\/$/g, "");
}

/**
 * Whether the place, counted in folded characters, is inside a word or a number.
 * @param {string} text
 * @param {number} place
 */
function splitsWord(text, place) {
  let at = 0;
  for (let passed = 0; at < text.length && passed < place; at++) passed += fold(text[at]).length;
  const [before, after] = [text.slice(0, at), text.slice(at)];
  const inNumber =
    (/\d$/.test(before) && /^[.,]?\d/.test(after)) || (/\d[.,]$/.test(before) && /^\d/.test(after));
  return inNumber || (/[\p{Lu}\p{Ll}]$/u.test(before) && /^[\p{Lu}\p{Ll}]/u.test(after));
}

/** @param {string} character */
function escaped(character) {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** @param {string} text */
function fold(text) {
  return text
    .normalize("NFKC")
    .replace(/[\s\u00AD\u200B\u200E\u200F]+/g, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, "-")
    .toLowerCase();
}
