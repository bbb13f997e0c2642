// In the page's own world: tracking timers, frames and the other ways in which a page delays work.

import { causeOfEvents, endingWith, finish, now, runUnder, start, state, wrap } from "./jobs.js";

/** @typedef {import("./jobs.js").Job} Job */

// A timer of the page's load that is shorter than this is not worth learning about.
const LEARN_FROM_MS = 30;
const IDLE_MS = 100;
const KEY_CHARACTERS = 80;

export const later = setTimeout.bind(globalThis);
const nextFrame = requestAnimationFrame.bind(globalThis);
const sourceOf = Function.prototype.call.bind(Function.prototype.toString);

/** For each timer of the page's load, whether it did anything. @type {Map<string, boolean>} */
export const didSomething = new Map();

export function trackTimers() {
  /** @type {Map<unknown, Job>} Timeouts and intervals share their numbers. */
  const timers = new Map();
  trackCallbacks("setTimeout", "clearTimeout", "timer", timers, (ms) => Number(ms) || 0);
  trackCallbacks("setInterval", "clearInterval", "interval", timers, (ms) => Number(ms) || 0);
  trackCallbacks("requestAnimationFrame", "cancelAnimationFrame", "task", new Map(), () => 0);
  trackCallbacks("requestIdleCallback", "cancelIdleCallback", "timer", new Map(), () => IDLE_MS);
  // An observer is first called for its element after the next frame.
  for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
    wrap(prototype, "observe", (call) => (awaitFrame(), call()));
  }
  wrap(Reflect.get(globalThis, "Scheduler")?.prototype, "postTask", (call, [, options]) =>
    endingWith(start("timer", "postTask", Number(options?.delay) || 0), call()),
  );
  for (const [owner, names] of /** @type {[unknown, string[]][]} */ ([
    [Blob.prototype, ["text", "arrayBuffer", "bytes"]],
    [globalThis.SubtleCrypto?.prototype, ["digest", "encrypt", "decrypt", "sign", "importKey"]],
  ])) {
    for (const name of names) wrap(owner, name, (call) => endingWith(start("task", name), call()));
  }
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) {
    wrap(
      FileReader.prototype,
      name,
      (call, _, reader) => (call(), untilEvent(reader, name, ["loadend"]), undefined),
    );
  }
  wrap(IDBFactory.prototype, "open", (call) => untilEvent(call(), "open", ["success", "error", "blocked"]));
  wrap(IDBDatabase.prototype, "transaction", (call) =>
    untilEvent(call(), "transaction", ["complete", "abort"]),
  );
}

/**
 * Watch whether the page changes or starts other work, until the function that this gives is called.
 * @param {string} key
 */
export function learnAbout(key) {
  const jobsBefore = state.jobsStarted;
  let hasChanged = false;
  const observer = new MutationObserver(() => (hasChanged = true));
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return () => {
    const hasActed = hasChanged || observer.takeRecords().length > 0 || state.jobsStarted > jobsBefore;
    observer.disconnect();
    didSomething.set(key, hasActed || (didSomething.get(key) ?? false));
  };
}

/**
 * @param {string} set
 * @param {string} clear
 * @param {Job["kind"]} kind
 * @param {Map<unknown, Job>} waiting
 * @param {(second: unknown) => number} delayOf
 */
function trackCallbacks(set, clear, kind, waiting, delayOf) {
  wrap(globalThis, set, (call, [callback, ...rest]) => {
    if (typeof callback !== "function") return call();
    const ms = delayOf(rest[0]);
    const source = sourceOf(callback);
    const key = `${set} ${ms} ${source.length} ${source.slice(0, KEY_CHARACTERS)}`;
    let job = start(kind, key, ms);
    /** @this {unknown} @param {unknown[]} args */
    function fire(...args) {
      const fired = job;
      finish(fired);
      if (kind === "interval") waiting.set(id, (job = start(kind, key, ms, fired.cause)));
      else waiting.delete(id);
      const isOfLoad = !state.latest.step && ms >= LEARN_FROM_MS && !fired.cause.isBackground;
      // What an interval starts is background activity, unless it proves to be drawing the page.
      const cause = kind === "interval" ? { ...fired.cause, isBackground: true } : fired.cause;
      const learnt = isOfLoad ? learnAbout(key) : undefined;
      return runUnder(cause, () => Reflect.apply(callback, this, args), learnt);
    }
    const id = call([fire, ...rest]);
    waiting.set(id, job);
    return id;
  });
  wrap(globalThis, clear, (call, [id]) => {
    finish(waiting.get(Number(id)));
    waiting.delete(Number(id));
    return call();
  });
}

let frameAwaitedAt = -Infinity;

function awaitFrame() {
  // A list may observe thousands of rows in one go.
  if (now() - frameAwaitedAt < 1) return;
  frameAwaitedAt = now();
  const job = start("task", "observe");
  nextFrame(() => later(() => finish(job)));
}

/**
 * @template {EventTarget} Target
 * @param {Target} target
 * @param {string} key
 * @param {string[]} endings
 */
function untilEvent(target, key, endings) {
  const job = start("task", key);
  causeOfEvents.set(target, job.cause);
  for (const type of endings) target.addEventListener(type, () => finish(job), { once: true });
  return target;
}
