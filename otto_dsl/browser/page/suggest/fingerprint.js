// Text as it is compared between two versions of a page, whose spacing and markup may differ.

import { sourceText } from "../core/text.js";
import { shownChildren } from "../core/tree.js";

const UNREAD = new Set(["script", "style", "noscript", "template"]);

/** @param {string} text */
export function gist(text) {
  return text.replace(/\s+/g, "");
}

/** @param {Element} element */
export function gistOf(element) {
  return gist(sourceText(element));
}

/**
 * Every piece of text and every link in a node, with the element that holds it.
 * @param {Element} element
 * @param {[string, Element][]} found
 */
export function piecesIn(element, found = []) {
  const href = element.getAttribute("href");
  if (href) found.push([href, element]);
  for (const child of shownChildren(element)) {
    if (child instanceof Element && !UNREAD.has(child.localName)) piecesIn(child, found);
    else if (child instanceof Text && child.data.trim()) found.push([gist(child.data), element]);
  }
  return found;
}

/**
 * What the values of a column have in common: "9 points", "$9", "/item?id=9", or prose of some length.
 * Words that most of the values share stay; the others become "a".
 * @param {unknown[]} values
 */
export function formsOf(values) {
  const texts = values
    .flat()
    .flatMap((value) => (typeof value === "string" ? [value.replace(location.origin, "")] : []));
  const stemsOf = (/** @type {string} */ text) =>
    (text.toLowerCase().match(/\p{L}+/gu) ?? []).map((word) => word.slice(0, 4));
  const counts = Map.groupBy(
    texts.flatMap((text) => [...new Set(stemsOf(text))]),
    (stem) => stem,
  );
  const isShared = (/** @type {string} */ stem) =>
    texts.length > 2 && (counts.get(stem)?.length ?? 0) > texts.length * 0.6;
  return texts.map((text) => {
    if (/^https?:/.test(text)) return "address";
    if (text.split(/\s+/).length > 4 || text.length > 40) return text.length > 120 ? "long prose" : "prose";
    return text
      .toLowerCase()
      .replace(/\p{L}+/gu, (word) => (isShared(word.slice(0, 4)) ? word.slice(0, 4) : "a"))
      .replace(/\d[\d.,]*/g, "9")
      .replace(/\s+/g, " ")
      .replace(/\ba( a\b)+/g, "a a");
  });
}
