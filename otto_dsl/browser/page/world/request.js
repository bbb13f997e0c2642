// A request of otto's own, made as the page.

import { Failure } from "../core/failure.js";

const MAX_HEAD_BYTES = 65536;
const XML_CHARSET = /^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)/;
const META_CHARSET = /<meta\s[^>]*?charset\s*=\s*["']?\s*([\w.:-]+)/i;

/**
 * Gives no `status` for a request that failed, or for a redirect that was not followed.
 * @param {string} url
 * @param {RequestInit & {headers: Record<string, string>}} wanted
 * @param {number} maxMs
 * @param {number} maxBytes
 */
export async function send(url, wanted, maxMs, maxBytes) {
  const request = build(url, wanted, maxMs);
  const withheld = Object.keys(wanted.headers).filter(
    (name) => !request.headers.has(name) && !isReferer(name),
  );
  try {
    const response = await fetch(request);
    if (!response.status) return {};
    const body = await bounded(response, maxBytes);
    if (!body) return { tooLarge: true };
    const headers = Object.fromEntries(response.headers);
    const text = await decoded(body, await charsetOf(body, headers["content-type"] ?? ""));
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
  for (let size = 0; size <= maxBytes;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return new Blob(chunks);
    chunks.push(chunk);
    size += chunk.length;
  }
  await reader?.cancel();
  return null;
}

/**
 * The header's charset, or else the one that the document declares. A byte order mark overrules both.
 * @param {Blob} body
 * @param {string} type
 */
async function charsetOf(body, type) {
  const stated = /charset\s*=\s*["']?([\w.:-]+)/i.exec(type)?.[1];
  if (stated || /json/.test(type)) return stated;
  const head = (await body.slice(0, MAX_HEAD_BYTES).text()).replace(/<!--[^]*?-->/g, "");
  const declared = (XML_CHARSET.exec(head) ?? (/html|^$/.test(type) ? META_CHARSET.exec(head) : null))?.[1];
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  if (declared) return /^utf-?16/i.test(declared) ? "utf-8" : declared;
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(await body.arrayBuffer());
    return "utf-8";
  } catch {
    // The browser has already worked out what the site's pages are in.
    return document.characterSet.replace("UTF-8", "windows-1252");
  }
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
