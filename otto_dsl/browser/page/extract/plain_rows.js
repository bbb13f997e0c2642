// A faster way to read rows whose text is shown just as it is written, as that of most long lists is.
//
// Asking the browser whether an element is shown, and what it shows, costs several times as much as its markup
// does. One question about the whole row settles both for all its fields.

import { asMapping } from "../locate/targets.js";
import { isPlain } from "../core/tree.js";
import { valueOf } from "./values.js";

/** @typedef {import("./values.js").Field} Field */

// One tag, class, id or attribute, or a few of them together: nothing that reaches outside the element.
const COMPOUND =
  /^(?:[.#]?[a-z_][\w-]*|\[[\w-]+(?:=[\w-]+)?\])(?:[.#][a-z_][\w-]*|\[[\w-]+(?:=[\w-]+)?\])*$/i;
const SPACING = /\s+/g;
const ODD_SPACING = /[^\S ]| {2}/;
const MIN_FIELDS = 2;
const MISSES_ALLOWED = 5;

/**
 * A function that gives a row's value for each field.
 * @param {Field[]} fields
 * @param {import("./tables.js").Tables} tables
 * @returns {(row: Element) => unknown[]}
 */
export function readerOf(fields, tables) {
  const selectors = fields.map(selectorOfText);
  let credit = selectors.filter(Boolean).length >= MIN_FIELDS ? MISSES_ALLOWED : 0;
  return (row) => {
    const isAsWritten = credit > 0 && showsItsSource(row);
    if (credit > 0) credit += isAsWritten ? 1 : -1;
    return fields.map(
      (field, at) => (isAsWritten && writtenText(selectors[at], row)) || valueOf(field, row, tables),
    );
  };
}

/**
 * Empty unless the field is no more than the text of an element.
 * @param {Field} field
 */
function selectorOfText({ target, ...options }) {
  if (!target || Object.keys(options).some((key) => key !== "name" && key !== "optional")) return "";
  const { css = "", ...more } = asMapping(target);
  return COMPOUND.test(css) && !Object.keys(more).length ? css : "";
}

/**
 * Whether no text in the row is hidden, or changed by a style other than in its spacing.
 * @param {Element} row
 */
function showsItsSource(row) {
  if (!(row instanceof HTMLElement) || !isPlain(row)) return false;
  const [shown, written] = [row.innerText, row.textContent];
  return shown === written || shown.replace(SPACING, "") === written.replace(SPACING, "");
}

/**
 * Empty where layout could matter after all.
 * @param {string} css
 * @param {Element} row
 */
function writtenText(css, row) {
  const element = css && row.querySelector(css);
  const text = element && !element.firstElementChild ? element.textContent.trim() : "";
  return ODD_SPACING.test(text) ? "" : text;
}
