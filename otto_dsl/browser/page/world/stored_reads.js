// In the page's own world, before its scripts: tell a recording what localStorage had, and what was read of it.

/** @param {(message: string) => void} send */
export function watch(send) {
  let stored;
  try {
    stored = localStorage;
  } catch {
    // A sandboxed frame or a blank page has none.
    return;
  }
  send(JSON.stringify({ origin, values: { ...stored } }));
  const unread = new Set(Object.keys(stored));
  Storage.prototype.getItem = new Proxy(Storage.prototype.getItem, {
    apply(getItem, storage, given) {
      const key = String(given[0]);
      if (storage === stored && unread.delete(key)) send(JSON.stringify({ origin, read: key }));
      return Reflect.apply(getItem, storage, given);
    },
  });
}
