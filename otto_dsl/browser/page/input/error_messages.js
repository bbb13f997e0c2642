// The error messages that a page shows, by which a site says that it did not take a form.

import { captionsOf } from "../locate/nearby_labels.js";
import { select } from "../core/css.js";
import { wasOnPage } from "../activity/reaction.js";
import { bareLabel } from "../locate/roles.js";
import { findAll } from "../locate/targets.js";
import { abridge, visibleText } from "../core/text.js";
import { closest, innermost, lineage } from "../core/tree.js";
import { isVisible } from "../core/visibility.js";

/**
 * @typedef {object} Message
 * @property {string} text
 * @property {boolean} isNotice it is about the page, and not about one field
 * @property {boolean} isGuess nothing marks it as an error, but it looks or sounds like one
 */

const ANNOUNCED = "[role=alert], [role=alertdialog], [role=status], [aria-live]";
const CANDIDATES = `${ANNOUNCED}, ${["rror", "invalid", "danger", "negative", "critical", "alert"]
  .map((word) => `[class*=${word}]`)
  .join()}, [id*=rror]`;
const CONTROLS =
  "a, button, input, select, textarea, label, [role=button], [role=menuitem], [contenteditable]";
const NAMED_ERROR = /(^|[\s_-])(errors?|errorlist|errornote|invalid)($|[\s_-])|(^|\s)error[A-Z]|[a-z]Error/;
const NAMED_BAD = /danger|negative|critical/;
const NAMED_GOOD = /success|positive|no-errors?/;
const NAMED_NOTICE = /alert|flash|toast|notif|message|banner|snack|callout/i;
const BAD_WORDS =
  /\b(error|invalid|fail(ed|ure)?|required|must|cannot|can't|could ?n[o']t|unable|denied|already|taken|not (allowed|valid|saved|permitted|available)|went wrong|try again|too (long|short|many|large))\b/i;
