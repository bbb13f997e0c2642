// What `otto learn` asks of a page.

import { columnsFor, recordOf } from "./columns.js";
import { labelOf } from "./counterparts.js";
import { select } from "../core/css.js";
import { PageText, likeliestRows } from "./examples.js";
import { buttonsOfCover } from "../suggest/near_misses.js";
import { likelyLists } from "./lists.js";
import { targetFor } from "../suggest/generate_target.js";
import { nextFor } from "../suggest/detect_next.js";
import { inspectNext } from "../extract/next_page.js";
import { ancestry } from "../suggest/element_similarity.js";
import { elementOf, refOf } from "../core/refs.js";
import { Tables } from "../extract/tables.js";
import { findAll } from "../locate/targets.js";
import { abridge, visibleText } from "../core/text.js";
import { closest, contains } from "../core/tree.js";
import { attribute } from "../extract/values.js";
import { isVisible } from "../core/visibility.js";

/** @typedef {import("./lists.js").NamedPick} NamedPick */

const NAMED_LINK = /^(link|url|href)$|[a-z_](link|url)$/i;
const SAYS_DETAILS = /^$|\b(details?|view|more|open|read|info)\b/i;
const REFUSES =
  /\b(reject|decline|refuse[r]?|deny|dismiss|close|no,? thanks|not now|necessary|essential|ablehnen|rechazar)\b/i;
const LISTS_OFFERED = 5;
const LISTS_TRIED = 10;
const FRAMES_SEARCHED = 5;

