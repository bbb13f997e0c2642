// The state of a slider that the page draws itself.

import { elementOf } from "../core/refs.js";
import { describe } from "../locate/describe.js";

/** @param {string} ref */
export function look(ref) {
  const slider = elementOf(ref);
  if (!slider) return { problem: "missing" };
  const [now, min, max] = ["now", "min", "max"].map((name) =>
    parseFloat(slider.getAttribute(`aria-value${name}`) ?? ""),
  );
  return { what: describe(slider), now, min, max };
}
