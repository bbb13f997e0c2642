// How alike two texts are.

/**
 * From 0 to 1: the share of neighbouring pairs of letters that two texts have in common.
 * @param {string} a
 * @param {string} b
 */
export function likeness(a, b) {
  const [these, those] = [pairs(a), pairs(b)];
  return (2 * [...these].filter((pair) => those.has(pair)).length) / (these.size + those.size);
}

/** @param {string} text */
function pairs(text) {
  const padded = ` ${text.toLowerCase().replace(/[-_]/g, " ")} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, index) => padded.slice(index, index + 2)));
}
