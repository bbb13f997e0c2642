// The panel that `otto record` shows. It keeps no state: it draws what it is sent, and reports presses.

import { layer, make } from "../core/layer.js";

/**
 * @typedef {object} View
 * @property {{id: number, text: string, fixed: boolean, input?: string | null, commit?: boolean}[]} steps `input` and
 *   `commit` are present where the step can have them
 * @property {Table | null} table the columns picked on this page
 * @property {boolean} picking
 * @property {boolean} left which side of the window the panel is on
 * @property {string} advice
 */

/** @typedef {{columns: {pick: string, name: string}[], preview: string[][], count: number, more: string | null, all: boolean}} Table */
/** @typedef {(message: Record<string, unknown>) => void} Send */

/** @type {HTMLElement | null} */
let panel = null;

/**
 * @param {View} view
 * @param {Send} send
 */
export function draw(view, send) {
  const root = layer();
  panel ??= root.appendChild(make("section", { ariaLabel: "otto recorder" }));
  panel.className = view.left ? "panel left" : "panel";
  const steps = make("ol", { hidden: !view.steps.length }, ...view.steps.map((step) => stepLine(step, send)));
  const editing = root.activeElement?.ariaLabel;
  panel.replaceChildren(
    make(
      "header",
      {},
      make("b", {}, "otto is recording"),
      button(view.left ? "Move right" : "Move left", () => send({ type: "move" }), { className: "bare" }),
    ),
    steps,
    ...(view.table ? tableParts(view.table, send) : []),
    make("p", {}, view.advice),
    make(
      "footer",
      {},
      button(
        view.picking ? "Stop picking" : "Pick columns",
        () => send({ type: "picking", on: !view.picking }),
        {
          ariaPressed: view.picking,
        },
      ),
      button("Finish", () => send({ type: "finish" }), { className: "finish" }),
    ),
  );
  steps.scrollTop = steps.scrollHeight;
  [...panel.querySelectorAll("input")].find((field) => editing && field.ariaLabel === editing)?.focus();
}

/**
 * @param {View["steps"][number]} step
 * @param {Send} send
 */
function stepLine({ id, text, fixed, input, commit }, send) {
  const line = make("li", {}, make("span", { title: text }, text));
  if (input)
    line.append(nameField(input, `Input of step ${id}`, (name) => send({ type: "name input", id, name })));
  if (input !== undefined) {
    const title = "Ask for this text each time the command runs";
    line.append(
      button("Input", () => send({ type: "toggle input", id }), { title, ariaPressed: Boolean(input) }),
    );
  }
  if (commit !== undefined) {
    const title = "This step posts, sends or buys: never repeat it, and stop before it in a dry run";
    line.append(button("Commit", () => send({ type: "toggle commit", id }), { title, ariaPressed: commit }));
  }
  if (!fixed) line.append(remover("Remove this step", () => send({ type: "remove step", id })));
  return line;
}

/**
 * @param {Table} table
 * @param {Send} send
 */
function tableParts({ columns, preview, count, more, all }, send) {
  const headers = columns.map(({ pick, name: current }, index) => {
    const field = nameField(current, `Column ${index + 1}`, (name) =>
      send({ type: "name column", pick, name }),
    );
    const remove = remover("Remove this column", () => send({ type: "remove column", pick }));
    return make("th", {}, make("div", { className: "name" }, field, remove));
  });
  const rows = preview.map((cells) =>
    make("tr", {}, ...cells.map((cell) => make("td", { title: cell }, cell))),
  );
  const summary = make("footer", {}, make("b", {}, `${count} ${count === 1 ? "row" : "rows"} on this page`));
  if (more) summary.append(button(more, () => send({ type: "toggle paging" }), { ariaPressed: all }));
  return [
    make("div", { className: "preview" }, make("table", {}, make("tr", {}, ...headers), ...rows)),
    summary,
  ];
}

/**
 * @param {string} value
 * @param {string} ariaLabel
 * @param {(name: string) => void} rename
 */
function nameField(value, ariaLabel, rename) {
  const field = /** @type {HTMLInputElement} */ (
    make("input", { type: "text", value, ariaLabel, spellcheck: false })
  );
  field.addEventListener("input", () => rename(field.value));
  return field;
}

/**
 * @param {string} title
 * @param {() => void} press
 */
function remover(title, press) {
  return button("×", press, { title, ariaLabel: title, className: "bare" });
}

/**
 * @param {string} label
 * @param {() => void} press
 * @param {Record<string, unknown>} properties
 */
function button(label, press, properties) {
  const element = make("button", { type: "button", ...properties }, label);
  // A page must not be able to press these.
  element.addEventListener("click", (event) => event.isTrusted && press());
  return element;
}
