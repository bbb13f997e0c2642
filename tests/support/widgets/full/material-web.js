import "@material/web/select/outlined-select.js";
import "@material/web/select/select-option.js";
import "@material/web/slider/slider.js";
import "@material/web/switch/switch.js";
import { COUNTRIES, element, offer } from "../kit.js";

const OPTIONS = COUNTRIES.map(
  ({ value, label }) =>
    `<md-select-option value="${value}" ${value === "CL" ? "selected" : ""}><div slot="headline">${label}</div></md-select-option>`,
).join("");

offer({
  one: element(`<md-outlined-select id="field" label="Country">${OPTIONS}</md-outlined-select>`),
  switch: element('<label>Gift wrap <md-switch id="field"></md-switch></label>', "selected"),
  slider: element('<label>Volume <md-slider id="field" value="20"></md-slider></label>'),
});
