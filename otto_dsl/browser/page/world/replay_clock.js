// In the page's own world, before its scripts: make it the day of the recording again.

/**
 * @param {unknown} _send
 * @param {number} then the time of the recording, in milliseconds
 * @param {Record<string, Record<string, string>>} storage by origin and key
 */
export function restore(_send, then, storage) {
  for (const [key, value] of Object.entries(storage[origin] ?? {})) {
    if (localStorage.getItem(key) === null) localStorage.setItem(key, value);
  }
  // The clock runs on from there: with one that stood still, a page's own waits would never end.
  const now = () => Math.floor(then + performance.now());
  globalThis.Date = new Proxy(Date, {
    construct: (RealDate, given, kind) => Reflect.construct(RealDate, given.length ? given : [now()], kind),
    apply: (RealDate) => new RealDate(now()).toString(),
    get: (RealDate, key) => (key === "now" ? now : Reflect.get(RealDate, key)),
  });
  // A service worker's requests would pass the recording by.
  if (navigator.serviceWorker) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
}
