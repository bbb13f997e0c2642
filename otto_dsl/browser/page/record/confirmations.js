// What a page shows to say that something was saved.

import { select } from "../core/css.js";
import { errorsShown } from "../input/error_messages.js";
import { FILLABLE } from "../core/fields.js";
import { findAll } from "../locate/targets.js";
import { simpleSelectors } from "../suggest/selectors.js";
import { normalise, visibleText } from "../core/text.js";
import { closest, innermost } from "../core/tree.js";
import { isVisible } from "../core/visibility.js";

/** @typedef {{css: string, text: string}} Saying */

const NOTICES = `[role=status], [role=alert], [aria-live], output, ${[
  "success",
  "positive",
  "flash",
  "toast",
  "snack",
  "notif",
]
  .map((word) => `[class*=${word} i]`)
  .join()}`;
const NOT_A_MESSAGE =
  "a, button, label, table, nav, header, select, textarea, script, style, [contenteditable]";
const SAYS_DONE = /\b(thank|success|saved|created|added|updated|deleted|submitted|sent|received|confirm)/i;
const SAYS_BUSY = /(…|\.\.\.)$|\b(loading|please wait)\b/i;
const MAX_CHARACTERS = 300;
const MIN_SIZE = 4;

/**
 * The notices, the other sentences that sound like one, and the typed texts outside fields. No errors.
 * @param {string[]} typed
 * @returns {Record<"notices" | "sentences" | "echoes", Saying[]>}
 */
export function confirmationsShown(typed) {
  const errors = errorsShown().map(({ text }) => text);
  const sayings = (/** @type {Element[]} */ elements) =>
    elements
      .map((element) => ({ css: selectorFor(element), text: visibleText(element) }))
      .filter(({ text }) => !errors.some((error) => normalise(text).includes(error)));
  const soundsDone = (/** @type {Element} */ element) =>
    [...element.childNodes].some((node) => node instanceof Text && SAYS_DONE.test(node.data));
  const echoes = typed.length ? findAll({ text: typed }) : [];
  return {
    notices: sayings(innermost(select(NOTICES, document).filter(isMessage))),
    sentences: sayings(select("p, div, span, li, h1, h2, h3", document).filter(soundsDone).filter(isMessage)),
    echoes: sayings(echoes.filter((each) => isVisible(each) && !closest(each, `${FILLABLE}, select`))),
  };
}

/** @param {Element} element */
function isMessage(element) {
  if (
    closest(element, NOT_A_MESSAGE) ||
    !isVisible(element) ||
    select("input, textarea", element).some(isVisible)
  )
    return false;
  const text = normalise(visibleText(element));
  // Text for screen readers alone announces every page and every change.
  const isSeen = element.getBoundingClientRect().width > MIN_SIZE;
  return isSeen && /\p{L}{3}/u.test(text) && text.length <= MAX_CHARACTERS && !SAYS_BUSY.test(text);
}

/**
 * A name that says "success" keeps an error with similar words from passing.
 * @param {Element} element
 */
function selectorFor(element) {
  const selectors = simpleSelectors(element)
    .map(({ css }) => css)
    .filter((css) => !/\d/.test(css) || css === element.localName);
  return selectors.find((css) => /success|positive/i.test(css)) ?? selectors[0];
}
