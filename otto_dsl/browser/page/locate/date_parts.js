// Dates and times as fields show them: their formats, and the fields that have a segment for each part.

import { select } from "../core/css.js";
import { remembered } from "../core/memo.js";
import { labelsOf } from "./roles.js";
import { isConcealed } from "./stand_ins.js";
import { parentOf } from "../core/tree.js";

/** @typedef {"year" | "month" | "day" | "hour" | "minute" | "second"} Part */
/** @typedef {Partial<Record<Part, number>>} Moment a date, a time, or both */

const ISO = /^(?:(\d{4})-(\d\d)-(\d\d)(?:[T ](?=\d)|$))?(?:(\d\d):(\d\d)(?::(\d\d))?)?$/;
const DATE_FORMAT =
  /(?<!\p{L})((\p{L})\2{0,3})([-./ ] ?)((\p{L})\5{0,3})(,?[-./ ] ?)((\p{L})\8{0,3})(?!\p{L})/iu;
const TIME_FORMAT = /\bh{1,2}:m{1,2}(:ss)?( ?(?:am\/pm|aa?|tt)\b)?/i;
const TIME = /(\d{1,2}):(\d\d)(?::(\d\d))?(?:(\s?)([ap])\.?m\b\.?)?/i;
const FORMAT_ATTRIBUTES = ["placeholder", "aria-placeholder", "title"];

/** @type {[Part | "period", RegExp][]} */
const SEGMENT_NAMES = [
  ["period", /\b(am.?pm|meridiem|day ?period)\b/],
  ["year", /\b(year|yyyy)\b/],
  ["month", /\bmonth\b/],
  ["day", /\b(day|dd)\b/],
  ["hour", /\b(hours?|hh)\b/],
  ["minute", /\bminutes?\b/],
  ["second", /\bseconds?\b/],
];

/**
 * Null for any text but an ISO date or time.
 * @param {string} text
 * @returns {Moment | null}
 */
export function fromIso(text) {
  const [whole, ...numbers] = ISO.exec(text) ?? [];
  if (!whole) return null;
  const [year, month, day, hour, minute, second] = numbers.map((each) => (each ? Number(each) : undefined));
  if (year && new Date(year, Number(month) - 1, day).getMonth() !== Number(month) - 1) return null;
  return Number(hour) > 23 || Number(minute) > 59 ? null : { year, month, day, hour, minute, second };
}

/**
 * The date and time in the format that the field asks for, as with "DD/MM/YYYY". Null if it names none.
 * @param {Element} field
 * @param {Moment} moment
 * @param {string} old what the field held, which is an example of its format
 */
export function inFormatOf(field, moment, old) {
  const hints = [
    ...hintsOf(field),
    formatOfExample(old),
    formatOfExample(field.getAttribute("placeholder") ?? ""),
  ];
  const date = moment.year ? hints.map((hint) => formatDate(hint, moment)).find(Boolean) : "";
  const [format, seconds, period] = hints.map((hint) => TIME_FORMAT.exec(hint)).find(Boolean) ?? [];
  if (moment.year ? !date : !format) return null;
  const needsTime = format || moment.hour || moment.minute;
  const example = `00:00${seconds ? ":00" : ""}${period ? " AM" : ""}`;
  return [date, needsTime && withTime(example, moment)].filter(Boolean).join(" ");
}

/**
 * The text with its time replaced, in the same style.
 * @param {string} text
 * @param {Moment} moment
 */
export function withTime(text, { hour = 0, minute = 0, second = 0 }) {
  return text.replace(TIME, (_, __, ___, seconds, space, period) => {
    const clock = [period ? hour % 12 || 12 : hour, minute, ...(seconds || second ? [second] : [])];
    return clock.map(twoDigits).join(":") + (period ? `${space}${hour < 12 ? "AM" : "PM"}` : "");
  });
}

/**
 * Whether a text shows this date and time, in any format. It cannot tell 03/04 from 04/03.
 * @param {string} text
 * @param {Moment} moment
 */
export function showsMoment(text, { year, month, day, hour, minute = 0, second = 0 }) {
  const [time = "", hours = 0, minutes = 0, seconds = 0, , period] = TIME.exec(text) ?? [];
  const shownHour = period ? (Number(hours) % 12) + (/p/i.test(period) ? 12 : 0) : Number(hours);
  const isSameTime = shownHour === hour && Number(minutes) === minute && Number(seconds) === second;
  if (hour !== undefined && !isSameTime) return false;
  if (!year) return Boolean(time);
  const date = text.replace(time, " ");
  const numbers = (date.match(/\d{4}|\d\d?/g) ?? []).map(Number);
  const isNamed = numbers.length < 3 && monthIn(date) === month;
  const sorted = (/** @type {unknown[]} */ parts) => String(parts.map(Number).sort((a, b) => a - b));
  return [year, year % 100].some(
    (each) => sorted(numbers) === sorted([each, day, ...(isNamed ? [] : [month])]),
  );
}

/**
 * The number of the first month that a text names, in the page's language or in English.
 * @param {string} text
 */
