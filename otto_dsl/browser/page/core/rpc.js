// The page's end of a call from Python. All travels as JSON text: that is several times as fast as
// BiDi's own values, and it survives half of a surrogate pair, which would make the driver fall silent.

import { Failure } from "./failure.js";

/** @typedef {(module: string) => Record<string, Function>} Loader */

// Past this, compressing takes less time than it saves on the socket.
const COMPRESS_FROM = 16_000;
const BYTES_AT_ONCE = 8192;

/**
 * @param {Loader} load
 * @param {string} name such as "targets.findAll"
 * @param {unknown[]} given JSON texts, nodes and functions
 */
export async function answer(load, name, given) {
  try {
    const text = JSON.stringify({ value: await invoke(load, name, given) });
    return text.length < COMPRESS_FROM ? text : await compressed(text);
  } catch (error) {
    return failed(error);
  }
}

/**
 * For a value that JSON cannot carry. It comes in a list, to tell it from a failure.
 * @param {Loader} load
 * @param {string} name
 * @param {unknown[]} given
 */
export async function answerRaw(load, name, given) {
  try {
    return [await invoke(load, name, given)];
  } catch (error) {
    return failed(error);
  }
}

/**
 * @param {Loader} load
 * @param {string} name
 * @param {unknown[]} given
 */
function invoke(load, name, given) {
  const [module, exported] = name.split(".");
  return load(module)[exported](...given.map((each) => (typeof each === "string" ? JSON.parse(each) : each)));
}

/** @param {unknown} error */
function failed(error) {
  const { code, message, details } =
    error instanceof Failure ? error : new Failure("script_failed", `The script failed: ${String(error)}`);
  return JSON.stringify({ failure: { code, message, details } });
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
