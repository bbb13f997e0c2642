import { createApp, h, ref } from "vue";
import "vuetify/dist/vuetify.css";
import { components, createVuetify } from "vuetify/dist/vuetify.esm.js";
import { COUNTRIES, app, offer } from "../kit.js";

const field = (kind, initial, props) => () => {
  const value = ref(initial);
  const render = () =>
    h(components[kind], {
      ...props,
      modelValue: value.value,
      "onUpdate:modelValue": (now) => (value.value = now),
    });
  createApp({ render }).use(createVuetify()).mount(app);
  return () => value.value;
};
const countries = { label: "Country", items: COUNTRIES, itemTitle: "label" };

offer({
  one: field("VSelect", "CL", countries),
  many: field("VSelect", ["CL", "FR"], { ...countries, multiple: true }),
  search: field("VAutocomplete", "CL", countries),
  switch: field("VSwitch", false, { label: "Gift wrap" }),
  slider: field("VSlider", 20, { label: "Volume", step: 1 }),
});
