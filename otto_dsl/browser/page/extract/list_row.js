// A row as it was in one look at a list that is being scrolled.

import { sourceText } from "../core/text.js";
import { isMissing } from "./values.js";

/** Its values are read only if they are needed. */
export class Row {
  /** @type {unknown[] | undefined} */
  #values;
  /** @type {string | undefined} */
  #fingerprint;

  /**
   * @param {Element} element
   * @param {import("./scroller.js").Place} place
   * @param {(row: Element) => unknown[]} read
   * @param {number | null} index its `aria-rowindex`, if every row has its own
   */
  constructor(element, place, read, index) {
    this.element = element;
    this.place = place;
    this.read = read;
    this.index = index;
  }

  get values() {
    return (this.#values ??= this.read(this.element));
  }

  /** @param {unknown[]} values with those of the columns that were not drawn in this look */
  complete(values) {
    this.#fingerprint = this.fingerprint;
    this.#values = values;
  }

  get fingerprint() {
    return (this.#fingerprint ??= JSON.stringify(this.values));
  }

  get isBlank() {
    const hasNoValues = () => this.values.every((value) => value === false || isMissing(value));
    return (!sourceText(this.element).trim() && hasNoValues()) || saysLoading(this.element);
  }

  /**
   * Whether this is the same row as one of an earlier look, between which the list has not scrolled down.
   * @param {Row} other
   */
  isAt(other) {
    return this.index === null ? Math.abs(this.place.top - other.place.top) < 2 : this.index === other.index;
  }

  /** @param {Row} other */
  distanceTo(other) {
    return Math.abs(this.place.top - other.place.top) + Math.abs(this.place.left - other.place.left);
  }
}

/** @param {Element} row */
export function saysLoading(row) {
  return row.ariaBusy === "true" || /^\s*loading[\s.…]*$/i.test(sourceText(row));
}
