// The page's end of `otto record`, in every document of the tab.

import { nextChange } from "../core/mutations.js";
import { confirmationsShown } from "./confirmations.js";
import { select } from "../core/css.js";
import { navigationTiming } from "../core/document.js";
import { setTyped } from "./followers.js";
import { watchGestures } from "./gestures.js";
import { visibleFrames } from "../suggest/inspect.js";
import { targetFor } from "../suggest/generate_target.js";
import { draw } from "./overlay.js";
import { forgetPicks, isPicking, setPicking, watchPicks } from "./picker.js";
import { normalise, sourceText } from "../core/text.js";

const DOCUMENT = Math.random().toString(36).slice(2);
const SIGNS_OUT = /^((sign|log)[ -]?(out|off)|abmelden|(se )?déconne\w+|cerrar sesión|sair|esci)$/i;

/** @type {((json: string) => void) | null} */
let channel = null;
let hasLeft = false;

/**
 * Called for each new document, and again for one that comes back from the browser's memory.
 * @param {(json: string) => void} given
 */
export function start(given) {
  const isNew = !channel;
  channel = given;
  if (!isNew) return;
  watchPicks(send);
  watchGestures((gesture) => {
    forgetPicks();
    send({ type: "gesture", ...gesture });
  }, isPicking);
}

/** How the browser came to this document, once there is enough of it to draw in. */
export async function arrival() {
  while (!document.documentElement) await nextChange(100);
  const how = hasLeft ? "back_forward" : navigationTiming()?.type;
  addEventListener("pagehide", () => (hasLeft = true), { once: true });
  return {
    url: location.href,
    how,
    began: performance.timeOrigin + (navigationTiming()?.responseStart ?? 0),
  };
}

/** @param {import("./overlay.js").View} view */
export function show(view) {
  setPicking(view.picking);
  setTyped(view.typed);
  if (window === top) draw(view, send);
}

/** @param {Record<string, unknown>} message */
function send(message) {
  channel?.(JSON.stringify({ ...message, document: DOCUMENT, url: location.href, framed: window !== top }));
}

/**
 * What the page shows after a step that saved something.
 * @param {string[]} typed
 */
export function aftermath(typed) {
  return { url: location.href, ...confirmationsShown(typed) };
}

/** This document, and the frames in it that a person could use. */
export function outline() {
  return { document: DOCUMENT, frames: visibleFrames() };
}

/** The target of the "Sign out" link, even one in a closed menu; null if there is none. */
export function signOutControl() {
  const control = select("a, button", document).find((each) => SIGNS_OUT.test(normalise(sourceText(each))));
  return control ? targetFor(control) : null;
}
