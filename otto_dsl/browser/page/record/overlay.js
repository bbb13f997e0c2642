// The panel that `otto record` shows. It keeps no state: it draws what it is sent, and reports presses.

import { layer, make } from "../core/layer.js";

/**
 * @typedef {object} View
 * @property {Line[]} steps
 * @property {string[]} typed what the person has typed, the latest first
 * @property {Table | null} table the columns picked on this page
 * @property {boolean} picking
 * @property {boolean} left which side of the window the panel is on
 * @property {string} advice
 */

/**
 * @typedef {object} Line `input` and `commit` are present where the step can have them
 * @property {number} id
 * @property {string} text
 * @property {boolean} fixed
 * @property {string | null} [input]
 * @property {boolean} [commit]
 * @property {{text: string, start: number, chosen: boolean}[]} [parts] of an address, of which one is the input
 * @property {string} [note]
 */

/** @typedef {{columns: {pick: string, name: string}[], preview: string[][], count: number, more: string | null, all: boolean}} Table */
/** @typedef {Record<string, unknown>} Message */

/** @type {HTMLElement | null} */
let panel = null;
/** @type {(message: Message) => void} */
let send;

/**
 * @param {View} view
 * @param {typeof send} onPress
 */
export function draw(view, onPress) {
  send = onPress;
  const root = layer();
  panel ??= root.appendChild(make("section", { ariaLabel: "otto recorder" }));
  panel.className = view.left ? "panel left" : "panel";
  const steps = make("ol", { hidden: !view.steps.length }, ...view.steps.map(stepLine));
  const old = panel.querySelector("ol");
  const scrolled = old?.scrollTop ?? 0;
  const wasAtEnd = !old || scrolled + old.clientHeight >= old.scrollHeight - 1;
  const editing = root.activeElement?.ariaLabel;
  const move = button(view.left ? "Move right" : "Move left", { type: "move" }, { className: "bare" });
  const label = view.picking ? "Stop picking" : "Pick columns";
  const pick = button(label, { type: "picking", on: !view.picking }, { ariaPressed: view.picking });
  panel.replaceChildren(
    make("header", {}, make("b", {}, "otto is recording"), move),
    steps,
    ...(view.table ? tableParts(view.table) : []),
    make("p", {}, view.advice),
    make("footer", {}, pick, button("Finish", { type: "finish" }, { className: "finish" })),
  );
  // Someone who has scrolled up to change a step must not lose their place.
  steps.scrollTop = old?.childElementCount === view.steps.length && !wasAtEnd ? scrolled : steps.scrollHeight;
  [...panel.querySelectorAll("input")].find((field) => editing && field.ariaLabel === editing)?.focus();
}

/** @param {Line} step */
function stepLine({ id, text, fixed, input, commit, parts, note }) {
  const line = make("li", {}, make("span", { title: text }, text));
  if (input !== undefined) {
    const title = "Ask for this text each time the command runs";
    line.append(button("Input", { type: "toggle input", id }, { title, ariaPressed: Boolean(input) }));
  }
  if (commit !== undefined) {
    const title = "This step posts, sends or buys: never repeat it, and stop before it in a dry run";
    line.append(button("Commit", { type: "toggle commit", id, on: !commit }, { title, ariaPressed: commit }));
  }
  if (!fixed) line.append(remover("Remove this step", { type: "remove step", id }));
  if (input)
    line.append(
      make("small", {}, "Input's name ", nameField(input, `Input of step ${id}`, { type: "name input", id })),
    );
  const choices = (parts ?? []).map(({ text: part, start, chosen }) =>
    button(part, { type: "choose part", id, start }, { ariaPressed: chosen }),
  );
  if (choices.length > 1) line.append(make("small", {}, "Which part changes? ", ...choices));
  if (note) line.append(make("small", {}, note));
  return line;
}

/** @param {Table} table */
function tableParts({ columns, preview, count, more, all }) {
  const headers = columns.map(({ pick, name }, index) => {
    const field = nameField(name, `Column ${index + 1}`, { type: "name column", pick });
    const remove = remover("Remove this column", { type: "remove column", pick });
    return make("th", {}, make("div", { className: "name" }, field, remove));
  });
  const rows = preview.map((cells) =>
    make("tr", {}, ...cells.map((cell) => make("td", { title: cell }, cell))),
  );
  const summary = make("footer", {}, make("b", {}, `${count} ${count === 1 ? "row" : "rows"} on this page`));
  if (more) summary.append(button(more, { type: "toggle paging" }, { ariaPressed: all }));
  return [
    make("div", { className: "preview" }, make("table", {}, make("tr", {}, ...headers), ...rows)),
    summary,
  ];
}

/**
 * @param {string} value
 * @param {string} ariaLabel
 * @param {Message} message sent with the new `name`
 */
function nameField(value, ariaLabel, message) {
  const field = /** @type {HTMLInputElement} */ (
    make("input", { type: "text", value, ariaLabel, spellcheck: false })
  );
  field.addEventListener("input", () => send({ ...message, name: field.value }));
  return field;
}

/**
 * @param {string} title
 * @param {Message} message
 */
function remover(title, message) {
  return button("×", message, { title, ariaLabel: title, className: "bare" });
}

/**
 * @param {string} label
 * @param {Message} message
 * @param {Record<string, unknown>} properties
 */
function button(label, message, properties) {
  const element = make("button", { type: "button", ...properties }, label);
  // A page must not be able to press these.
  element.addEventListener("click", (event) => event.isTrusted && send(message));
  return element;
}
