// Other targets that find the same in a recording. A redesign that breaks one seldom breaks them all.

import { wayTo } from "../learn/column_fields.js";
import { sayingTheSame } from "../learn/counterparts.js";
import { ancestry } from "../suggest/element_similarity.js";
import { mapSelectors } from "./renames.js";
import { namesOf } from "../learn/row_targets.js";

/** @typedef {import("../locate/targets.js").Target} Target */

const BRACKETED = /(\[[^\]]*\]|\([^)]*\))/;
const NAMES_TRIED = 6;

/**
 * The target with less demanded of the page: at any depth, and then with any tag too.
 * @template {Target} T
 * @param {T} target
 * @returns {T[]}
 */
export function loosened(target) {
  /** @type {(change: (css: string) => string) => (css: string) => string} */
  const outsideBrackets = (change) => (css) =>
    css
      .split(BRACKETED)
      .map((part, at) => (at % 2 ? part : change(part)))
      .join("");
  const anyDepth = outsideBrackets((css) => css.replace(/(?<=\S)\s*>\s*|^\s+>\s*/g, " "));
  const anyTag = (/** @type {string} */ css) =>
    css.replace(/(?<=^|[\s>+~,])[a-z]\w*(?=\.[a-z_]|\[[\w-]+[=\]^*])/gi, "");
  const lastPart = (/** @type {string} */ css) =>
    css.replace(/^[\w\s.>-]*\s(?=[.[][^\s,]*(\s[^[\]]*\])?$)/, "");
  /** @type {((css: string) => string)[]} */
  const changes = [anyDepth, anyTag, (css) => anyTag(anyDepth(css)), (css) => lastPart(anyTag(css))];
  return changes.map((change) => mapSelectors(target, change));
}

/**
 * CSS for an element of a row by a name of its own, or by that of something close around it.
 * @param {Element} element
 * @param {Element} row
 * @param {boolean} isText whether a wrapper that says the same would do
 */
export function namesInRow(element, row, isText) {
  const { root, way } = wayTo(element, row);
  const isInside = (/** @type {Element} */ each) => each !== root && ancestry(each).includes(root);
  const own = (isText ? sayingTheSame(element) : [element]).filter(isInside);
  const around = ancestry(element, 4).slice(1).filter(isInside);
  return [
    ...marksOf(own).map((css) => (isText ? css : element.localName + css)),
    ...marksOf(around).map((css) => `${css} ${element.localName}`),
  ].map((css) => `${way} ${css}`.trim());
}

/**
 * The classes and attributes of these elements, the best first. A tag alone says too little.
 * @param {Element[]} elements
 */
export function marksOf(elements) {
  return elements.flatMap((element) =>
    namesOf([element])
      .map(({ css }) => css)
      .filter((css) => !/^\w+$/.test(css))
      .slice(0, NAMES_TRIED),
  );
}
