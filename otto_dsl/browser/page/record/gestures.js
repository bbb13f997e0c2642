// What a person does on the page, as the steps that would do it again.

import { nextFrame } from "../core/mutations.js";
import { select } from "../core/css.js";
import { isChecked } from "../locate/describe.js";
import { FILLABLE, isPassword } from "../core/fields.js";
import { INTERACTIVE } from "../suggest/inspect.js";
import { isOnLayer } from "../core/layer.js";
import { targetFor } from "../suggest/generate_target.js";
import { refOf } from "../core/refs.js";
import { bareLabel, nameOf } from "../locate/roles.js";
import { abridge, normalise, visibleText } from "../core/text.js";
import { closest, contains, lineage } from "../core/tree.js";
import { isDisplayed, isVisible } from "../core/visibility.js";

/** @typedef {import("../locate/targets.js").Target} Target */
/** @typedef {{verb: string, target?: Target, [detail: string]: unknown}} Gesture */

const BOXES = "input[type=checkbox], input[type=radio]";
// Clicking one of these is a step only through the change that follows.
const CHANGING = `${BOXES}, select, input[type=file]`;
const SIGN_IN_FIELDS =
  "input:is([type=password], [autocomplete*=-password i], [autocomplete=one-time-code i])";
const PRIVATE_FIELDS = "[autocomplete*=cc-number i], [autocomplete*=cc-csc i], [autocomplete*=cc-exp i]";
const PAGER = "nav, [role=navigation], [class*=pag i]";
const KEYS = ["Enter", "Escape", "ArrowDown", "ArrowUp"];
const DRAG_PIXELS = 10;

/** @type {WeakSet<Element>} */
const passwords = new WeakSet();

/** Targets as they were before the page reacted to the press or to the first letter. @type {WeakMap<Element, object>} */
let named = new WeakMap();

/** What the pointer was on when an element came into view. @type {WeakMap<Element, Element>} */
let revealers = new WeakMap();

/** @type {Element[]} */
let hiddenControls = [];

/**
 * @param {(gesture: Gesture) => void} report
 * @param {() => boolean} isPaused
 */
export function watchGestures(report, isPaused) {
  /** @type {(type: string, handle: (element: Element, event: any) => Gesture | null | void) => void} */
  const on = (type, handle) => {
    /** @param {Event} event */
    const listener = (event) => {
      const [element] = event.composedPath();
      if (!event.isTrusted || isPaused() || isOnLayer(event) || !(element instanceof Element)) return;
      const gesture = handle(element, event);
      if (gesture) report(gesture);
    };
    addEventListener(type, listener, true);
  };
  let lastKey = -Infinity;
  let lastClick = { x: NaN, y: NaN };
  on("pointerover", (element, { x, y }) => {
    // Otherwise it is the page that has moved under the pointer.
    if (Math.round(x) !== Math.round(lastClick.x) || Math.round(y) !== Math.round(lastClick.y))
      nextFrame().then(() => noteRevealed(element));
  });
  /** @type {{element: Element, subject: Element | null, at: MouseEvent} | null} */
  let press = null;
  /**
   * A page that opens or closes something under the pointer sends the click elsewhere, or nowhere. What
   * counts is where the button went down.
   * @param {MouseEvent} release
   */
  function endPress(release) {
    if (!press) return null;
    const { element, subject, at } = press;
    press = null;
    const isDrag = Math.hypot(release.clientX - at.clientX, release.clientY - at.clientY) > DRAG_PIXELS;
    return isDrag && !subject?.matches(INTERACTIVE) ? null : clicked(element, subject, release);
  }
  on("pointerdown", (element, event) => {
    named = new WeakMap();
    for (const field of select(SIGN_IN_FIELDS, document)) passwords.add(field);
    const subject = clickable(element);
    if (subject && !subject.matches(FILLABLE)) nameIt(subject);
    press = event.button === 0 ? { element, subject, at: event } : null;
  });
  on("pointerup", (_, event) => {
    lastClick = event;
    const ended = press;
    setTimeout(() => {
      if (!press || press !== ended) return;
      // A press on a scroll bar brings no click either.
      const gesture = isVisible(press.element) ? (press = null) : endPress(event);
      if (gesture) report(gesture);
    });
  });
  on("focusin", (element) => void (element.matches(SIGN_IN_FIELDS) && passwords.add(element)));
  on("click", (element, event) => {
    if (press) return endPress(event);
    // The browser turns Enter into a click of its own, and the key is the step.
    const isEnter = event.detail === 0 && event.timeStamp - lastKey < 100;
    return isEnter ? null : clicked(element, clickable(element), event);
  });
  on("beforeinput", (element, event) => {
    const field = closest(element, FILLABLE);
    if (!field || isSecret(field)) return;
    nameIt(field);
    // Rich editors cancel the event and make the change themselves, so no `input` follows.
    setTimeout(() => event.defaultPrevented && report(changed(field)));
  });
  on("input", (element) =>
    changed(element.matches(CHANGING) ? element : (closest(element, FILLABLE) ?? element)),
  );
  on("keydown", (element, event) => {
    if (event.key === "Enter") lastKey = event.timeStamp;
    return pressed(element, event);
  });
}

