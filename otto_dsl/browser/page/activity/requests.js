// In the page's own world: tracking requests, and keeping what the site answered to a step's.

import { causeOfEvents, currentCause, endingWith, finish, runUnder } from "./jobs.js";
import { start, state, wrap } from "./jobs.js";

/** @typedef {import("./jobs.js").Cause} Cause */

/**
 * @typedef {object} Exchange a request, with its answer. A status of 0 is a connection that failed.
 * @property {string} method
 * @property {string} url
 * @property {number} status
 * @property {string | null} retryAfter
 * @property {string} text the start of the answer
 */

const MAX_KEPT = 200;
// What a site says when it refuses is short.
const MAX_TEXT = 20_000;
const MAX_BODY_BYTES = 20_000_000;
const TEXT = /^$|json|text\/(?!event-stream)|xml/;

/** The latest requests of any cause. @type {{method: string, url: string, cause: Cause}[]} */
export const recent = [];
/** The requests of steps that have ended since otto last asked. @type {Exchange[]} */
export const ended = [];
/** The requests that the page is known to make by itself. @type {Set<string>} */
const routine = new Set();
/** Addresses that were counted for a step, though background activity asked for them. @type {Set<string>} */
const adopted = new Set();

/**
 * @param {RegExp} trackers
 * @param {(method: string, url: string) => boolean} mayOutlivePage asked of a write that needs no page to go on
 */
export function trackRequests(trackers, mayOutlivePage) {
  /** @type {WeakMap<Response, Cause>} */
  const causeOfBodies = new WeakMap();
  wrap(globalThis, "fetch", (call, [input, options]) => {
    const given = input instanceof Request ? input : { url: input, method: "GET", keepalive: false };
    const request = begin(options?.method ?? given.method, given.url, trackers);
    if ((options?.keepalive ?? given.keepalive) && !mayOutlivePage(request.method, request.url)) {
      request.end(null);
      return Promise.reject(new TypeError("Failed to fetch"));
    }
    return call().then(
      (/** @type {Response} */ response) => {
        const { cause } = request.job;
        causeOfBodies.set(response, cause);
        const answer = { status: response.status || 200, retryAfter: response.headers.get("retry-after") };
        const isAwaited = !cause.isBackground && TEXT.test(response.headers.get("content-type") ?? "");
        if (isAwaited) startOfBody(response.clone()).then((text) => request.end({ ...answer, text }));
        else request.end({ ...answer, text: "" });
        return runUnder(cause, () => response);
      },
      (/** @type {any} */ error) => {
        const wasAborted = (options?.signal ?? input?.signal)?.aborted && error?.name !== "TimeoutError";
        request.end(wasAborted ? null : { status: 0, retryAfter: null, text: "" });
        return runUnder(request.job.cause, () => Promise.reject(error));
      },
    );
  });
  for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    wrap(Response.prototype, name, (call, _, response) =>
      endingWith(start("task", "body", 0, causeOfBodies.get(response)), call()),
    );
  }
  trackXhr(trackers);
  wrap(Navigator.prototype, "sendBeacon", (call, [url]) => {
    const request = begin("POST", url, trackers);
    request.end(null);
    return mayOutlivePage("POST", request.url) ? call() : true;
  });
}

/** @param {RegExp} trackers */
function trackXhr(trackers) {
  /** @type {WeakMap<XMLHttpRequest, [string, unknown]>} */
  const opened = new WeakMap();
  /** @type {WeakMap<XMLHttpRequest, ReturnType<typeof begin>["end"]>} */
  const underWay = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (call, [method, url], xhr) => {
    call();
    opened.set(xhr, [method, url]);
    // Opening it again ends a request under way with no event.
    underWay.get(xhr)?.(null);
  });
  wrap(XMLHttpRequest.prototype, "send", (call, _, /** @type {XMLHttpRequest} */ xhr) => {
    const line = opened.get(xhr);
    if (!line) return call();
    const { job, end } = begin(...line, trackers);
    underWay.set(xhr, end);
    causeOfEvents.set(xhr, job.cause);
    xhr.addEventListener("abort", () => end(null), { once: true });
    xhr.addEventListener("loadend", () => end(answerOf(xhr)), { once: true });
    try {
      return call();
    } catch (error) {
      end({ status: 0, retryAfter: null, text: "" });
      throw error;
    }
  });
}

/**
 * @param {unknown} givenMethod
 * @param {unknown} address
 * @param {RegExp} trackers
 */
function begin(givenMethod, address, trackers) {
  const method = String(givenMethod).toUpperCase();
  const parsed = URL.parse(String(address), document.baseURI);
  const url = parsed?.href.split("#")[0] ?? "";
  const key = `${method} ${parsed?.origin}${parsed?.pathname}`;
  const cause = currentCause();
  recent.push({ method, url, cause });
  recent.splice(0, recent.length - MAX_KEPT);
  // A page may notice input by looking every so often, so a request that it has never made before is the step's.
  const isNew = cause.isBackground && state.latest.step > 0 && !routine.has(key) && !adopted.has(url);
  if (isNew) adopted.add(url);
  else if (cause.isBackground) routine.add(key);
  const job = start("request", key, 0, isNew ? state.latest : cause);
  const isTracker = parsed && siteOf(parsed.hostname) !== siteOf(location.hostname) && trackers.test(url);
  if (isTracker) job.cause.isBackground = true;
  let hasEnded = false;
  /** @param {Omit<Exchange, "method" | "url"> | null} answer null if there is none to report */
  function end(answer) {
    if (hasEnded) return;
    hasEnded = true;
    if (answer && job.cause.step && !job.cause.isBackground) ended.push({ method, url, ...answer });
    ended.splice(0, ended.length - MAX_KEPT);
    finish(job);
  }
  return { job, method, url, end };
}

/** @param {string} host */
function siteOf(host) {
  return host.split(".").slice(-2).join(".");
}

/** @param {XMLHttpRequest} xhr */
function answerOf(xhr) {
  const body = ["", "text"].includes(xhr.responseType) ? xhr.responseText : "";
  const text = xhr.responseType === "json" && state.latest.step ? JSON.stringify(xhr.response) : body;
  // Asking for a header that another origin hides would log an error.
  const retryAfter = /^retry-after: (.*)$/im.exec(xhr.getAllResponseHeaders())?.[1] ?? null;
  return { status: xhr.status, retryAfter, text: text.slice(0, MAX_TEXT) };
}

/**
 * The start of a body, once all of it has come. The page may read its own copy in any way, or not at all.
 * @param {Response} copy
 */
async function startOfBody(copy) {
  const [reader, decoder] = [copy.body?.getReader(), new TextDecoder()];
  let text = "";
  try {
    for (let size = 0; size < MAX_BODY_BYTES;) {
      const chunk = (await reader?.read())?.value;
      if (!chunk) return text;
      if (size < MAX_TEXT) text += decoder.decode(chunk.subarray(0, MAX_TEXT - size), { stream: true });
      size += chunk.length;
    }
    reader?.cancel();
  } catch {
    // The page learns of it from its own copy.
  }
  return text;
}
