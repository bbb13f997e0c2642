// Other targets that find the same in a recording. A redesign that breaks one seldom breaks them all.

import { chainsOf, goesDown } from "../core/css.js";
import { wayTo } from "../learn/column_fields.js";
import { sayingTheSame } from "../learn/parts.js";
import { ancestry } from "../suggest/element_similarity.js";
import { mapSelectors } from "./renames.js";
import { namesOf } from "../learn/row_targets.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {(chain: import("../core/css.js").Hop[]) => import("../core/css.js").Hop[]} Change */

const NAMES_TRIED = 6;

/**
 * Less strict forms of the target: at any depth, with any tag, and by its last part alone.
 * @template {Target} T
 * @param {T} target
 * @returns {T[]}
 */
export function loosened(target) {
  /** @type {Change} */
  const anyDepth = (chain) =>
    chain.map((hop, at) => (at && hop.combinator === ">" ? { ...hop, combinator: "" } : hop));
  /** @type {Change} */
  const anyTag = (chain) =>
    chain.map((hop) => ({ ...hop, source: hop.source.replace(/^[a-z]\w*(?=[.[])/i, "") }));
  /** @type {Change} */
  const lastPart = (chain) => {
    const [last, ...outer] = chain.toReversed();
    const isSimple = outer.every((hop) => /^[\w.-]+$/.test(hop.source)) && chain.every(goesDown);
    return outer.length && isSimple && /^[.[]/.test(last.source) ? [{ ...last, combinator: "" }] : chain;
  };
  return [[anyDepth], [anyTag], [anyDepth, anyTag], [anyTag, lastPart]].map((changes) =>
    mapSelectors(target, (css) => {
      const chains = chainsOf(css).map((chain) =>
        changes.reduce((changed, change) => change(changed), chain),
      );
      return chains
        .map((chain) => chain.map((hop) => `${hop.combinator} ${hop.source}`.trim()).join(" "))
        .join(", ");
    }),
  );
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
