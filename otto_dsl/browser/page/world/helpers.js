// The deep-query helpers that a hook's scripts can use in the page's own world.

import { findAll } from "../locate/targets.js";

export function installDomHelpers() {
  if ("__ottoDeepQuerySelector" in window) return;
  /** @type {(root: Document | Element | null, selector: string) => Element[]} */
  const all = (root, selector) => findAll({ css: selector }, root ?? document);
  /** @type {(root: Document | Element | null, selector: string) => Element | null} */
  const first = (root, selector) => all(root, selector)[0] ?? null;
  Object.assign(window, { __ottoDeepQuerySelector: first, __ottoDeepQuerySelectorAll: all });
}
