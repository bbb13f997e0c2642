// The page as HTML: as it is written, or as it is shown.

import { attributeOf } from "../core/addresses.js";
import { Failure } from "../core/failure.js";
import { saysNext } from "./next_words.js";
import { areasOf, isTable } from "./tables.js";
import { findAll } from "../locate/targets.js";
import { shadowRootsIn, shownChildren } from "../core/tree.js";
import { openedXml } from "./xml.js";

/** @typedef {{display: string, visible: boolean, keepsLines: boolean, isRow: boolean}} Look */

const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const NEVER_SHOWN = new Set("script style template noscript link meta svg canvas object source".split(" "));
// What says what an element is; the rest would only make the answer longer.
const MEANINGFUL =
  /^(id|class|role|alt|title|lang|rel|type|start|reversed|colspan|rowspan|width|height|alttext|display|encoding|itemprop|itemtype|aria-(hidden|label|level|modal)|data-(lang|language))$/;
// Out of sight until asked for, but content all the same.
const ON_REQUEST = "[role=tabpanel], [role=region][aria-labelledby], math, :has(> math)";
const SECTION_PIXELS = 100;
const SPANNING = "[colspan], [rowspan], [aria-colspan], [aria-rowspan], [aria-colindex]";
const MAX_LINK_LENGTH = 80;
const WRITTEN_AS = new Map([
  ["slot", "span"],
  ["frameset", "div"],
]);
const METADATA = 'title, link[rel=canonical], meta[property="og:type"], script[type="application/ld+json"]';

/**
 * The document, or the first match. Each open shadow root is a `<template shadowrootmode>` in its host.
 * @param {string | null} selector
 */
export function pageHtml(selector) {
  const element = chosen(selector) ?? document.documentElement;
  const inner = element.getHTML({ shadowRoots: shadowRootsIn(element) });
  const attributes = element
    .getAttributeNames()
    .map((name) => attribute(name, element.getAttribute(name) ?? ""));
  return (selector ? "" : "<!DOCTYPE html>") + tag(element.localName, attributes.join(""), inner);
}

/**
 * What a reader gets: nothing hidden, slots filled, frames of the same origin in place, addresses absolute.
 * Where styles decide how text flows, `data-flow` says so. `data-area` places the cells of a table that has
 * spans, and `data-next` marks a link that says that it leads to the next page.
 * @param {string | null} selector
 */
export function shownHtml(selector) {
  const element = chosen(selector);
  if (element) return new Reading(element).html();
  const xml = openedXml();
  if (xml) return tag("pre", "", escape(xml));
  const head = [...document.querySelectorAll(METADATA)].map((each) => each.outerHTML).join("");
  const body = new Reading(document.body ?? document.documentElement).html();
  return `<html><head>${head}</head>${body}</html>`;
}

/** @param {string | null} selector */
function chosen(selector) {
  if (!selector) return null;
  const [element] = findAll({ css: selector });
  if (!element)
    throw new Failure("target_not_found", `Nothing on the page matches ${selector}.`, { selector });
  return element;
}

class Reading {
  /** @param {Element} top */
  constructor(top) {
    this.top = top;
    this.skipsHidden = true;
    this.hasText = false;
    /** @type {Map<Element, number[]>} */
    this.areas = new Map();
  }

  html() {
    const shown = this.element(this.top, null);
    if (this.hasText) return shown;
    // Some pages stay hidden until a script has run.
    this.skipsHidden = false;
    return this.element(this.top, null);
  }

  /**
   * @param {Element} element
   * @param {Look | null} outer
   * @returns {string}
   */
  element(element, outer) {
    const name = element.localName;
    const label = labelOf(element);
    if (!label && NEVER_SHOWN.has(name)) return "";
    const look = lookOf(element);
    if (this.skipsHidden && isHidden(element, look, outer)) {
      return element.matches(ON_REQUEST) ? this.withHidden(element, outer) : "";
    }
    if (label) return tag("span", attribute("data-flow", "apart"), escape(label));
    const framed = /** @type {HTMLIFrameElement} */ (element).contentDocument?.body;
    if (framed) return this.children(framed, null);
    const flow = flowOf(name, look, outer);
    if (isTable(element) && element.querySelector(SPANNING)) {
      areasOf(element).forEach((area, cell) => this.areas.set(cell, area));
    }
    const area = this.areas.get(element);
    const marks =
      (flow && attribute("data-flow", flow)) + (area ? attribute("data-area", area.join(" ")) : "");
    const attributes =
      attributesOf(element) + marks + (name === "a" && isNextLink(element) ? " data-next" : "");
    return tag(WRITTEN_AS.get(name) ?? name, attributes, this.children(element, look));
  }

