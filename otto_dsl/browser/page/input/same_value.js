// Whether a field holds the text that it was given, apart from its own way of setting it out.

import { visibleText } from "../core/text.js";

/** Inputs that take no typed text, and an example of the value that each does take. */
export const PICKED = new Map([
  ["date", "2026-01-31"],
  ["time", "14:30"],
  ["datetime-local", "2026-01-31T14:30"],
  ["month", "2026-01"],
  ["week", "2026-W05"],
  ["color", "#ff8800"],
  ["range", "50"],
]);

export const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const PHONE_DIGITS = 9;

/** @param {Element} field */
export function textOf(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field.querySelector("img[alt]") ? withPictures(field) : visibleText(field);
}

/**
 * @param {string} holds
 * @param {string} text
 * @param {Element} field
 */
export function isSame(holds, text, field) {
  if (holds === text) return true;
  if (field instanceof HTMLTextAreaElement) return holds === text.trim();
  // Each editor draws line breaks in its own way.
  if (!(field instanceof HTMLInputElement)) return unspaced(holds) === unspaced(text);
  if (PICKED.has(field.type)) return holds === asKeptBy(field, text);
  if (field.type === "email" && holds.includes("xn--")) return holds === text.replace(/(?<=@).+/, inAscii);
  // An empty mask still shows its own characters.
  if (!text) return /_/.test(holds) && !/[\p{L}\p{N}]/u.test(holds.replace(/^\+\d{1,3}/, ""));
  return (NUMBER.test(text) && numberIn(holds) === Number(text)) || isMasked(holds, text);
}

/**
 * The text as the browser writes it in an input of this type; "" if it does not understand it.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
export function asKeptBy(field, text) {
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = text;
  return trial.value;
}

/** @param {string} text */
export function unspaced(text) {
  return text.replace(/[\s\u200B]/g, "");
}

/**
 * The number in a text such as "$1,234.50" or "1.234,50 €". NaN if it is not just a number with a unit.
 * @param {string} text
 */
function numberIn(text) {
  const [, sign, digits = ""] =
    /^(?=(?:[^\d-]*(-))?)[^\d+.,]{0,5}(\d[\d.,']*)[^\d]{0,5}$/.exec(unspaced(text)) ?? [];
  // A longer number would be rounded, and a unit such as "k" would change it.
  if (digits.replace(/\D/g, "").length > 15 || /\d\s?[kKMB]$/.test(text)) return NaN;
  const read = (/** @type {string} */ group, /** @type {string} */ point) =>
    new RegExp(`^(\\d+|[1-9]\\d{0,2}([${group}']\\d{2,3})*[${group}']\\d{3})([${point}]\\d+)?$`).test(digits)
      ? Number(`${sign ?? ""}${digits.replace(new RegExp(`[${group}']`, "g"), "").replace(point, ".")}`)
      : NaN;
  // "1.234" can be read in both ways, and then the page's language decides.
  const readings = [read(",", "."), read(".", ",")];
  return (usesDecimalComma() ? readings.reverse() : readings).find((each) => !Number.isNaN(each)) ?? NaN;
}

function usesDecimalComma() {
  const [language] = /^[a-z]{2,3}\b/i.exec(document.documentElement.lang) ?? ["en"];
  return (0.5).toLocaleString(language).includes(",");
}

/**
 * A mask sets out a telephone or card number, and may put a country code before it. A single point, a comma
 * or a sign would change the value.
 * @param {string} holds
 * @param {string} text
 */
function isMasked(holds, text) {
  const hasDots = /\d\.\d+[.-]\d/.test(holds);
  const bare = (/** @type {string} */ value) =>
    value.replace(/(?<=.)-|[\s()/:]/g, "").replace(/\./g, hasDots ? "" : ".");
  const local = holds.replace(/^\+\d{1,3}(?=[\s(-])/, "");
  // A field that drops marks may have dropped their meaning too, as in "12-5".
  const lostMarks = holds.length < text.trim().length && (text.match(/\d/g) ?? []).length < PHONE_DIGITS;
  return !lostMarks && [holds, local].some((each) => bare(each) === bare(text));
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

/** @param {string} host */
function inAscii(host) {
  return URL.parse(`http://${host}`)?.host ?? host;
}
