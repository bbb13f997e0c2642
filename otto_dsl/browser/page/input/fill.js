// Replacing the text in a field, and reading it back.

import { actionable, theOne } from "./actionable.js";
import { nextChange, nextTask, within } from "../core/mutations.js";
import { describe } from "../locate/describe.js";
import { Failure } from "../core/failure.js";
import { FILLABLE, announceChange, controlFor, refusePassword } from "../core/fields.js";
import { guard, outcome } from "./guard.js";
import { isFree } from "./hit_target.js";
import { begin } from "../activity/reaction.js";
import { visibleText } from "../core/text.js";
import { contains, focused } from "../core/tree.js";

/** @typedef {import("../locate/targets.js").Target} Target */

/** Inputs that take no typed text, and an example of the value that each does take. */
const PICKED = new Map([
  ["date", "2026-01-31"],
  ["time", "14:30"],
  ["datetime-local", "2026-01-31T14:30"],
  ["month", "2026-01"],
  ["week", "2026-W05"],
  ["color", "#ff8800"],
  ["range", "50"],
]);

const SELECTION_MS = 50;
const READ_BACK_MS = 1000;

/** @type {{field: Element, find: () => unknown, old: string, textAtInput: string | null} | null} */
let filling = null;

/** @type {WeakSet<Element>} */
const filledAgain = new WeakSet();

/**
 * Focus the field and select what it holds, so that the next text to be inserted replaces it.
 * @param {Target} target
 * @param {string} text
 * @param {boolean} atOnce go on to fill a plain field, and answer as `readBack` does
 */
export async function aimFill(target, text, atOnce) {
  const find = () => theOne(target, (match) => controlFor(match, FILLABLE) ?? controlFor(match, "select"));
  const ready = await actionable(find, isFree, { aimed: false });
  if ("problem" in ready) return ready;
  const field = /** @type {HTMLElement} */ (ready.element);
  if (field instanceof HTMLSelectElement) return { list: true };
  refuseUnfit(field, text);
  begin(true);
  field.focus({ preventScroll: true });
  // Some fields are read-only until they have the focus.
  if (field.matches('[readonly], [aria-readonly="true"]'))
    return { problem: "readonly", what: describe(field) };
  await selectAll(field);
  if (!contains(field, focused())) return { problem: "unfocused", what: describe(field) };
  const state = (filling = {
    field,
    find,
    old: textOf(field),
    textAtInput: /** @type {string | null} */ (null),
  });
  const signal = guard(["beforeinput"], () => contains(field, focused()));
  addEventListener("input", () => void (state.textAtInput = textOf(field)), { capture: true, signal });
  if (!atOnce || !field.matches("input, textarea")) return { point: ready.point, typed: !hasPicker(field) };
  insert(text);
  return readBack(text);
}

/**
 * Insert with the browser's own editing command, which sends a real `input` event.
 * @param {string} text
 */
export function insert(text) {
  const field = filling?.field;
  if (!field || !contains(field, focused())) return;
  if (hasPicker(field)) {
    field.value = text;
    announceChange(field);
    return;
  }
  const options = { inputType: "insertText", data: text, bubbles: true, cancelable: true, composed: true };
  if (field.dispatchEvent(new InputEvent("beforeinput", options)))
    document.execCommand("insertText", false, text);
}

/**
 * End the guard, and see whether the field kept the text. Editors take a moment to draw it.
 * @param {string} text
 */
export async function readBack(text) {
  // Boxes that filter a list as one types often listen for nothing else.
  if (filling && filling.textAtInput !== null)
    filling.field.dispatchEvent(
      new KeyboardEvent("keyup", { key: "Unidentified", bubbles: true, composed: true }),
    );
  const seen = await outcome();
  const { verdict } = seen;
  if (!filling || verdict === "stopped") return seen;
  const { find, textAtInput } = filling;
  const arrived = verdict === "delivered" || textAtInput !== null;
  const ends = performance.now() + (arrived ? READ_BACK_MS : 0);
  for (;;) {
    const field = filling.field.isConnected ? filling.field : find();
    const holds = field instanceof Element ? textOf(field) : (textAtInput ?? "");
    if (isSame(holds, text, filling.field)) return { ...seen, verdict: "delivered" };
    const wasReplaced = field instanceof Element && field !== filling.field;
    if (wasReplaced || (!arrived && !contains(filling.field, focused())))
      return { ...seen, verdict: "stopped" };
    // An editor that is still starting drops the selection, so that the text is added to the old.
    if (holdsBoth(holds, filling.old, text) && !filledAgain.has(filling.field)) {
      filledAgain.add(filling.field);
      return { ...seen, verdict: "stopped" };
    }
    if (performance.now() >= ends) return { ...seen, holds, what: describe(filling.field) };
    await nextChange(SELECTION_MS);
  }
}

