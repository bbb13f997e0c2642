import IMask from "imask";
import { drawInput, offer } from "../kit.js";

function masked(label, options) {
  const mask = IMask(drawInput(label), options);
  return () => mask.unmaskedValue;
}

offer({
  phone: () => masked("Phone", { mask: "+1 (000) 000-0000", lazy: false }),
  money: () =>
    masked("Price", { mask: Number, thousandsSeparator: ",", radix: ".", padFractionalZeros: true }),
});
