// In the page's own world: tracking messages to sockets, to workers, and from the page to itself.

import { BACKGROUND, afterConstructing, causeOfEvents, currentCause, finish } from "./jobs.js";
import { now, start, state, wrap } from "./jobs.js";
import { later } from "./timers.js";

/** @typedef {import("./jobs.js").Job} Job */

// A message need not be answered, and an answer may come in several parts.
const ANSWER_MS = 1000;
const NEXT_PART_MS = 150;
const WHOLE_ANSWER_MS = 3000;
// A message to one that has never answered counts as a timer this long, for which only an extended wait stays.
const SILENT_MS = 4000;

/** @type {Set<WebSocket>} */
const sockets = new Set();
/** @type {WeakMap<object, {job: Job, until: number}>} */
const awaited = new WeakMap();
/** Those that have answered a message, and those that have only ever taken them, as a logger does. */
const [answering, silent] = [new WeakSet(), new WeakSet()];

export function hasOpenSocket() {
  return sockets.size > 0;
}

/** @param {(kind: "socket" | "worker") => boolean} maySend asked of each message that a step sends */
export function trackMessages(maySend) {
  afterConstructing("WebSocket", (socket) => {
    sockets.add(socket);
    socket.addEventListener("close", () => sockets.delete(socket));
    listenForAnswers(socket);
  });
  afterConstructing("Worker", listenForAnswers);
  afterConstructing("SharedWorker", ({ port }) => listenForAnswers(port));
  afterConstructing("EventSource", (source) => {
    const { step, isBackground } = currentCause();
    listenForAnswers(source);
    // A stream that a step opens may bring its result, or nothing for a long time.
    silent.add(source);
    if (step && !isBackground) awaitAnswer(source, "stream", WHOLE_ANSWER_MS);
  });

  /** @param {"socket" | "worker"} kind @returns {Parameters<typeof wrap>[2]} */
  const sending = (kind) => (call, _, sender) => {
    const { step, isBackground } = currentCause();
    if (step && !isBackground && !maySend(kind)) return undefined;
    call();
    if (!isBackground) awaitAnswer(sender, kind);
    return undefined;
  };
  wrap(WebSocket.prototype, "send", sending("socket"));
  wrap(Worker.prototype, "postMessage", sending("worker"));
  trackChannels(sending("worker"));
}

/**
 * Frameworks queue their drawing by sending themselves a message.
 * @param {Parameters<typeof wrap>[2]} sendToWorker
 */
function trackChannels(sendToWorker) {
  /** @type {WeakMap<MessagePort, {receiver: MessagePort, queue: Job[]}>} */
  const routes = new WeakMap();
  afterConstructing("MessageChannel", ({ port1, port2 }) => {
    for (const [sender, receiver] of [
      [port1, port2],
      [port2, port1],
    ]) {
      /** @type {Job[]} */
      const queue = [];
      routes.set(sender, { receiver, queue });
      receiver.addEventListener("message", () => {
        const job = queue.shift();
        // A step's work may have joined the queue behind this message.
        const isShared = !job || (job.cause.isBackground && state.activeAt > job.at);
        causeOfEvents.set(receiver, isShared ? state.latest : job.cause);
        finish(job);
      });
    }
  });
  wrap(MessagePort.prototype, "postMessage", (call, args, port) => {
    const route = routes.get(port);
    if (!route) return causeOfEvents.has(port) ? sendToWorker(call, args, port) : call();
    call();
    if (route.receiver.onmessage) route.queue.push(start("task", "message"));
    return undefined;
  });
}

/** @param {EventTarget} source */
function listenForAnswers(source) {
  causeOfEvents.set(source, BACKGROUND);
  source.addEventListener("message", () => {
    const answer = awaited.get(source);
    causeOfEvents.set(source, answer?.job.cause ?? BACKGROUND);
    if (!answer) return;
    answering.add(source);
    silent.delete(source);
    answer.until = Math.min(now() + NEXT_PART_MS, answer.job.at + WHOLE_ANSWER_MS);
    later(() => endIfDue(source), NEXT_PART_MS + 1);
  });
}

/**
 * @param {object} sender
 * @param {string} kind
 * @param {number} [ms]
 */
function awaitAnswer(sender, kind, ms = ANSWER_MS) {
  finish(awaited.get(sender)?.job);
  awaited.set(sender, {
    job: start("task", kind, silent.has(sender) ? SILENT_MS : 0),
    until: now() + ms,
  });
  later(() => endIfDue(sender), ms + 1);
}

/** @param {object} sender */
function endIfDue(sender) {
  const answer = awaited.get(sender);
  if (!answer || now() < answer.until) return;
  awaited.delete(sender);
  if (!answering.has(sender)) silent.add(sender);
  finish(answer.job);
}
