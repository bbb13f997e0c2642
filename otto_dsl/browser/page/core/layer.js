// A place to draw above the page. A closed shadow root keeps it out of what is extracted and keeps the
// page's styles out of it; a constructed style sheet needs no permission from the page's CSP.

import { select } from "./css.js";

const STYLE = `
  :host { all: initial !important; position: fixed !important; inset: 0 auto auto 0 !important;
    z-index: 2147483647 !important; direction: ltr !important }
  :host::backdrop, :host::before, :host::after { display: none !important }
  :host > * { zoom: var(--undo-zoom) }
  * { box-sizing: border-box }
  [hidden] { display: none !important }
  .mark { position: fixed; pointer-events: none; border-radius: 3px }
  .mark.row { outline: 1px dashed #7c3aed; background: #7c3aed0d }
  .mark.value { outline: 1px solid #d97706; background: #fbbf2440 }
  .mark.pointed { outline: 2px solid #2563eb; background: #2563eb26 }
  .panel { position: fixed; right: 16px; bottom: 16px; width: 380px; max-width: calc(100vw - 32px);
    max-height: calc(100vh - 32px); display: flex; flex-direction: column; gap: 10px; padding: 12px;
    font: 13px/1.4 system-ui, sans-serif; color: #1f2937; background: #fff;
    border: 1px solid #d1d5db; border-radius: 10px; box-shadow: 0 8px 28px #0004 }
  .panel.left { right: auto; left: 16px }
  header, footer, li, .name { display: flex; align-items: center; gap: 6px }
  header b, li span { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
  header::before { content: ""; width: 10px; height: 10px; border-radius: 50%; background: #dc2626 }
  ol { margin: 0; padding: 0; max-height: 200px; overflow: auto; counter-reset: step }
  li { padding: 2px 0; flex-wrap: wrap }
  li small { flex: 0 0 100%; padding-left: 22px; font-size: 12px; color: #4b5563 }
  li small button { margin: 1px 2px; max-width: 120px; overflow: hidden; text-overflow: ellipsis; vertical-align: middle }
  li::before { counter-increment: step; content: counter(step); min-width: 16px; color: #6b7280 }
  p { margin: 0; color: #4b5563 }
  button, input { font: inherit; color: inherit; background: #fff; border: 1px solid #d1d5db; border-radius: 6px }
  button { padding: 5px 10px; cursor: pointer; white-space: nowrap }
  button:hover { border-color: #2563eb }
  button[aria-pressed="true"] { color: #fff; background: #2563eb; border-color: #2563eb }
  header button, li button, .name button { padding: 1px 6px; font-size: 12px }
  button.bare { border-color: transparent; background: none; color: #6b7280 }
  button.finish { margin-left: auto; color: #fff; background: #15803d; border-color: #15803d }
  input[type="text"] { width: 100%; min-width: 0; padding: 1px 4px; font-weight: 600 }
  li input[type="text"] { width: 160px }
  .preview { overflow: auto; flex: none }
  table { width: 100%; border-collapse: collapse; font-size: 12px }
  th, td { min-width: 96px; max-width: 130px; padding: 2px 4px; text-align: left; border-bottom: 1px solid #e5e7eb;
    overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
`;

const KEPT_FROM_PAGE =
  "keydown keyup keypress input click pointerdown pointerup mousedown mouseup focusin focusout";
const UPKEEP_MS = 300;

/** @type {{host: HTMLElement, root: ShadowRoot} | null} */
let made = null;

export function layer() {
  if (made) return made.root;
  const host = document.createElement("otto-recorder");
  const root = host.attachShadow({ mode: "closed" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  host.popover = "manual";
  for (const type of KEPT_FROM_PAGE.split(" "))
    host.addEventListener(type, (event) => event.stopPropagation());
  made = { host, root };
  stayOnTop(host);
  setInterval(stayOnTop, UPKEEP_MS, host);
  return root;
}

/** @param {Event} event */
export function isOnLayer(event) {
  return made !== null && event.composedPath().includes(made.host);
}

/**
 * An element, built without markup so that a page's text stays text.
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Pages replace their content, and a modal dialog disables all that is outside it.
 * @param {HTMLElement} host
 */
function stayOnTop(host) {
  const parent = select("dialog:modal", document).at(-1) ?? document.documentElement;
  if (host.parentNode !== parent) parent.append(host);
  if (!host.matches(":popover-open")) host.showPopover();
  host.style.setProperty("--undo-zoom", String(1 / host.currentCSSZoom));
}
