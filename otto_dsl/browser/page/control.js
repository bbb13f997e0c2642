// What the page actions and the control verbs need from a page.

const LOAD_MS = 5000;

/**
 * Resolves once images and fonts are in, or have had long enough.
 * @returns {Promise<void>}
 */
export function loaded() {
  return new Promise((resolve) => {
    const afterFonts = () => document.fonts.ready.then(() => resolve());
    setTimeout(resolve, LOAD_MS);
    if (document.readyState === "complete") afterFonts();
    else addEventListener("load", afterFonts, { once: true });
  });
}

/** @param {string} key */
export function storedText(key) {
  return localStorage.getItem(key);
}

/**
 * @param {string} key
 * @param {string} text
 */
export function storeText(key, text) {
  localStorage.setItem(key, text);
}
