// The elements that are to other rows what an example is to its own, judged by markup alone.

import { select } from "./css.js";
import { TEST_ID_ATTRIBUTES } from "./targets.js";
import { normalise, sourceText } from "./text.js";
import { isShown } from "./values.js";

const NAMING_ATTRIBUTES = new Set([...TEST_ID_ATTRIBUTES, "role", "itemprop", "slot"]);
const INCIDENTAL_ATTRIBUTES = new Set(
  "class style id title rel target tabindex lang dir href src alt".split(" "),
);
// The element itself counts most, then its parent, and so on.
const NEAR_WEIGHTS = [4, 3, 2, 1];
const LEAST_NEAR = 0.68;
const LEAST_CONTEXT = 0.6;
const LEAST_DEPTH_RATIO = 0.6;
const CELLS = "td, th, [role=cell], [role=gridcell]";
const PHRASES = "span, p, b, strong, i, em, small, dd";

/** @typedef {{tag: string, tokens: Set<string>, likeness: Map<Kind, number>}} Kind */

/** Compares elements of one page, as it is at one moment. */
export class Kinds {
  /** @type {Map<Element, Kind>} */
  #byElement = new Map();
  /** @type {Map<string, Kind>} */
  #byMarkup = new Map();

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
   * How alike two elements are, with their nearest ancestors.
   * @param {Element} a
   * @param {Element} b
   */
  near(a, b) {
    // An element that is known by its own markup stays so in a wrapper or two more.
    const slack = this.of(a).tokens.size > 0 && this.alike(a, b) >= 0.8 ? 2 : 0;
    const [these, those] = [a, b].map((each) => ancestry(each, NEAR_WEIGHTS.length + slack));
    const bestAt = (/** @type {number} */ up) =>
      Math.max(
        this.alike(these[up], those[up]),
        ...(up ? those.slice(Math.max(up - slack, 1), up + slack + 1) : []).map(
          (each) => 0.9 * this.alike(these[up], each),
        ),
      );
    const total = NEAR_WEIGHTS.reduce((sum, weight, up) => sum + weight * bestAt(up), 0);
    return total / NEAR_WEIGHTS.reduce((sum, weight) => sum + weight);
  }

  /**
   * Whether the ways to two elements are alike from where they part, or one is the other's like in a reply.
   * @param {Element} a
   * @param {Element} b
   */
  inLikePlaces(a, b) {
    const [these, those] = [ancestry(a), ancestry(b)];
    if (this.#isNestedLike(these, those) || this.#isNestedLike(those, these)) return true;
    while (these.length && these.at(-1) === those.at(-1)) {
      these.pop();
      those.pop();
    }
    const depths = [these.length + 1, those.length + 1];
    if (Math.min(...depths) / Math.max(...depths) < LEAST_DEPTH_RATIO) return false;
    const [own, other] = [these, those].map((way) => way.map((each) => this.of(each)));
    return Math.min(coverage(own, other), coverage(other, own)) >= LEAST_CONTEXT;
  }

  /**
   * Whether the deeper way goes through the same kind of row twice: once at the other's depth, and once nearer.
   * @param {Element[]} shallow
   * @param {Element[]} deep
   */
  #isNestedLike(shallow, deep) {
    const extra = deep.length - shallow.length;
    for (let up = 0; extra > 0 && up < shallow.length && this.alike(shallow[up], deep[up]) > 0.5; up++) {
      const isNamed = this.of(shallow[up]).tokens.size > 0 || shallow[up].localName === "li";
      const twice = [deep[up], deep[up + extra]].every((each) => this.alike(shallow[up], each) > 0.8);
      const outerHasOwn = () =>
        select(CSS.escape(shallow[0].localName), deep[up + extra]).some(isAtDepth(shallow.length));
      if (up > 0 && isNamed && twice && outerHasOwn()) return true;
    }
    return false;
  }

  /**
   * The example's peers, itself among them, in page order.
   * @param {Element} example
   * @param {Element[]} others the examples of the other columns
   */
  peersOf(example, others) {
    const fixed = ancestry(example, 3).map((each) => (this.#isCell(each, others) ? placeOf(each) : -1));
    const needsFigure = isFigure(example);
    const isPeer = (/** @type {Element} */ element) =>
      this.alike(example, element) >= 0.45 &&
      this.near(example, element) >= LEAST_NEAR &&
      ancestry(element, 3).every((each, up) => fixed[up] < 0 || placeOf(each) === fixed[up]) &&
      (!needsFigure || example.classList.length > 0 || /\d/.test(sourceText(element))) &&
      isShown(element) &&
      this.inLikePlaces(example, element);
    return select(CSS.escape(example.localName), document).filter((each) => each === example || isPeer(each));
  }

  /**
   * Whether the element is told from its siblings by its place alone, as a table's cells are.
   * @param {Element} element
   * @param {Element[]} others
   */
  #isCell(element, others) {
    const twins = [...(element.parentNode?.children ?? [])].filter(
      (each) => each !== element && this.of(each) === this.of(element),
    );
    if (!twins.length) return false;
    if (others.some((other) => twins.some((twin) => twin.contains(other)))) return true;
    if (others.length && others.every((other) => element.contains(other))) return false;
    if (element.matches(CELLS)) return true;
    const inLikeParents = [
      element.parentElement?.previousElementSibling,
      element.parentElement?.nextElementSibling,
    ].some(
      (uncle) =>
        uncle?.childElementCount === element.parentElement?.childElementCount &&
        this.alike(uncle ?? undefined, element.parentElement ?? undefined) > 0.7,
    );
    return (
      inLikeParents &&
      (element.matches(PHRASES) || twins.some((twin) => isFigure(twin) !== isFigure(element)))
    );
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

/** @param {number} depth */
function isAtDepth(depth) {
  return (/** @type {Element} */ element) => ancestry(element).length === depth;
}

/** @param {Element} element */
export function placeOf(element) {
  return [...(element.parentNode?.children ?? [])].indexOf(element);
}

/**
 * A number with a word or two at most: a price, a count, a date.
 * @param {Element} element
 */
function isFigure(element) {
  const text = normalise(sourceText(element));
  return /^\P{L}*\d/u.test(text) && text.split(" ").length <= 3;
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
