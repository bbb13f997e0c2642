// CSS that sees through shadow roots. Wherever there are none, the browser does all the work.

import { Failure } from "./failure.js";
import { remembered } from "./memo.js";
import { builtIn, inOrder, ownerOf, shadowRootOf, shadowRootsIn } from "./tree.js";

/** @typedef {import("./tree.js").Root} Root */

/**
 * One compound selector, and how it is reached from the one before.
 * @typedef {object} Hop
 * @property {string} combinator " ", ">", "+" or "~"; "" for the root itself (`:scope`)
 * @property {string} source the compound as it is written
 * @property {string} compound without its `:has()` parts
 * @property {string[]} has the arguments of its `:has()` parts
 * @property {string} rest this hop and those after it, as CSS relative to the element before
 */

/**
 * @typedef {object} Selector
 * @property {Hop[][]} chains one for each part of a comma-separated list
 * @property {string} inDocument the native form, when the root is a document
 * @property {string} inElement the native form otherwise; "" if it leaves the root's descendants
 */

const TOKEN = /\\[0-9a-f]{1,6}\s?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|:has\(|./gis;

/** @type {Map<string, Selector>} */
const parsed = new Map();

const throughDocument = remembered((/** @type {Selector} */ selector) => throughShadows(selector, document));

/**
 * The elements that match, in page order. Every part of the selector must match inside the root, or
 * beside it when the selector starts with `+` or `~`.
 * @param {string} css
 * @param {Root} root
 * @returns {Element[]}
 */
export function select(css, root) {
  const selector = parse(css);
  const native = root.nodeType === Node.DOCUMENT_NODE ? selector.inDocument : selector.inElement;
  if (native && !shadowRootsIn(root).length) return toArray(root.querySelectorAll(native));
  return root === document ? [...throughDocument(selector)] : throughShadows(selector, root);
}

/**
 * @param {Selector} selector
 * @param {Root} root
 */
function throughShadows(selector, root) {
  const found = selector.chains.map((chain) => follow(chain, 0, [root]));
  return found.length === 1 ? found[0] : inOrder(found.flat());
}

/**
 * @param {Hop[]} chain
 * @param {number} index
 * @param {Root[]} from
 * @returns {Element[]}
 */
function follow(chain, index, from) {
  if (index === chain.length || !from.length) return /** @type {Element[]} */ (from);
  const hop = chain[index];
  const [only] = from;
  if (from.length === 1 && goesDown(hop) && only instanceof Element && !shadowRootsIn(only).length) {
    return toArray(only.querySelectorAll(`:scope ${hop.rest}`));
  }
  const reached =
    hop.combinator === " "
      ? outermost(from)
          .flatMap((root) => [root, ...shadowRootsIn(root)])
          .flatMap((scope) => toArray(scope.querySelectorAll(hop.compound)))
      : from.flatMap((root) => neighbours(hop.combinator, root)).filter((each) => each.matches(hop.compound));
  const ordered =
    from.length > 1 || (goesDown(hop) && shadowRootsIn(only).length) ? inOrder(reached) : reached;
  const kept = ordered.filter((element) => hop.has.every((inner) => select(inner, element).length));
  return follow(chain, index + 1, kept);
}

/**
 * @param {string} combinator
 * @param {Root} root
 * @returns {Element[]}
 */
function neighbours(combinator, root) {
  const element = root instanceof Element ? root : null;
  if (combinator === ">")
    return [...((element && shadowRootOf(element))?.children ?? []), ...builtIn(root, "children")];
  if (combinator === "") return element ? [element] : [...root.children];
  const siblings = [];
  for (let next = element?.nextElementSibling; next; next = next.nextElementSibling) {
    siblings.push(next);
    if (combinator === "+") break;
  }
  return siblings;
}

/**
 * Searching these alone finds all, and nothing twice.
 * @param {Root[]} roots
 */
function outermost(roots) {
  /** @type {Set<Node>} */
  const all = new Set(roots);
  return roots.filter((root) => {
    for (let node = ownerOf(root); node; node = ownerOf(node)) if (all.has(node)) return false;
    return true;
  });
}

/** @param {Hop} hop */
export function goesDown(hop) {
  return hop.combinator === " " || hop.combinator === ">";
}

/**
 * Several times as fast as spreading the list.
 * @param {NodeListOf<Element>} list
 */
function toArray(list) {
  const elements = [];
  for (let index = 0, count = list.length; index < count; index++) elements.push(list[index]);
  return elements;
}

/** @param {string} css */
export function parse(css) {
  const known = parsed.get(css);
  if (known) return known;
  const chains = chainsOf(css);
  const relative = chains.map(([first]) => (first ? `:scope ${first.rest}` : "")).join(",");
  try {
    document.createDocumentFragment().querySelector(relative);
  } catch {
    throw new Failure("invalid_selector", `"${css}" is not a CSS selector.`, { css });
  }
  const descends = chains.every(([first]) => first.combinator === " ");
  const simple = descends && chains.every((chain) => chain.length === 1);
  const selector = {
    chains,
    inDocument: descends ? css : "",
    inElement: simple ? css : chains.every(([first]) => goesDown(first)) ? relative : "",
  };
  parsed.set(css, selector);
  return selector;
}

/**
 * One chain for each part of a comma-separated list.
 * @param {string} css
 */
export function chainsOf(css) {
  /** @type {Hop[][]} */
  const chains = [[]];
  let combinator = " ";
  let depth = 0;
  let inHas = false;
  for (const token of css.match(TOKEN) ?? []) {
    const chain = chains[chains.length - 1];
    if (!depth && token === ",") {
      chains.push([]);
      combinator = " ";
      continue;
    }
    for (const hop of chain) hop.rest += token;
    if (!depth && /^[\s>+~]$/.test(token)) {
      combinator = token.trim() || combinator || " ";
      continue;
    }
    if (combinator)
      chain.push({ combinator, source: "", compound: "", has: [], rest: `${combinator} ${token}` });
    combinator = "";
    const hop = chain[chain.length - 1];
    hop.source += token;
    const opensHas = !depth && token === ":has(";
    if (token === "(" || token === "[" || token === ":has(") depth++;
    if (token === ")" || token === "]") depth--;
    if (opensHas) hop.has.push("");
    else if (!inHas) hop.compound += token;
    else if (depth) hop.has[hop.has.length - 1] += token;
    inHas = opensHas || (inHas && depth > 0);
  }
  for (const hop of chains.flat()) {
    if (hop.compound.startsWith(":scope"))
      Object.assign(hop, { combinator: "", compound: hop.compound.slice(6) });
    hop.compound ||= "*";
  }
  return chains;
}
