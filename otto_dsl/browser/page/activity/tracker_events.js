// The sandbox and the page's own world share no objects, so they talk by events on `performance`.

export const QUESTION = "otto:question";
export const ANSWER = "otto:answer";

/**
 * @param {Window} target
 * @param {string} name one of the ANSWERS of tracker.js
 * @param {unknown[]} args
 * @returns {any} undefined if no tracker is there
 */
export function ask({ performance }, name, ...args) {
  let answer;
  const onAnswer = (/** @type {Event} */ event) =>
    (answer = JSON.parse(/** @type {CustomEvent} */ (event).detail));
  performance.addEventListener(ANSWER, onAnswer);
  performance.dispatchEvent(new CustomEvent(QUESTION, { detail: JSON.stringify([name, ...args]) }));
  performance.removeEventListener(ANSWER, onAnswer);
  return answer;
}