const NOT_LOADED =
  /\b(could ?n[o'’]t|cannot|unable to|failed to|error) (load|fetch|get)|went wrong|error occurred|try again/i;
const NOT_SAVED =
  /^error\b|\b(could ?n[o'’]t|unable to|failed|not (been )?saved|went wrong|try again|already (exists|taken|in use)|is (taken|invalid|required))\b/i;
// Records and controls may be red, or hold any words.
const NO_MESSAGES = `${CONTROLS}, nav, script, style, svg, :is(tr, li, article):not(form *, :has(form))`;
const TWO_WORDS = /\p{L}{2}.*\s.*\p{L}{2}|\p{Lo}{4}/u;
const SHORT_LINE = 150;
const MAX_CHARACTERS = 300;
const MAX_CANDIDATES = 500;

/** @returns {Message[]} */
export function errorsShown() {
  const candidates = select(CANDIDATES, document).slice(0, MAX_CANDIDATES);
  const messages = innermost(candidates.filter(isErrorMessage)).map((element) => ({
    text: abridge(visibleText(element), MAX_CHARACTERS),
    isNotice: isNotice(element) && !closest(element, "form"),
    isGuess: false,
  }));
  const fields = select("[aria-invalid=true]", document).filter(isVisible).map(messageAbout);
  const said = messages.map(({ text }) => text).join("\n");
  const unsaid = fields.filter(({ text, isOwnWords }) => (isOwnWords ? !said.includes(text) : !said));
  const guesses = suspectLines().filter((text) => !said.includes(text));
  return [
    ...messages,
    ...unsaid.map(({ text }) => ({ text, isNotice: false, isGuess: false })),
    ...guesses.map((text) => ({ text, isNotice: false, isGuess: true })),
  ];
}

/**
 * What the page shows after a write.
 * @param {string[]} typed
 * @param {string | null} alerted the words of an alert that came after the action
 */
export function afterWrite(typed, alerted) {
  const held = select("input, textarea, [contenteditable]", document).map((field) => visibleText(field));
  const saysSaved = select("[class*=success]", document).some(
    (each) => isNotice(each) && isVisible(each) && visibleText(each),
  );
  const isOwn = (/** @type {string} */ line) => typed.some((text) => text.includes(line));
  const errors = errorsShown().filter(({ text, isGuess }) => !isGuess || !(saysSaved || isOwn(text)));
  if (alerted && NOT_SAVED.test(alerted)) errors.push({ text: alerted, isNotice: true, isGuess: true });
  return {
    errors,
    holdsTyped: typed.some((text) => held.includes(text)),
    hasForm: held.length > 0,
    text: abridge(
      visibleText(select("main, body", document).at(-1) ?? document.documentElement),
      MAX_CHARACTERS,
    ),
  };
}

/**
 * New words outside a list's rows that say that it could not be loaded.
 * @param {import("../locate/targets.js").Target} target
 */
export function loadErrorBeside(target) {
  const rows = new Set(findAll(target));
  const texts = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const [text, element] = [node.textContent ?? "", node.parentElement];
    if (!element || text.length > SHORT_LINE || !NOT_LOADED.test(text) || wasOnPage(text)) continue;
    if (isVisible(element) && !lineage(element).some((each) => rows.has(each)))
      return abridge(text, SHORT_LINE);
  }
  return null;
}

/** Short sentences that are red, or in a warning, or say that something failed. */
function suspectLines() {
  const nodes = document.createTreeWalker(
    document.body ?? document,
    NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
    (node) => {
      if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
      return node.matches(NO_MESSAGES) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    },
  );
  const lines = [];
  for (let left = MAX_CANDIDATES; left && nodes.nextNode();) {
    const [text, element] = [nodes.currentNode.textContent?.trim() ?? "", nodes.currentNode.parentElement];
    if (!element || text.length > SHORT_LINE || !TWO_WORDS.test(text)) continue;
    left--;
    const isWarning = /warning/i.test(namesOf(element)) && isNotice(element);
    if ((NOT_SAVED.test(text) || isWarning || isRed(element)) && isVisible(element)) {
      lines.push(abridge(text, SHORT_LINE));
    }
  }
  return lines;
}

/** @param {Element} element */
function isErrorMessage(element) {
  if (element.matches("html, body, form") || closest(element, CONTROLS) || !isVisible(element)) return false;
  const text = visibleText(element);
  // A wrapper of a field, or a cell that gives some record's state, is not a message.
  if (text.length < 3 || select("input, select, textarea", element).some(isVisible)) return false;
  const names = namesOf(element);
  if (NAMED_GOOD.test(names)) return false;
  if (NAMED_ERROR.test(names)) return !closest(element, "tr") || Boolean(closest(element, "form"));
  return isNotice(element) && (NAMED_BAD.test(names) || isRed(element) || BAD_WORDS.test(text));
}

/** @param {Element} element */
function isNotice(element) {
  return lineage(element)
    .slice(0, 3)
    .some((each) => each.matches(ANNOUNCED) || NAMED_NOTICE.test(namesOf(each)));
}

/** @param {Element} element */
function namesOf(element) {
  return `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;
}

/** @param {Element} element */
function isRed(element) {
  const { color } = getComputedStyle(element);
  const [first, second, third] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  if (color.startsWith("oklch")) return second > 0.13 && third < 40;
  return first > 130 && second < first / 2.5 && third < first / 2.5;
}

/** @param {Element} field */
function messageAbout(field) {
  const ids = field.getAttribute("aria-errormessage") ?? field.getAttribute("aria-describedby") ?? "";
  const root = /** @type {Document} */ (field.getRootNode());
  const parts = ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
  const words = abridge(
    parts
      .filter(isVisible)
      .map((part) => visibleText(part))
      .join(" "),
    MAX_CHARACTERS,
  );
  const caption = bareLabel(captionsOf(field).find(Boolean) ?? "A field");
  return { text: words || `${caption} is marked as not valid.`, isOwnWords: Boolean(words) };
}
