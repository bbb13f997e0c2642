import * as UI from "element-plus";
import "element-plus/dist/index.css";
import { createApp, h, ref } from "vue";
import { COUNTRIES, app, offer } from "../kit.js";

const field = (label, kind, initial, props, children) => () => {
  const value = ref(initial);
  const bound = () => ({
    ...props,
    modelValue: value.value,
    "onUpdate:modelValue": (now) => (value.value = now),
  });
  const render = () => h(UI.ElForm, () => h(UI.ElFormItem, { label }, () => h(kind, bound(), children)));
  createApp({ render }).mount(app);
  return () => value.value;
};
const options = () => COUNTRIES.map((country) => h(UI.ElOption, country));

offer({
  one: field("Country", UI.ElSelect, "CL", {}, options),
  many: field("Country", UI.ElSelect, ["CL", "FR"], { multiple: true, filterable: true }, options),
  virtual: field("Country", UI.ElSelectV2, "CL", { options: COUNTRIES }),
  date: field("Delivery", UI.ElDatePicker, null, { format: "DD/MM/YYYY", valueFormat: "YYYY-MM-DD" }),
  switch: field("Gift wrap", UI.ElSwitch, false),
  slider: field("Volume", UI.ElSlider, 20),
});