/**
 * @param {Element} element
 * @param {Element | null} subject
 * @param {MouseEvent} event
 * @returns {Gesture | null}
 */
function clicked(element, subject, event) {
  const label = /** @type {HTMLLabelElement | null} */ (closest(element, "label"));
  if (!subject || subject.matches(CHANGING) || (label?.control && contains(subject, label))) return null;
  const revealer = revealers.get(subject);
  const hover = revealer?.isConnected ? nameIt(revealer) : null;
  revealers = new WeakMap();
  hiddenControls = [];
  return {
    verb: "click",
    ...nameIt(subject),
    double: event.detail === 2,
    onField: subject.matches(FILLABLE),
    hover,
    inPager: closest(subject, PAGER) !== null,
    leadsTo: addressOf(subject),
  };
}

/**
 * @param {Element} field
 * @returns {Gesture}
 */
function changed(field) {
  if (isSecret(field)) return { verb: "password" };
  if (field.matches(BOXES)) return { verb: "check", ...nameIt(field), value: isChecked(field) };
  if (field instanceof HTMLSelectElement) {
    const texts = [...field.selectedOptions].map(({ label }) => normalise(label));
    return { verb: "select", ...nameIt(field), value: field.multiple ? texts : texts[0] };
  }
  if (field.matches("input[type=file]"))
    return { verb: "upload", ...nameIt(field), value: null, hidden: !isVisible(field) };
  const isPrivate = field.matches(PRIVATE_FIELDS);
  return { verb: "fill", ...nameIt(field), value: isPrivate ? null : visibleText(field), secret: isPrivate };
}

/**
 * @param {Element} element
 * @param {KeyboardEvent} event
 * @returns {Gesture | null}
 */
function pressed(element, event) {
  if (!KEYS.includes(event.key) || event.isComposing || element.matches(CHANGING)) return null;
  if (isSecret(element)) return event.key === "Enter" ? { verb: "press", key: "Enter", name: "" } : null;
  // Arrows matter only where they move through suggestions.
  if (event.key.startsWith("Arrow") && !element.matches("[role=combobox], [aria-autocomplete]")) return null;
  const held = ["Control", "Alt", "Meta", "Shift"].filter((name) => event.getModifierState(name));
  const takesLines = !(element instanceof HTMLInputElement) && element.matches(FILLABLE);
  const on = element === document.body ? { name: "" } : nameIt(element);
  // In a text area, Enter is a step only if no new line comes of it.
  return {
    verb: "press",
    key: [...held, event.key].join("+"),
    mayBeText: takesLines && event.key === "Enter",
    leadsTo: addressOf(element),
    ...on,
  };
}

/**
 * The thing that a person means to click, and not the icon or word under the pointer.
 * @param {Element} element
 */
function clickable(element) {
  const control = closest(element, `${INTERACTIVE}, label`);
  if (control) return control;
  const pointing = lineage(element).filter((each) => getComputedStyle(each).cursor === "pointer");
  return pointing.at(-1) ?? (element.matches("html, body") ? null : element);
}

/**
 * Where a link, or the field or button of a form that only asks, would lead. Arriving there shows that the
 * step changed nothing.
 * @param {Element} element
 */
function addressOf(element) {
  if (element instanceof HTMLAnchorElement) return element.href;
  const { form } = /** @type {HTMLInputElement} */ (element);
  if (!form || form.matches("[method=post i]") || select(`${SIGN_IN_FIELDS}, ${PRIVATE_FIELDS}`, form).length)
    return null;
  const address = URL.parse(form.getAttribute("action") ?? "", form.baseURI);
  const values = new FormData(
    form,
    element.matches("[type=submit], button:not([type])") ? /** @type {HTMLElement} */ (element) : null,
  );
  if (address)
    address.search = String(new URLSearchParams([...values].map(([name, value]) => [name, String(value)])));
  return address?.search ? address.href : null;
}

/** @param {Element} element */
function isSecret(element) {
  return isPassword(element) || passwords.has(element) || element.matches(SIGN_IN_FIELDS);
}

/** @param {Element} element */
function nameIt(element) {
  if (!named.has(element)) {
    const words =
      bareLabel(nameOf(element)) ||
      element.getAttribute("name") ||
      (element.matches(FILLABLE) ? "" : visibleText(element));
    const form = closest(element, "form");
    named.set(element, {
      target: targetFor(element),
      ref: refOf(element),
      name: abridge(words, 40),
      bySignIn:
        element.matches("[autocomplete~=username i]") || Boolean(form && select(SIGN_IN_FIELDS, form).length),
    });
  }
  return named.get(element);
}

/**
 * A menu that opens under the pointer needs a `hover` step before its item is clicked.
 * @param {Element} pointed
 */
function noteRevealed(pointed) {
  const near = lineage(pointed)
    .slice(0, 4)
    .filter((each) => !each.matches("html, body"));
  for (const control of hiddenControls) {
    if (isDisplayed(control) && near.some((each) => contains(each, control)))
      revealers.set(control, clickable(pointed) ?? pointed);
  }
  hiddenControls = select(INTERACTIVE, document).filter((control) => !isDisplayed(control));
}
