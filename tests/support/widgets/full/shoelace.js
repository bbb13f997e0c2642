import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/radio-group/radio-group.js";
import "@shoelace-style/shoelace/dist/components/radio/radio.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import { COUNTRIES, element, offer } from "../kit.js";

const OPTIONS = COUNTRIES.map(({ value, label }) => `<sl-option value="${value}">${label}</sl-option>`).join(
  "",
);
const SIZES = '<sl-radio value="Small">Small</sl-radio><sl-radio value="Large">Large</sl-radio>';

offer({
  one: element(`<sl-select id="field" label="Country" value="CL">${OPTIONS}</sl-select>`),
  many: element(`<sl-select id="field" label="Country" value="CL FR" multiple>${OPTIONS}</sl-select>`),
  radio: element(`<sl-radio-group id="field" label="Size">${SIZES}</sl-radio-group>`),
  switch: element('<sl-switch id="field">Gift wrap</sl-switch>', "checked"),
});
