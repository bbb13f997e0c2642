// Names for elements, so that a later call can come back to one.

// A name from another document must never find an element in this one.
const DOCUMENT = Math.random().toString(36).slice(2);

/** @type {WeakMap<Element, string>} */
const refs = new WeakMap();

/** @type {Map<string, WeakRef<Element>>} */
const elements = new Map();

/** @param {Element} element */
export function refOf(element) {
  let ref = refs.get(element);
  if (!ref) {
    ref = `${DOCUMENT}:${elements.size}`;
    refs.set(element, ref);
    elements.set(ref, new WeakRef(element));
  }
  return ref;
}

/**
 * Null once the element has left the page.
 * @param {string} ref
 */
export function elementOf(ref) {
  const element = elements.get(ref)?.deref();
  return element?.isConnected ? element : null;
}
