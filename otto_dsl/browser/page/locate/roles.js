// What an element is and what it is called, as a screen reader would say.

import { isPassword } from "../core/fields.js";
import { remembered } from "../core/memo.js";
import { ROLES } from "./role_table.js";
import { normalise } from "../core/text.js";
import { builtIn, shownChildren } from "../core/tree.js";

const IMPLICIT = Object.entries(ROLES).filter(([role, css]) => css && role !== "generic");
/** @type {Record<string, string>} */
const SAME_AS = { presentation: "none", image: "img", directory: "list" };
// What can be focused or has a name keeps its own role, whatever `role="none"` says.
const ALWAYS_EXPOSED =
  "a[href], button, input, select, textarea, [tabindex], [aria-label], [aria-labelledby]";

const FIELDS_WITH_TEXT =
  "select, textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image])";

const NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio
   option radio row rowheader switch tab term tooltip treeitem`.split(/\s+/),
);

/** Null for an element that is only a container, such as a `div`. */
export const roleOf = remembered((/** @type {Element} */ element) => {
  const words = element.getAttribute("role")?.toLowerCase().split(/\s+/) ?? [];
  const stated = words.map((word) => SAME_AS[word] ?? word).find((word) => Object.hasOwn(ROLES, word));
  if (stated && !(stated === "none" && element.matches(ALWAYS_EXPOSED))) return stated;
  return IMPLICIT.find(([, css]) => element.matches(css))?.[0] ?? null;
});

/**
 * @param {Element} element
 * @param {string} role in lower case
 */
export function hasRole(element, role) {
  const own = roleOf(element) ?? (element.matches(ROLES.generic) ? "generic" : null);
  return own === (SAME_AS[role] ?? role) || (role === "cell" && own === "gridcell");
}

/**
 * CSS for every element that could have the role.
 * @param {string} role
 */
export function cssForRole(role) {
  const wanted = SAME_AS[role] ?? role;
  const names = [wanted, ...Object.keys(SAME_AS).filter((name) => SAME_AS[name] === wanted)];
  if (role === "cell") names.push("gridcell");
  const implicit = /** @type {Record<string, string>} */ (ROLES)[wanted] || [];
  return `:is(${names.map((name) => `[role~="${CSS.escape(name)}" i]`).concat(implicit)})`;
}

/** The accessible name, or "", without what styles add to it and what the fields in it hold. */
export const nameOf = remembered((/** @type {Element} */ element) => nameFrom(element, false));

/**
 * That name, and the one that the browser's developer tools show.
 * @param {Element} element
 */
export const namesOf = (element) => [nameOf(element), nameFrom(element, true)];

/**
 * @param {Element} element
 * @param {boolean} inFull
 */
function nameFrom(element, inFull) {
  const label = inFull ? allLabels(element, true) : labelsOf(element);
  const fromContent = () =>
    NAMED_BY_CONTENT.has(roleOf(element) ?? "") ? spokenContent(element, inFull) : "";
  const hint = ["title", "placeholder", "aria-placeholder"]
    .map((name) => element.getAttribute(name))
    .find(Boolean);
  return label[0] || normalise(ownName(element)) || normalise(fromContent()) || normalise(hint ?? "");
}

/** Every label of an element, the one that a screen reader prefers first. */
export const labelsOf = remembered((/** @type {Element} */ element) => allLabels(element, false));

/**
 * @param {Element} element
 * @param {boolean} inFull
 */
function allLabels(element, inFull) {
  const scope = /** @type {Document} */ (element.getRootNode());
  const sources = (element.getAttribute("aria-labelledby")?.split(/\s+/) ?? []).flatMap(
    (id) => scope.getElementById?.(id) ?? [],
  );
  const said = (/** @type {Element} */ label) =>
    saidBy(label, inFull, element) || spokenContent(label, inFull, element);
  // A drop-down list is often named by its label and then by its own value.
  const outside = element.matches(":is([role=combobox], [aria-haspopup]):not([aria-label])")
    ? sources.filter((label) => !element.contains(label))
    : sources;
  const field = /** @type {HTMLInputElement} */ (element);
  const labels = [...(builtIn(field, "labels") ?? [])].map((label) => spokenContent(label, inFull, element));
  return [
    ...(inFull || outside.length === sources.length ? [] : [outside.map(said).join(" ")]),
    sources.map(said).join(" "),
    element.getAttribute("aria-label") ?? "",
    ...(inFull ? [labels.join(" ")] : labels),
  ]
    .map(normalise)
    .filter(Boolean);
}

/**
 * A label without the marks that forms put after it: "Email *:" is "Email".
 * @param {string} label
 */
export function bareLabel(label) {
  return label.replace(/[\s*:：]+$/, "");
}

/** @param {Element} element */
function ownName(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "submit") return element.value || "Submit";
    if (element.type === "reset") return element.value || "Reset";
    if (element.type === "button") return element.value;
    if (element.type === "image") return element.alt || element.value || element.title || "Submit";
  }
  if (element.matches("optgroup, option[label]")) return element.getAttribute("label") ?? "";
  const caption = element.matches("fieldset, table, figure, svg")
    ? element.querySelector(":scope > :is(legend, caption, figcaption, title)")
    : null;
  const stated = element.getAttribute(element.localName === "table" ? "summary" : "alt");
  return caption?.textContent ?? stated ?? symbolTitle(element);
}

/**
 * An icon may be drawn from a symbol elsewhere in the page.
 * @param {Element} element
 */
function symbolTitle(element) {
  const use = element.localName === "svg" ? element.querySelector("use") : null;
  const symbol = use?.href.baseVal.startsWith("#")
    ? document.getElementById(use.href.baseVal.slice(1))
    : null;
  return symbol?.querySelector("title")?.textContent ?? "";
}

/**
 * What a part of a name says in place of its content, if anything.
 * @param {Element} part
 * @param {boolean} inFull
 * @param {Element} named
 */
function saidBy(part, inFull, named) {
  if (inFull && part !== named && part.matches(FIELDS_WITH_TEXT) && !isPassword(part)) {
    const field = /** @type {HTMLSelectElement} */ (part);
    return field.selectedOptions?.[0]?.label ?? field.value;
  }
  const hasOwnName = part.matches(inFull ? "img, svg, input" : "img, svg");
  return part.getAttribute("aria-label")?.trim() || (hasOwnName ? ownName(part) : "");
}

/**
 * @param {Element} element
 * @param {boolean} inFull
 * @param {Element} named the element that the name is for
 * @returns {string}
 */
function spokenContent(element, inFull, named = element) {
  let text = "";
  for (const child of shownChildren(element)) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || child === named) continue;
    if (child.matches('[aria-hidden="true"], style, script, noscript')) continue;
    if (!inFull && child.matches("input, select, textarea")) continue;
    const { display, visibility } = getComputedStyle(child);
    if (display === "none" || (inFull && visibility !== "visible")) continue;
    const given = saidBy(child, inFull, named);
    const content = given || spokenContent(child, inFull, named);
    const title = inFull && !content.trim() && roleOf(child) && child.getAttribute("title");
    const inline = !given && /^(inline|contents)$/.test(display) && child.localName !== "br";
    text += inline && !title ? content : ` ${title || content} `;
  }
  return inFull ? generated(element, "::before") + text + generated(element, "::after") : text;
}

/**
 * The text that a style adds. After a slash, `content` has the alternative text for it.
 * @param {Element} element
 * @param {string} pseudo
 */
function generated(element, pseudo) {
  const { content, display } = getComputedStyle(element, pseudo);
  if (content === "none" || display === "none") return "";
  /** @type {string[]} */
  const parts = content.replace(/url\("[^"]*"\)/g, "").match(/"(?:\\.|[^"\\])*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf("/") + 1)
    .map((part) => part.slice(1, -1).replace(/\\(?:[\da-f]+ ?|(.))/g, (_, escaped) => escaped ?? " "))
    .join("");
  return display === "inline" && !parts.includes("/") ? text : ` ${text} `;
}