/** What a command says about its page. */
export function facts() {
  return {
    url: location.href,
    title: abridge(document.title.split(/ [|·–—] /)[0]),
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
 * Those of the values that are `absent`, each with the texts most like it, and the list that the rest are a row of.
 * @param {[string, string][]} examples names and values
 * @param {boolean} isRecord whether the page is about one thing, as the page behind a row's link is
 */
export function fromExamples(examples, isRecord = false) {
  const page = new PageText();
  const tables = new Tables();
  const sought = examples.map(([name, value]) => {
    const found = page.find(value);
    const sightings = found.length ? found : new PageText(true).find(value);
    return { name, value, sightings: sightings.map((each) => helpedBy(name, each, tables)) };
  });
  const seen = sought.filter(({ sightings }) => sightings.length);
  const absent = sought
    .filter(({ sightings }) => !sightings.length)
    .map(({ name, value }) => ({ name, value, nearest: page.nearest(name, value) }));
  if (!seen.length) return { absent, lists: [] };
  const lists = likeliestRows(seen.map(({ sightings }) => sightings)).map(({ picks, score }) => {
    const named = picks.map((pick, at) => asExactTime(asLinkIfNamedSo({ ...pick, name: seen[at].name })));
    const list = isRecord ? { picks: named, ...recordOf(named) } : listOf(named);
    return { list, worth: score + (list.wholeRows > 1 ? 1 + Math.log2(list.wholeRows) / 4 : 0) };
  });
  return { absent, lists: [described(lists.reduce((a, b) => (b.worth > a.worth ? b : a)).list)] };
}

/** The page's own lists, the fullest first. */
export function offers() {
  /** @type {ReturnType<typeof listOf>[]} */
  const lists = [];
  /** @type {Set<Element>} */
  const offered = new Set();
  for (const picks of likelyLists().slice(0, LISTS_TRIED)) {
    if (picks.some(({ element }) => ancestry(element).some((each) => offered.has(each)))) continue;
    const list = listOf(withPlainNames(picks).map(asExactTime));
    if (list.rowElements.length < 2 || list.rowElements.some((row) => offered.has(row))) continue;
    for (const each of [...list.rowElements, ...picks.map(({ element }) => element)]) offered.add(each);
    if (lists.push(list) === LISTS_OFFERED) break;
  }
  return { absent: [], lists: lists.map(described) };
}

/**
 * The button that refuses or closes a banner which covers the button for the next page. Never one that accepts.
 * @param {import("../locate/targets.js").Target} next
 */
export function wayPastBanner(next) {
  const found = inspectNext(next);
  const button = found && !found.href && elementOf(found.ref);
  if (!button) return null;
  button.scrollIntoView({ block: "center", behavior: "instant" });
  const { left, top, width, height } = button.getBoundingClientRect();
  const cover = document.elementFromPoint(left + width / 2, top + height / 2);
  const buttons =
    cover && !contains(cover, button) && !contains(button, cover) ? buttonsOfCover(refOf(cover)) : [];
  return buttons.find(({ target }) => REFUSES.test(JSON.stringify(target)))?.target ?? null;
}

/**
 * Of the 1 in `.rank` and the 1 in `.score`, "score=1" means the second. Labels and headers count as classes do.
 * @param {string} name
 * @param {import("./examples.js").Sighting} sighting
 * @param {Tables} tables
 */
function helpedBy(name, sighting, tables) {
  const { element, attr, quality } = sighting;
  const row = element.closest("tr, [role=row]");
  const table = row && tables.around(row);
  const column = row && table?.cells.get(row)?.findIndex((cell) => cell?.contains(element));
  const called = [
    element.getAttribute("class"),
    attr ?? element.localName,
    labelOf(element),
    table?.names[column ?? -1],
  ];
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[\s_-]+/g, "");
  return { ...sighting, quality: quality + (letters(called.join()).includes(letters(name)) ? 1.5 : 0) };
}

/**
 * The values' list, with a column for the row's link if they have none.
 * @param {NamedPick[]} given
 */
function listOf(given) {
  const hasLink = given.some(({ name, attr }) => attr === "href" || name === "link");
  /** @type {(link: Element | null | undefined) => NamedPick[]} */
  const withLink = (link) => (link ? [...given, { name: "link", element: link, attr: "href" }] : given);
  const picks = withLink(hasLink ? null : linkOfTitle(given));
  const list = { picks, ...columnsFor(picks) };
  if (hasLink || picks !== given || list.rowElements.length < 2) return list;
  const row = ancestry(given[0].element).find((each) => list.rowElements.includes(each));
  const more = withLink(row && onlyLinkIn(row));
  // That link may do something, such as download or delete, so it is not opened unasked.
  return more === given ? list : { picks: more, ...columnsFor(more), hasBlindLink: true };
}

/** @param {ReturnType<typeof listOf>} list */
function described(list) {
  const { picks, rows, rowElements, fields, acrossRows } = list;
  const link = picks.find(({ attr }) => attr === "href");
  const mayOpen = link && (!("hasBlindLink" in list) || SAYS_DETAILS.test(visibleText(link.element)));
  return {
    rows,
    acrossRows: acrossRows ?? false,
    link: mayOpen ? { name: link.name, url: attribute(link.element, "href") } : null,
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
 * The link that the first value in words is, or holds.
 * @param {NamedPick[]} picks
 */
function linkOfTitle(picks) {
  const texts = picks.filter(({ element, attr }) => !attr && /\p{L}{2}/u.test(visibleText(element)));
  const [{ element } = picks[0]] = texts;
  const inside = findAll("a[href]", element).find((link) => visibleText(link) === visibleText(element));
  return [closest(element, "a[href]") ?? inside].find((link) => link && leadsSomewhere(link));
}

/** @param {Element} row */
function onlyLinkIn(row) {
  const links = findAll("a[href]", row).filter((link) => leadsSomewhere(link) && isVisible(link));
  return new Set(links.map((link) => link.getAttribute("href"))).size === 1 ? links[0] : null;
}

/** @param {Element} link */
function leadsSomewhere(link) {
  return !/^(#|javascript:|$)/i.test(link.getAttribute("href") ?? "");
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
  const taken = new Set(["item", "index", "input", "link"]);
  return picks.map((pick) => {
    if (pick.attr === "href") return pick;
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
