// The page's end of a call from Python. All travels as JSON text: that is several times as fast as
// BiDi's own values, and it survives half of a surrogate pair, for which the driver would never reply.

import { Failure } from "./failure.js";

// Past this, compressing takes less time than it saves on the socket.
const COMPRESS_FROM = 16_000;
const BYTES_AT_ONCE = 8192;

/**
 * @param {(module: string) => Record<string, Function>} load
 * @param {string} name such as "targets.findAll"
 * @param {unknown[]} given JSON texts, nodes and functions
 * @param {boolean} isRaw for a value that JSON cannot carry. It comes in a list, to tell it from a failure.
 */
export async function answer(load, name, given, isRaw) {
  try {
    const [module, exported] = name.split(".");
    const args = given.map((each) => (typeof each === "string" ? JSON.parse(each) : each));
    const value = await load(module)[exported](...args);
    if (isRaw) return [value];
    const text = JSON.stringify({ value });
    return text.length < COMPRESS_FROM ? text : await compressed(text);
  } catch (error) {
    const { code, message, details } =
      error instanceof Failure ? error : new Failure("script_failed", `The script failed: ${String(error)}`);
    return JSON.stringify({ failure: { code, message, details } });
  }
}

/** @param {string} text */
async function compressed(text) {
  const stream = new Response(text).body?.pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let binary = "";
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + BYTES_AT_ONCE));
  }
  return btoa(binary);
}
