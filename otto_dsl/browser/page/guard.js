// The page can change between our last look and the input's arrival. A guard stops input that would
// land on the wrong element, before the page hears of it, and reports what happened.

import { nextTask, watchForCalm } from "./changes.js";

/** @typedef {"unseen" | "delivered" | "stopped"} Verdict */

/** @type {{listening: AbortController, verdict: Verdict, leaving: boolean} | null} */
let current = null;

/**
 * Judge the first of these events to arrive. If it is off target, stop it and the rest.
 * @param {string[]} types
 * @param {(event: any) => boolean} isOnTarget
 * @returns {AbortSignal} ends with the guard
 */
export function guard(types, isOnTarget) {
  current?.listening.abort();
  /** @type {NonNullable<typeof current>} */
  const state = (current = { listening: new AbortController(), verdict: "unseen", leaving: false });
  const options = { capture: true, signal: state.listening.signal };
  /** @param {Event} event */
  function judge(event) {
    if (!event.isTrusted) return;
    if (state.verdict === "unseen") state.verdict = isOnTarget(event) ? "delivered" : "stopped";
    if (state.verdict !== "stopped") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of types) addEventListener(type, judge, options);
  addEventListener("beforeunload", () => void (state.leaving = true), options);
  return options.signal;
}

/** For input that began well, but that turns out to have had no effect. */
export function reportStopped() {
  if (current) current.verdict = "stopped";
}

/** End the guard: what became of the input, and whether it made the page start to leave. */
export async function outcome() {
  watchForCalm();
  // A form is submitted, and many handlers navigate, one task after the event.
  await nextTask();
  return release();
}

export function release() {
  current?.listening.abort();
  const { verdict, leaving } = current ?? { verdict: "unseen", leaving: false };
  current = null;
  return { verdict, leaving };
}
