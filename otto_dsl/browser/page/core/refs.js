// Names for elements, so that a later call can come back to one.

// A name from another document must never find an element in this one.
const DOCUMENT = Math.random().toString(36).slice(2);

/** @type {WeakMap<Element, string>} */
const refs = new WeakMap();

/** @type {Map<string, {element: WeakRef<Element>, isSame?: (element: Element) => boolean}>} */
const elements = new Map();

/** @param {Element} element */
export function refOf(element) {
  let ref = refs.get(element);
  if (!ref) refs.set(element, (ref = newRef(element)));
  return ref;
}

/**
 * @param {Element} element
 * @param {(element: Element) => boolean} [isSame] for an element that the page may use for something else
 */
export function newRef(element, isSame) {
  const ref = `${DOCUMENT}:${elements.size}`;
  elements.set(ref, { element: new WeakRef(element), isSame });
  return ref;
}

/**
 * Null once the element has left the page.
 * @param {string} ref
 */
export function elementOf(ref) {
  const known = elements.get(ref);
  const element = known?.element.deref();
  return element?.isConnected && (known?.isSame?.(element) ?? true) ? element : null;
}
