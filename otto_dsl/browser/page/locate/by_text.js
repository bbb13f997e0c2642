// Finding elements by what they say.

import { select } from "../core/css.js";
import { Failure } from "../core/failure.js";
import { remembered } from "../core/memo.js";
import { WITHOUT_WIDTH, normalise, sourceText, visibleText } from "../core/text.js";
import { inOrder, isPlain, shownChildren } from "../core/tree.js";
import { isDisplayed } from "../core/visibility.js";

/**
 * @typedef {object} TextMatcher
 * @property {(shown: string, element: Element) => boolean} fits
 * @property {string[][]} words a match holds every word of one of these lists
 * @property {number} longest no match is longer
 */

const FIELDS = "select, textarea, input:not([type=hidden], [type=checkbox], [type=radio])";
const NOT_PROSE = new Set(["head", "script", "style", "template", "noscript", "textarea", "select"]);

const foldedSource = remembered((/** @type {Element} */ element) => fold(sourceText(element)));

/**
 * What a query says about an element's text, the most exact part first.
 * @param {{text?: string | string[], contains?: string | string[], matches?: string}} query
 * @returns {TextMatcher[]}
 */
export function textMatchers({ text, contains, matches }) {
  return [
    ...(text === undefined ? [] : [literal(text, true)]),
    ...(contains === undefined ? [] : [literal(contains, false)]),
    ...(matches === undefined ? [] : [patterned(matches)]),
  ];
}

/**
 * @param {Element} element
 * @param {TextMatcher} wanted
 */
export function says(element, wanted) {
  const mayFit = element.matches("input, select, textarea") || hasWords(element, wanted);
  return mayFit && wanted.fits(normalise(visibleText(element)), element);
}

/**
 * Reading visible text needs layout, so it is read only where the source has the words.
 * @param {Element} element
 * @param {TextMatcher} wanted
 */
function hasWords(element, wanted) {
  const source = wanted.words[0].length ? foldedSource(element) : "";
  return wanted.words.some((words) => words.every((word) => source.includes(word)));
}

/**
 * The smallest elements that say it and are accepted: a button's label, and not the form around it.
 * @param {TextMatcher} wanted
 * @param {import("../core/tree.js").Root} root
 * @param {(element: Element) => boolean} accepts
 */
export function smallestSaying(wanted, root, accepts) {
  /** @type {Element[]} */
  const found = [];

  /**
   * From the inside out.
   * @param {Element} element
   * @returns {boolean} whether the elements around this one are ruled out
   */
  function visit(element) {
    if (NOT_PROSE.has(element.localName)) return false;
    const plain = isPlain(element);
    if (plain && !hasWords(element, wanted)) return false;
    const before = found.length;
    if (visitChildren(element)) return true;
    if (element.localName === "slot" || (!plain && !hasWords(element, wanted))) return false;
    const displayed = isDisplayed(element);
    if (!displayed && found.length > before) return false;
    const text = normalise(visibleText(element));
    if (!wanted.fits(text, element) || !accepts(element)) return displayed && text.length > wanted.longest;
    found.push(element);
    return displayed;
  }

  /** @param {Node} node */
  function visitChildren(node) {
    let ruledOut = false;
    for (const child of shownChildren(node)) {
      if (child instanceof Element && visit(child)) ruledOut = true;
    }
    return ruledOut;
  }

  // Text that stands directly in the root has no smaller element than the root.
  if (root instanceof Element) visit(root);
  else visitChildren(root);
  const fields = select(FIELDS, root).filter((field) => says(field, wanted) && accepts(field));
  return fields.length ? inOrder([...found, ...fields]) : found;
}

/**
 * @param {string | string[]} alternatives
 * @param {boolean} whole
 * @returns {TextMatcher}
 */
function literal(alternatives, whole) {
  const texts = [alternatives].flat().map((text) => asTyped(normalise(text)));
  /** @type {(text: string, part: string) => boolean} */
  const has = (text, part) => (whole ? text === part : text.includes(part));
  return {
    // Styles may change the case of letters: "SIGN IN" is also found as the "Sign in" that the page holds.
    fits: (shown, element) =>
      texts.some(
        (text) =>
          has(asTyped(shown), text) ||
          (has(fold(shown), fold(text)) && asTyped(normalise(sourceText(element))).includes(text)),
      ),
    words: texts.map((text) => fold(text).split(" ")),
    longest: whole ? Math.max(...texts.map((text) => text.length)) : Infinity,
  };
}

/**
 * @param {string} source a regular expression
 * @returns {TextMatcher}
 */
function patterned(source) {
  try {
    const pattern = new RegExp(source.replaceAll("(?P<", "(?<"), source.includes("\\p{") ? "iu" : "i");
    return { fits: (shown) => pattern.test(shown), words: [[]], longest: Infinity };
  } catch {
    throw new Failure("invalid_selector", `The browser does not understand the pattern "${source}".`);
  }
}

/**
 * With plain quotes and dots in place of typographic ones.
 * @param {string} text
 */
export function asTyped(text) {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replaceAll("…", "...");
}

/** @param {string} text */
function fold(text) {
  return asTyped(text).replace(WITHOUT_WIDTH, "").normalize().toUpperCase();
}
