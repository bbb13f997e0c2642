// Answers about the page that stay true until the page can run again.

/** @type {Set<Map<unknown, unknown>>} */
const inUse = new Set();

/**
 * The same function, but it works out each key's answer only once until our code next pauses.
 * @template Key, Answer
 * @param {(key: Key) => Answer} compute
 * @returns {(key: Key) => Answer}
 */
export function remembered(compute) {
  /** @type {Map<Key, Answer>} */
  const answers = new Map();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined) {
      if (!inUse.size) queueMicrotask(forget);
      inUse.add(answers);
      answers.set(key, (answer = compute(key)));
    }
    return answer;
  };
}

/** For code that lets the page run without pausing itself, as dispatching an event does. */
export function forget() {
  for (const answers of inUse) answers.clear();
  inUse.clear();
}
