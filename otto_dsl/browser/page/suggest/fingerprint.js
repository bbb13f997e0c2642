// Text as it is compared between two versions of a page, whose spacing and markup may differ.

import { sourceText } from "../core/text.js";

/** @param {string} text */
export function gist(text) {
  return text.replace(/\s+/g, "");
}

/** @param {Element} element */
export function gistOf(element) {
  return gist(sourceText(element));
}
