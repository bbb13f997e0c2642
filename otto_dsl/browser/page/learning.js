// What `otto learn` asks of a page.

import { columnsFor } from "./columns.js";
import { select } from "./css.js";
import { PageText, likeliestRows } from "./examples.js";
import { likelyLists } from "./lists.js";
import { targetFor } from "./naming.js";
import { nextFor } from "./onward.js";
import { findAll } from "./targets.js";
import { abridge, visibleText } from "./text.js";
import { closest } from "./tree.js";
import { isVisible } from "./visibility.js";

/** @typedef {import("./lists.js").NamedPick} NamedPick */

const NAMED_LINK = /^(link|url|href)$|[a-z_](link|url)$/i;
const LISTS_OFFERED = 5;
const LISTS_TRIED = 10;
const FRAMES_SEARCHED = 5;

/** What a command says about its page. */
export function facts() {
  return {
    url: location.href,
    title: abridge(document.title),
    language: document.documentElement.lang,
    asksForPassword: select("input[type=password]", document).some(isVisible),
  };
}

/** Targets for the frames that are large enough to hold a list. */
export function frames() {
  return select("iframe, frame", document)
    .filter((frame) => isVisible(frame) && frame.clientWidth >= 200 && frame.clientHeight >= 100)
    .slice(0, FRAMES_SEARCHED)
    .map((frame) => targetFor(frame, document, { byWords: false }));
}

/**
 * The list that these values are a row of; or else which of them are `absent`, each with the texts most like it.
 * @param {[string, string][]} examples names and values
 */
export function fromExamples(examples) {
  const page = new PageText();
  const sightings = examples.map(([name, value]) => page.find(value).map(helpedBy(name)));
  const absent = examples.filter((_, at) => !sightings[at].length);
  if (absent.length) {
    return {
      absent: absent.map(([name, value]) => ({ name, value, nearest: page.nearest(value) })),
    };
  }
  const lists = likeliestRows(sightings).map((picks) =>
    listOf(picks.map((pick, at) => ({ ...pick, name: examples[at][0] }))),
  );
  return { lists: [described(lists.reduce((a, b) => (b.wholeRows > a.wholeRows ? b : a)))] };
}

/** The page's own lists, the fullest first. */
export function offers() {
  /** @type {ReturnType<typeof listOf>[]} */
  const lists = [];
  for (const picks of likelyLists().slice(0, LISTS_TRIED)) {
    const isKnown = lists.some(({ rowElements }) =>
      rowElements.some((row) => row.contains(picks[0].element)),
    );
    const list = isKnown ? null : listOf(withPlainNames(picks));
    if (list && list.rowElements.length > 1 && lists.push(list) === LISTS_OFFERED) break;
  }
  return lists.length ? { lists: lists.map(described) } : { absent: [] };
}

/**
 * Of the 1 in `.rank` and the 1 in `.score`, "score=1" means the second.
 * @param {string} name
 */
function helpedBy(name) {
  return (/** @type {import("./examples.js").Sighting} */ sighting) => {
    const called = `${sighting.element.getAttribute("class")} ${sighting.attr}`.toLowerCase();
    return { ...sighting, quality: sighting.quality + (called.includes(name.toLowerCase()) ? 1 : 0) };
  };
}

/** @param {NamedPick[]} given */
function listOf(given) {
  const picks = withLink(given.map(asLinkIfNamedSo).map(asExactTime));
  return { picks, ...columnsFor(picks) };
}

/** @param {ReturnType<typeof listOf>} list */
function described({ picks, rows, rowElements, fields, acrossRows }) {
  return {
    rows,
    acrossRows: acrossRows ?? false,
    fields: fields.map((field, at) => ({ name: picks[at].name, ...field })),
    next: rowElements.length > 1 ? nextFor(rowElements) : null,
  };
}

/**
 * `link="Read more"` asks for where those words lead.
 * @param {NamedPick} pick
 */
function asLinkIfNamedSo(pick) {
  const link = NAMED_LINK.test(pick.name) && !pick.attr ? closest(pick.element, "a[href]") : null;
  return link ? { name: pick.name, element: link, attr: "href" } : pick;
}

/**
 * If the first value is a link, its address is worth a column too.
 * @param {NamedPick[]} picks
 * @returns {NamedPick[]}
 */
function withLink(picks) {
  if (picks.some(({ name, attr }) => attr === "href" || name === "link")) return picks;
  const texts = picks.filter(({ element, attr }) => !attr && /\p{L}{2}/u.test(visibleText(element)));
  const [{ element } = picks[0]] = texts;
  const inside = findAll("a[href]", element).find((link) => visibleText(link) === visibleText(element));
  const link = closest(element, "a[href]") ?? inside;
  const leadsSomewhere = link && !/^(#|javascript:|$)/i.test(link.getAttribute("href") ?? "");
  return leadsSomewhere ? [...picks, { name: "link", element: link, attr: "href" }] : picks;
}

/**
 * Where the page says "3 days ago" and also gives the moment itself, that is the better value.
 * @param {NamedPick} pick
 */
function asExactTime(pick) {
  const time = pick.attr ? null : closest(pick.element, "time[datetime]");
  return time && /^\d{4}-\d\d-\d\d/.test(time.getAttribute("datetime") ?? "")
    ? { name: pick.name, element: time, attr: "datetime" }
    : pick;
}

/**
 * Names that an expression can use, no two alike.
 * @param {NamedPick[]} picks
 */
function withPlainNames(picks) {
  const taken = new Set(["item", "index", "input"]);
  return picks.map((pick) => {
    const plain =
      pick.name
        .toLowerCase()
        .match(/[\p{L}\d]+/gu)
        ?.slice(0, 4)
        .join("_") ?? "text";
    let name = plain;
    for (let repeat = 2; taken.has(name); repeat++) name = `${plain}${repeat}`;
    taken.add(name);
    return { ...pick, name };
  });
}
