// How alike two elements are, judged by markup alone.

import { remembered } from "../core/memo.js";
import { TEST_ID_ATTRIBUTES } from "../locate/targets.js";
import { shadowRootOf } from "../core/tree.js";

export const CELLS = "td, th, [role=cell], [role=gridcell]";
export const FURNITURE =
  "nav, header, footer, aside, [role=navigation], [role=complementary], [role=menu], [role=tablist], " +
  ".sidebar, #sidebar, .footer, #footer, .navbar, .breadcrumb, .pagination, .related";

const NAMING_ATTRIBUTES = new Set([...TEST_ID_ATTRIBUTES, "role", "itemprop", "slot"]);
const INCIDENTAL_ATTRIBUTES = new Set(
  "class style id title rel target tabindex lang dir href src alt".split(" "),
);
const LEAST_CONTEXT = 0.6;
const LEAST_DEPTH_RATIO = 0.6;

/** @typedef {{id: number, tag: string, tokens: Set<string>, likeness: Map<Kind, number>}} Kind */

const placesIn = remembered(
  (/** @type {ParentNode} */ parent) => new Map([...parent.children].map((child, at) => [child, at])),
);

/** Compares elements of one page, as it is at one moment. */
export class Kinds {
  /** @type {Map<Element, Kind>} */
  #byElement = new Map();
  /** @type {Map<string, Kind>} */
  #byMarkup = new Map();
  /** @type {Map<Element, Set<Kind>>} */
  #inside = new Map();

  /**
   * The same object for elements with the same tag, classes and attribute names.
   * @param {Element} element
   */
  of(element) {
    let kind = this.#byElement.get(element);
    if (kind) return kind;
    const tokens = tokensOf(element);
    const markup = [element.localName, ...tokens].join(" ");
    kind = this.#byMarkup.get(markup) ?? {
      id: this.#byMarkup.size,
      tag: element.localName,
      tokens: new Set(tokens),
      likeness: new Map(),
    };
    this.#byMarkup.set(markup, kind);
    this.#byElement.set(element, kind);
    return kind;
  }

  /**
   * From 0 to 1.
   * @param {Element | undefined} a
   * @param {Element | undefined} b
   */
  alike(a, b) {
    return a && b ? kindsAlike(this.of(a), this.of(b)) : Number(a === b);
  }

  /**
   * From 0 to 1: how far the same kinds of element are inside both.
   * @param {Element} a
   * @param {Element} b
   */
  builtAlike(a, b) {
    const [these, those] = [this.#kindsInside(a), this.#kindsInside(b)];
    if (!these.size || !those.size)
      return Number(these.size === those.size && this.alike(a, b) >= (a.localName === "li" ? 0.1 : 0.6));
    return (2 * [...these].filter((kind) => those.has(kind)).length) / (these.size + those.size);
  }

  /**
   * The same text for elements that hold the same kinds.
   * @param {Element} element
   */
  buildOf(element) {
    return [element.childElementCount, ...[...this.#kindsInside(element)].map(({ id }) => id)].join();
  }

  /**
   * @param {Element} element
   * @returns {Set<Kind>}
   */
  #kindsInside(element) {
    let inside = this.#inside.get(element);
    if (inside) return inside;
    inside = new Set();
    for (const child of childrenOf(element)) {
      inside.add(this.of(child));
      for (const kind of this.#kindsInside(child)) inside.add(kind);
    }
    this.#inside.set(element, inside);
    return inside;
  }

  /**
   * Whether two elements have the same parent, or parents that are alike and cousins in turn.
   * @param {Element} a
   * @param {Element} b
   * @returns {boolean}
   */
  areCousins(a, b) {
    const [x, y] = [a, b].map((each) => ancestry(each, 2)[1]);
    return x === y || (this.alike(x, y) >= 0.5 && this.areCousins(x, y));
  }

  /**
   * Whether the ways to two elements are much alike from where they part.
   * @param {Element} a
   * @param {Element} b
   */
  inLikePlaces(a, b) {
    const [these, those] = [ancestry(a), ancestry(b)];
    while (these.length && these.at(-1) === those.at(-1)) {
      these.pop();
      those.pop();
    }
    // What has no name of its own is known by its parent's.
    const [, parent] = ancestry(a, 2);
    const isKnown = [a, parent].some((each) => each && this.of(each).tokens.size > 0);
    if (!isKnown || (!this.of(a).tokens.size && this.alike(parent, ancestry(b, 2)[1]) < 0.5)) return false;
    if (this.of(a).tokens.size && these.length + those.length <= 4) return true;
    const depths = [these.length + 1, those.length + 1];
    if (Math.min(...depths) / Math.max(...depths) < LEAST_DEPTH_RATIO) return false;
    const [own, other] = [these, those].map((way) => way.map((each) => this.of(each)));
    return Math.min(coverage(own, other), coverage(other, own)) >= LEAST_CONTEXT;
  }
}

/**
 * The element, then each that holds it in the markup, across shadow roots.
 * @param {Element} element
 */
export function ancestry(element, most = Infinity) {
  const found = [];
  /** @type {Node | null} */
  let node = element;
  for (; node && found.length < most; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (node instanceof Element) found.push(node);
  }
  return found;
}

/** @param {Element[]} elements */
export function commonAncestor([first, ...rest]) {
  const others = rest.map((element) => new Set(ancestry(element)));
  return (
    ancestry(first).find((each) => others.every((holders) => holders.has(each))) ?? document.documentElement
  );
}

/** @param {Element} element */
export function placeOf(element) {
  return (element.parentNode && placesIn(element.parentNode).get(element)) ?? 0;
}

/**
 * Those of its shadow root, then its own.
 * @param {Element} element
 */
export function childrenOf(element) {
  const children = [...(shadowRootOf(element)?.children ?? [])];
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) children.push(child);
  return children;
}

/** @param {Element} element */
function tokensOf(element) {
  // Figures in a class name are most often the row's own number.
  const classes = [...element.classList].map((name) => `.${name.replace(/(?<=[-_])\d+$/, "")}`);
  const attributes = element
    .getAttributeNames()
    .filter((name) => !INCIDENTAL_ATTRIBUTES.has(name))
    .map((name) =>
      NAMING_ATTRIBUTES.has(name) ? `${name}=${element.getAttribute(name)?.replace(/\d+/g, "")}` : name,
    );
  // A class says more than an attribute does, so it counts twice.
  return [...classes, ...classes.map((name) => `.${name}`), ...attributes].sort();
}

/**
 * @param {Kind} a
 * @param {Kind} b
 */
function kindsAlike(a, b) {
  let likeness = a.likeness.get(b);
  if (likeness === undefined) {
    const shared = [...a.tokens].filter((token) => b.tokens.has(token)).length;
    likeness = a.tag === b.tag ? (2 * shared + 1) / (a.tokens.size + b.tokens.size + 1) : 0;
    a.likeness.set(b, likeness);
  }
  return likeness;
}

/**
 * How well each of these has its like among those.
 * @param {Kind[]} these
 * @param {Kind[]} those
 */
function coverage(these, those) {
  const best = these.map((a) => Math.max(0, ...those.map((b) => kindsAlike(a, b))));
  return best.length ? best.reduce((sum, each) => sum + each) / best.length : 1;
}
