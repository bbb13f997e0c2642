// Feeds, sitemaps and other XML, as elements that are found and read like those of a page.

import { Failure } from "../core/failure.js";

// Where the browser keeps an XML document while it shows its own view of it.
const VIEWER_SOURCE = "webkit-xml-viewer-source-xml";
const DECLARED = /^\s*<\?xml\s/;
const ROOT = /^(?:\s|<\?[^>]*>|<!--[^]*?-->|<!doctype[^>]*>)*<([\w:.-]+)/i;
// As HTML elements, these would run, load or hide something.
const SPECIAL = new Set(
  `audio base br canvas details dialog embed frame frameset iframe img input meta meter noscript object option
   progress script select slot style template textarea video wbr`.split(/\s+/),
);
const SHOW_ALL = "body * { all: unset !important; display: var(--display, block) !important }";

/** The source of the document, if it is XML that the browser shows as a tree or as plain text. */
export function openedXml() {
  if (document.contentType === "text/html") return null;
  const root = document.getElementById(VIEWER_SOURCE)?.firstElementChild;
  if (root) return new XMLSerializer().serializeToString(root);
  const text = document.querySelector("body > pre:first-child")?.textContent ?? "";
  return looksLikeXml(text) ? text : null;
}

/** Rows are read from a copy of such a document, which the caller makes when it gets this failure. */
export function refuseOpenedXml() {
  if (openedXml() === null) return;
  const message = "This page is XML, which `extract` reads whole: it takes no `next` or `scroll` here.";
  throw new Failure("invalid_response", message, { reason: "xml" });
}

/**
 * An HTML document with the same tree. Null if the text is HTML.
 * @param {string} text
 */
export function documentOfXml(text) {
  if (!looksLikeXml(text)) return null;
  const source = new DOMParser().parseFromString(text.trimStart(), "application/xml");
  const problem = source.querySelector("parsererror div")?.textContent?.trim();
  if (problem && (DECLARED.test(text) || /^(rss|feed)$/.test(ROOT.exec(text)?.[1] ?? ""))) {
    throw new Failure("invalid_response", `The XML is not well formed: ${problem}.`);
  }
  if (problem) return null;
  const page = document.implementation.createHTMLDocument();
  page.head.append(Object.assign(page.createElement("style"), { textContent: SHOW_ALL }));
  page.body.append(copyOf(source.documentElement, page, false));
  return page;
}

/** @param {string} text */
function looksLikeXml(text) {
  const root = ROOT.exec(text.slice(0, 5000))?.[1];
  if (!root || /^html$/i.test(root)) return false;
  return DECLARED.test(text) || document.createElement(root) instanceof HTMLUnknownElement;
}

/**
 * As HTML elements, `pubDate` matches in any letter case, and `dc:creator` keeps its prefix.
 * @param {Element} element
 * @param {Document} page
 * @param {boolean} isAmongText
 */
function copyOf(element, page, isAmongText) {
  const name = element.nodeName.toLowerCase();
  const copy = SPECIAL.has(name) ? page.createElementNS(null, name) : page.createElement(name);
  for (const { name, value } of element.attributes) {
    if (!/^(on|style$)/i.test(name)) copy.setAttribute(name, value);
  }
  const children = [...element.childNodes];
  const hasText = children.some((child) => child instanceof Text && child.data.trim());
  if (isAmongText) copy.setAttribute("style", "--display: inline");
  for (const child of children) {
    if (child instanceof Text) copy.append(child.data);
    else if (child instanceof Element) copy.append(copyOf(child, page, hasText));
  }
  return copy;
}
