// Waiting for a widget to show what a move came to.

import { latestMove } from "./moves.js";
import { nextChange, nextFrame, nextTask } from "../core/mutations.js";

/** @typedef {import("./subjects.js").Gesture} Gesture */
/** @typedef {() => Gesture | null} Outcome what the move has come to so far */

const WATCH_MS = 1500;

/** @type {{outcomes: Outcome[], move?: number, reported: string, report: (gesture: Gesture) => void}[]} */
let watched = [];
let watchUntil = 0;

/**
 * Report the first of the latest move's outcomes that comes about, and again if it changes.
 * @param {Outcome[]} outcomes
 * @param {(gesture: Gesture) => void} report
 */
export async function watchOutcomes(outcomes, report) {
  if (outcomes.length) watched.push({ outcomes, move: latestMove()?.at, reported: "", report });
  const until = (watchUntil = performance.now() + WATCH_MS);
  await nextTask();
  while (watched.length && until === watchUntil && performance.now() < until) {
    look();
    // A script that sets a field's value changes nothing that can be observed.
    await nextChange(100);
    await nextFrame();
  }
}

/**
 * Call this when the next move begins.
 * @param {boolean} isListOpen some lists show what was chosen only once they close
 */
export function endMove(isListOpen) {
  if (performance.now() < watchUntil) look();
  watched = watched.filter(({ reported }) => isListOpen && !reported);
}

function look() {
  for (const each of watched) {
    if (each.reported && each !== watched.at(-1)) continue;
    const gesture = each.outcomes.reduce(
      (found, next) => found ?? next(),
      /** @type {Gesture | null} */ (null),
    );
    if (!gesture || JSON.stringify(gesture) === each.reported) continue;
    each.reported = JSON.stringify(gesture);
    each.report({ ...gesture, at: each.move, move: each.move });
  }
}
