// A request of otto's own, made as the page.

import { Failure } from "./failure.js";

/**
 * Gives no `status` for a request that failed, or for a redirect that was not followed.
 * @param {string} url
 * @param {RequestInit & {headers: Record<string, string>}} wanted
 * @param {number} maxMs
 * @param {number} maxBytes
 */
export async function send(url, wanted, maxMs, maxBytes) {
  const request = build(url, wanted, maxMs);
  const withheld = Object.keys(wanted.headers).filter((name) => !request.headers.has(name) && !isReferer(name));
  try {
    const response = await fetch(request);
    if (!response.status) return {};
    const body = await bounded(response, maxBytes);
    if (!body) return { tooLarge: true };
    const headers = Object.fromEntries(response.headers);
    const text = await decoded(body, /charset="?([\w-]+)/i.exec(headers["content-type"])?.[1]);
    return { status: response.status, headers, text, url: response.url, withheld };
  } catch (error) {
    return { error: String(error) };
  }
}

/**
 * @param {string} url
 * @param {RequestInit & {headers: Record<string, string>}} wanted
 * @param {number} maxMs
 */
function build(url, wanted, maxMs) {
  const referrer = Object.entries(wanted.headers).find(([name]) => isReferer(name))?.[1];
  try {
    const signal = AbortSignal.timeout(Math.ceil(maxMs));
    // The server is always asked, so that no result is stale.
    return new Request(url, { ...wanted, referrer, signal, credentials: "include", cache: "no-cache" });
  } catch (error) {
    throw new Failure("invalid_step_value", `The browser cannot make this request: ${String(error)}`);
  }
}

/** @param {string} name */
function isReferer(name) {
  return name.toLowerCase() === "referer";
}

/**
 * @param {Response} response
 * @param {number} maxBytes
 */
async function bounded(response, maxBytes) {
  const reader = response.body?.getReader();
  const chunks = [];
  for (let size = 0; size <= maxBytes; ) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return new Blob(chunks);
    chunks.push(chunk);
    size += chunk.length;
  }
  await reader?.cancel();
  return null;
}

/**
 * @param {Blob} body
 * @param {string | undefined} charset
 */
function decoded(body, charset) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(body, charset);
  });
}
