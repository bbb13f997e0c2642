// Each library's file calls `offer` with its widgets. The address says which one to draw.

const regions = new Intl.DisplayNames("en", { type: "region" });
const CODES = `AD AE AF AL AM AO AR AT AU AZ BA BD BE BG BH BO BR BW CA CH CL CM CN CO CR CU CY CZ DE DK DZ EC EE EG
  ES FI FR GB GH GN GQ GR GW HR HU ID IE IN IS IT JP KE LT LV MA MX NE NG NL NO NZ PE PG PL PT RO SE SK TH UY VN ZW`;

export const COUNTRIES = CODES.split(/\s+/)
  .map((value) => ({ value, label: regions.of(value) }))
  .sort((a, b) => a.label.localeCompare(b.label));

export const app = document.getElementById("app");

/** Draw the HTML, and give the element whose id is "field". */
export function draw(html) {
  app.innerHTML = html;
  return document.getElementById("field");
}

/** A widget that is one custom element, with its model in a property. */
export const element =
  (html, property = "value") =>
  () => {
    const field = draw(html);
    return () => field[property];
  };

/** A native list, with Chile chosen. */
export function drawSelect(attributes = "") {
  const options = COUNTRIES.map(
    ({ value, label }) => `<option value="${value}" ${value === "CL" ? "selected" : ""}>${label}</option>`,
  );
  return draw(
    `<label for="field">Country</label><br>
    <select id="field" style="width: 400px" ${attributes}>${options.join("")}</select>`,
  );
}

export function drawInput(label, attributes = "") {
  return draw(`<label for="field">${label}</label> <input id="field" ${attributes}>`);
}

export const isoDate = (date) => (date ? new Date(date).toLocaleDateString("sv") : null);
export const isoMinute = (date) => (date ? new Date(date).toLocaleString("sv").slice(0, 16) : null);

/** Each widget is a function that draws it, and gives a function that reads the library's own model. */
export async function offer(widgets) {
  const read = await widgets[location.search.slice(1)]();
  const save = document.getElementById("save");
  save.onclick = () => (window.saved = JSON.stringify(read() ?? null));
  save.hidden = false;
}