export function monthIn(text) {
  const words = text.toLowerCase().match(/\p{L}+|\d+ ?[月월]/gu) ?? [];
  const [found] = /** @type {const} */ (["long", "short"]).flatMap((length) =>
    words.flatMap((word) => monthNumbers(length).get(word.replace(" ", "")) ?? []),
  );
  return found ?? null;
}

const monthNumbers = remembered((/** @type {"long" | "short"} */ month) => {
  const own = /^[a-z]{2,3}\b/i.exec(document.documentElement.lang) ?? [];
  /** @type {Map<string, number>} */
  const numbers = new Map();
  for (const language of ["en", navigator.language, ...own]) {
    const [alone, inDate] = [{ month }, { month, day: /** @type {const} */ ("numeric") }].map(
      (options) => new Intl.DateTimeFormat(language, { ...options, calendar: "gregory" }),
    );
    for (let number = 1; number <= 12; number++) {
      const date = new Date(2000, number - 1);
      const declined = inDate.formatToParts(date).find(({ type }) => type === "month")?.value ?? "";
      for (const name of [alone.format(date), declined])
        numbers.set(name.toLowerCase().replace(".", ""), number);
    }
  }
  return numbers;
});

/**
 * The segments of a date or time in an element, such as one each for the day, the month and the year.
 * @param {Element} group
 * @returns {{part: Part | "period", element: Element}[]}
 */
export function segmentsIn(group) {
  const segments = select("[role=spinbutton], input, select", group)
    .filter((element) => !isConcealed(element))
    .flatMap((element) => [partOf(element) ?? []].flat().map((part) => ({ part, element })));
  return segments.length > 1 ? segments : [];
}

/**
 * The segmented field that an element is, or that keeps its value in that element.
 * @param {Element} element
 */
export function segmentedFieldOf(element) {
  const group = element.matches("input") ? isConcealed(element) && parentOf(element) : element;
  return group && segmentsIn(group).length ? group : null;
}

/** @param {number} number */
export function twoDigits(number) {
  return String(number).padStart(2, "0");
}

/** @param {Element} segment */
function partOf(segment) {
  const attributes = ["data-type", "name", "placeholder", "id"].map(
    (name) => segment.getAttribute(name) ?? "",
  );
  for (const name of [attributes[0], ...labelsOf(segment), ...attributes]) {
    const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
    const found = SEGMENT_NAMES.find(([, pattern]) => pattern.test(words));
    if (found) return found[0];
  }
  return null;
}

/** @param {Element} field */
function hintsOf(field) {
  const scope = /** @type {Document} */ (field.getRootNode());
  const described = field.getAttribute("aria-describedby")?.split(/\s+/) ?? [];
  return [
    ...FORMAT_ATTRIBUTES.map((name) => field.getAttribute(name) ?? ""),
    ...labelsOf(field),
    ...described.map((id) => scope.getElementById(id)?.textContent ?? ""),
  ];
}

/**
 * "DD/MM/YYYY" for "25/01/2026". Nothing for "05/01/2026", which may be in either order.
 * @param {string} example
 */
function formatOfExample(example) {
  const numbers = example.replace(TIME, "").match(/\d+/g)?.map(Number) ?? [];
  const isNamed = numbers.length === 2 && monthIn(example) !== null;
  if (!isNamed && (numbers.length !== 3 || numbers.filter((number) => number > 12).length !== 2)) return "";
  const words = example.replace(TIME, "").match(/\p{L}+/gu) ?? [];
  if (!numbers.some((number) => number > 999) || words.length !== Number(isNamed)) return "";
  const date = example.replace(TIME, "").replace(/\d+|\p{L}+/gu, (word) => {
    if (Number(word) > 999) return "YYYY";
    if (Number(word)) return isNamed ? "D" : Number(word) > 12 ? "DD" : "MM";
    return "M".repeat(word.length > 3 ? 4 : 3);
  });
  const time = TIME.exec(example);
  const clock = time ? ` hh:mm${time[3] ? ":ss" : ""}${time[5] ? " a" : ""}` : "";
  return date + clock;
}

/**
 * The letters differ by language, as in "TT.MM.JJJJ" and "jj/mm/aaaa", but the month's is M.
 * @param {string} hint
 * @param {Moment} moment
 */
function formatDate(hint, { year = 0, month = 1, day = 1 }) {
  const [, first, , gap, second, , otherGap, third] = DATE_FORMAT.exec(hint) ?? [];
  const tokens = [first, second, third];
  const others = first ? tokens.filter((token) => !/^[mм]/i.test(token)) : [];
  if (others.length !== 2) return null;
  const isYearFirst = others[0].length === 4 || /^y/i.test(others[0]);
  const yearAt = tokens.indexOf(others[isYearFirst ? 0 : 1], isYearFirst ? 0 : 1);
  const [one, two, three] = tokens.map((token, at) => {
    if (at === yearAt) return token.length === 2 ? twoDigits(year % 100) : year;
    if (others.includes(token)) return token.length === 1 ? day : twoDigits(day);
    if (token.length < 3) return token.length === 1 ? month : twoDigits(month);
    const length = token.length === 3 ? "short" : "long";
    return [...monthNumbers(length)].findLast(([, number]) => number === month)?.[0];
  });
  return `${one}${gap}${two}${otherGap}${three}`.replace(/\p{L}/u, (letter) => letter.toUpperCase());
}
