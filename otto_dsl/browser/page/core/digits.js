// Keeps apart the digits of neighbouring elements that a person reads apart: "$19⁹⁹" is not "$1999".

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// An ordinary space would make the two one number with its thousands grouped.
const APART = "\u2003";

/**
 * For each text in the element whose first digits would run into those before it: the text to use instead.
 * @param {Element} element
 */
export function separatedDigits(element) {
  /** @type {Map<Node, string>} */
  const texts = new Map();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let before = null, node; (node = /** @type {Text | null} */ (walker.nextNode()));) {
    if (!node.data) continue;
    if (before && /^\d/.test(node.data) && /\d/.test(before.data.at(-1) ?? "")) {
      const [left, right] = [lookOf(before, node), lookOf(node, before)];
      if (left.isInLine && right.isInLine) {
        if (left.isStruck !== right.isStruck || (left.isRaised && !right.isRaised) || right.isLowered) {
          texts.set(node, `${APART}${node.data}`);
        } else if (right.isRaised || right.size < left.size) {
          texts.set(node, node.data.replace(/^\d+/, raised));
        }
      }
    }
    // Shops hide the point before raised cents.
    if (!/^[.,]$/.test(node.data) || isShown(node)) before = node;
  }
  return texts;
}

/** @param {string} digits */
const raised = (digits) => [...digits].map((digit) => RAISED[Number(digit)]).join("");

/** @param {Text} text */
const isShown = (text) => text.parentElement?.checkVisibility({ visibilityProperty: true }) ?? false;

/**
 * How a text is styled by the elements that hold it and not the other.
 * @param {Text} text
 * @param {Text} other
 */
function lookOf(text, other) {
  const styles = [];
  for (let each = text.parentElement; each && !each.contains(other); each = each.parentElement) {
    styles.push(getComputedStyle(each));
  }
  return {
    isInLine: isShown(text) && styles.every(({ display }) => display.startsWith("inline")),
    size: parseFloat(getComputedStyle(/** @type {Element} */ (text.parentElement)).fontSize),
    isStruck: styles.some(({ textDecorationLine }) => textDecorationLine.includes("line-through")),
    isRaised: styles.some(({ verticalAlign, top }) => verticalAlign === "super" || parseFloat(top) < 0),
    isLowered: styles.some(({ verticalAlign }) => verticalAlign === "sub"),
  };
}