/**
 * Refuse before anything is lost from the field.
 * @param {Element} field
 * @param {string} text
 */
function refuseUnfit(field, text) {
  refusePassword(field);
  const reason = whyUnfit(field, text);
  if (reason) throw new Failure("fill_failed", `${describe(field)} ${reason}.`);
}

/**
 * @param {Element} field
 * @param {string} text
 */
function whyUnfit(field, text) {
  const { maxLength } = /** @type {HTMLInputElement} */ (field);
  if (maxLength >= 0 && text.length > maxLength && !field.matches("[type=number]")) {
    return `takes at most ${maxLength} characters, and the text has ${text.length}`;
  }
  if (!(field instanceof HTMLInputElement)) return null;
  if (text.includes("\n")) return "takes one line, and the text has several";
  const example = field.type === "number" ? "12.5" : PICKED.get(field.type);
  if (!example || !text) return null;
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = text;
  const fits =
    field.type === "range"
      ? trial.value === text
      : field.type === "color"
        ? trial.value === text.toLowerCase()
        : trial.value;
  return fits ? null : `cannot take "${text}": it needs a value like ${example}`;
}

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement}
 */
function hasPicker(field) {
  return field instanceof HTMLInputElement && PICKED.has(field.type);
}

/** @param {HTMLElement} field */
async function selectAll(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.select();
  // Rich editors keep a selection of their own, and adopt the browser's only when it tells them.
  const told = new Promise((resolve) =>
    document.addEventListener("selectionchange", resolve, { once: true }),
  );
  getSelection()?.selectAllChildren(field);
  await within(SELECTION_MS, told);
  await nextTask();
}

/** @param {Element} field */
function textOf(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field.querySelector("img[alt]") ? withPictures(field) : visibleText(field);
}

/**
 * Some editors draw emoji as pictures.
 * @param {Node} node
 * @returns {string}
 */
function withPictures(node) {
  if (node instanceof HTMLImageElement) return node.alt;
  return node instanceof Text ? node.data : [...node.childNodes].map(withPictures).join("");
}

/**
 * @param {string} holds
 * @param {string} text
 * @param {Element} field
 */
function isSame(holds, text, field) {
  if (holds === text) return true;
  if (field instanceof HTMLTextAreaElement) return false;
  // Each editor draws line breaks in its own way.
  if (!(field instanceof HTMLInputElement)) return unspaced(holds) === unspaced(text);
  // The browser writes these in its own way, and `whyUnfit` has seen that it understands the text.
  if (PICKED.has(field.type)) return holds !== "";
  if (field.type === "email" && holds.includes("xn--")) return holds === text.replace(/(?<=@).+/, inAscii);
  if (/^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(holds)) return holds.replaceAll(",", "") === text;
  // A field may set out a telephone or card number, but a point, a comma or a sign would change the value.
  const bare = (/** @type {string} */ value) => value.replace(/(?<=.)-|[\s()/]/g, "");
  return holds.length >= text.trim().length && bare(holds) === bare(text);
}

/** @param {string} host */
function inAscii(host) {
  return URL.parse(`http://${host}`)?.host ?? host;
}

/**
 * @param {string} holds
 * @param {string} old
 * @param {string} text
 */
function holdsBoth(holds, old, text) {
  const [all, before, added] = [holds, old, text].map(unspaced);
  return Boolean(before && added) && (all === before + added || all === added + before);
}

/** @param {string} text */
function unspaced(text) {
  return text.replace(/[\s\u200B]/g, "");
}
