// What an element is and what it is called, as a screen reader would say.

import { RICH_EDITOR } from "./fields.js";
import { remembered } from "./memory.js";
import { normalise } from "./text.js";
import { builtIn, shownChildren } from "./tree.js";

/** The elements that have each role without saying so. The first match counts. */
const IMPLICIT = Object.entries({
  link: "a[href], area[href]",
  button: "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])",
  checkbox: "input[type=checkbox]",
  radio: "input[type=radio]",
  slider: "input[type=range]",
  spinbutton: "input[type=number]",
  listbox: 'select[multiple], select[size]:not([size="0"], [size="1"])',
  combobox: "select, input[list]",
  searchbox: "input[type=search]",
  textbox: `input:not([type=hidden]), textarea, ${RICH_EDITOR}`,
  option: "option",
  heading: "h1, h2, h3, h4, h5, h6",
  img: 'img:not([alt=""])',
  list: "ul, ol, menu",
  listitem: "li",
  table: "table",
  rowgroup: "thead, tbody, tfoot",
  row: "tr",
  rowheader: "th[scope=row]",
  columnheader: "th",
  cell: "td",
  dialog: "dialog",
  form: "form",
  search: "search",
  navigation: "nav",
  main: "main",
  banner: "header:not(:is(article, aside, main, nav, section) *)",
  contentinfo: "footer:not(:is(article, aside, main, nav, section) *)",
  complementary: "aside",
  region: "section:is([aria-label], [aria-labelledby])",
  article: "article",
  figure: "figure",
  group: "fieldset, details, optgroup",
  paragraph: "p",
  progressbar: "progress",
  meter: "meter",
  status: "output",
  separator: "hr",
});

const NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio
   option radio row rowheader switch tab tooltip treeitem`.split(/\s+/),
);

export const roleOf = remembered((/** @type {Element} */ element) => {
  const stated = element.getAttribute("role")?.trim().split(/\s+/)[0].toLowerCase();
  return stated || (IMPLICIT.find(([, css]) => element.matches(css))?.[0] ?? null);
});

/**
 * CSS for every element that could have the role.
 * @param {string} role
 */
export function cssForRole(role) {
  const stated = `[role~="${CSS.escape(role)}" i]`;
  const implicit = IMPLICIT.find(([each]) => each === role);
  return implicit ? `:is(${stated}, ${implicit[1]})` : stated;
}

/** The accessible name, or "". */
export const nameOf = remembered((/** @type {Element} */ element) => {
  const content = NAMED_BY_CONTENT.has(roleOf(element) ?? "") ? spokenContent(element) : "";
  const hint = element.getAttribute("title") || element.getAttribute("placeholder");
  return labelsOf(element)[0] || normalise(ownName(element)) || normalise(content) || normalise(hint ?? "");
});

/** Every label of an element, the one that a screen reader prefers first. */
export const labelsOf = remembered((/** @type {Element} */ element) => {
  const scope = /** @type {Document} */ (element.getRootNode());
  const named = (element.getAttribute("aria-labelledby")?.split(/\s+/) ?? []).flatMap((id) => {
    const label = scope.getElementById?.(id);
    return label ? [label.getAttribute("aria-label") || spokenContent(label)] : [];
  });
  const field = /** @type {HTMLInputElement} */ (element);
  const labels = [...(builtIn(field, "labels") ?? [])].map(spokenContent);
  return [named.join(" "), element.getAttribute("aria-label") ?? "", ...labels]
    .map(normalise)
    .filter(Boolean);
});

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
  }
  const caption = element.matches("fieldset, table, figure, svg")
    ? element.querySelector(":scope > :is(legend, caption, figcaption, title)")
    : null;
  return element.getAttribute("alt") ?? caption?.textContent ?? "";
}

/**
 * @param {Element} element
 * @returns {string}
 */
function spokenContent(element) {
  let text = "";
  for (const child of shownChildren(element)) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element)) continue;
    if (child.matches('[aria-hidden="true"], input, select, textarea, style, script')) continue;
    const { display } = getComputedStyle(child);
    if (display === "none") continue;
    const given = child.getAttribute("aria-label") || (child.matches("img, svg") ? ownName(child) : "");
    const inline = !given && /^(inline|contents)$/.test(display) && child.localName !== "br";
    text += inline ? spokenContent(child) : ` ${given || spokenContent(child)} `;
  }
  return text;
}
