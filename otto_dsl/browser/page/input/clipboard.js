// Catching what the page copies, and reading the real clipboard where that fails.

/**
 * In the page's own world: replace each way to copy, until `release` is called with the same `end`.
 * @param {(json: string) => void} send
 * @param {string} end
 */
export function capture(send, end) {
  const capturing = new AbortController();
  const { signal } = capturing;
  addEventListener(end, () => capturing.abort(), { signal });
  /** @param {unknown} text */
  const copied = (text) => send(JSON.stringify({ text: String(text) }));
  /** @type {(owner: any, name: string, replacement: Function) => void} */
  const replace = (owner, name, replacement) => {
    const original = owner[name];
    owner[name] = replacement;
    signal.addEventListener("abort", () => void (owner[name] = original));
  };

  const { execCommand } = Document.prototype;
  /** @type {(this: Document, ...given: Parameters<typeof execCommand>) => boolean} */
  function execCommandButCopy(...given) {
    if (String(given[0]).toLowerCase() !== "copy") return execCommand.apply(this, given);
    copied(whatCopyWouldTake(this));
    return true;
  }
  replace(Document.prototype, "execCommand", execCommandButCopy);

  // A page without HTTPS has no such clipboard.
  if (!navigator.clipboard) return;
  replace(Clipboard.prototype, "writeText", async (/** @type {unknown} */ text) => copied(text));
  replace(Clipboard.prototype, "write", async (/** @type {ClipboardItem[]} */ items) => {
    const item = items.find(({ types }) => types.includes("text/plain"));
    if (item) copied(await (await item.getType("text/plain")).text());
  });
  navigator.clipboard.addEventListener("clipboardchange", () => send("{}"), { signal });
}

/** @param {string} end */
export function release(end) {
  dispatchEvent(new Event(end));
}

/** "granted", "denied" or "prompt". */
export async function permission() {
  if (!navigator.clipboard) return "denied";
  const name = /** @type {PermissionName} */ ("clipboard-read");
  return (await navigator.permissions.query({ name })).state;
}

/** Show the browser's question, and give the permission once the person has answered. */
export async function askPermission() {
  await read().catch(() => {});
  return permission();
}

export function read() {
  return navigator.clipboard.readText();
}

/** @param {Document} page */
export function whatCopyWouldTake(page) {
  let focused = page.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  const clipboardData = new DataTransfer();
  const event = new ClipboardEvent("copy", {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  if (!(focused ?? page).dispatchEvent(event)) return clipboardData.getData("text/plain");
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    return focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? undefined);
  }
  return String(page.getSelection());
}
