import Inputmask from "inputmask";
import { drawInput, offer } from "../kit.js";

function masked(label, options, plain = (text) => text) {
  const field = drawInput(label);
  Inputmask(options).mask(field);
  return () => plain(field.inputmask.unmaskedvalue());
}

offer({
  phone: () => masked("Phone", { mask: "(999) 999-9999" }),
  money: () => masked("Price", { alias: "currency", prefix: "$ " }, (text) => String(Number(text))),
  date: () =>
    masked("Delivery", { alias: "datetime", inputFormat: "dd/MM/yyyy", outputFormat: "yyyy-MM-dd" }),
});