  /**
   * @param {Element} element
   * @param {Look | null} outer
   */
  withHidden(element, outer) {
    this.skipsHidden = false;
    const html = this.element(element, outer);
    this.skipsHidden = true;
    return html;
  }

  /**
   * @param {Element} element
   * @param {Look | null} look
   */
  children(element, look) {
    let html = "";
    for (const child of shownChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) html += this.element(/** @type {Element} */ (child), look);
      if (child.nodeType !== Node.TEXT_NODE) continue;
      const text = child.nodeValue ?? "";
      this.hasText ||= /\S/.test(text);
      html += escape(text);
    }
    return html;
  }
}

/**
 * What an element shows that is not text inside it: a choice, a button's label, a rating drawn as stars.
 * @param {Element} element
 */
function labelOf(element) {
  const { localName, type, value, selectedOptions } = /** @type {HTMLSelectElement} */ (element);
  if (localName === "select") return [...selectedOptions].map(({ label }) => label).join(", ");
  if (localName === "input") return /submit|button/.test(type) ? value : "";
  const label = element.role === "img" && !element.textContent?.trim() && element.ariaLabel;
  return label && localName !== "img" && /\d/.test(label) ? label : "";
}

/**
 * @param {Element} element
 * @returns {Look}
 */
function lookOf(element) {
  const style = getComputedStyle(element);
  const { display } = style;
  return {
    display,
    visible: style.visibility === "visible",
    keepsLines: style.whiteSpaceCollapse !== "collapse",
    isRow: display.endsWith("flex") && style.flexDirection.startsWith("row"),
  };
}

/**
 * A whole section that is invisible but keeps its room is waiting to be revealed, and counts as shown.
 * @param {Element} element
 * @param {Look} look
 * @param {Look | null} outer
 */
function isHidden(element, look, outer) {
  if (look.display === "none") return true;
  if (look.visible || !outer?.visible) return false;
  return element.clientHeight < SECTION_PIXELS || /absolute|fixed/.test(getComputedStyle(element).position);
}

/**
 * @param {string} name
 * @param {Look} look
 * @param {Look | null} outer
 */
function flowOf(name, { display, keepsLines }, outer) {
  if (keepsLines && !outer?.keepsLines) return "lines";
  if (display === "contents" || display.startsWith("table")) return "";
  const isBlock = !/^(inline|ruby|math)/.test(display);
  if (name === "div") return isBlock ? "" : "apart";
  if (display === "inline") return "";
  return isBlock && !outer?.isRow ? "block" : "apart";
}

/** @param {Element} link */
function isNextLink(link) {
  const said = [link.textContent, link.getAttribute("aria-label"), link.getAttribute("title")];
  return said.some((text) => text && text.trim().length < MAX_LINK_LENGTH && saysNext(text));
}

/** @param {Element} element */
function attributesOf(element) {
  let text = /** @type {HTMLInputElement} */ (element).checked ? " checked" : "";
  const source = element.localName === "img" && attributeOf(element, "src");
  if (source && !source.startsWith("data:")) text += attribute("src", source);
  for (const name of element.getAttributeNames()) {
    if (name !== "href" && !MEANINGFUL.test(name)) continue;
    const value = element.getAttribute(name) ?? "";
    if (name !== "href" || value.startsWith("#")) text += attribute(name, value);
    else if (!value.startsWith("data:")) text += attribute(name, attributeOf(element, name) ?? "");
  }
  return text;
}

/**
 * @param {string} name
 * @param {string} attributes
 * @param {string} inner
 */
function tag(name, attributes, inner) {
  return VOID.has(name) ? `<${name}${attributes}>` : `<${name}${attributes}>${inner}</${name}>`;
}

/**
 * @param {string} name
 * @param {string} value
 */
function attribute(name, value) {
  return ` ${name}="${escape(value).replaceAll('"', "&quot;")}"`;
}

/** @param {string} text */
function escape(text) {
  return /[&<]/.test(text) ? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;") : text;
}
