import $ from "jquery";
import "jquery-ui-dist/jquery-ui.css";
import { COUNTRIES, drawInput, drawSelect, isoDate, offer } from "../kit.js";

window.jQuery = $;
require("jquery-ui-dist/jquery-ui.js");

offer({
  one() {
    const field = $(drawSelect()).selectmenu();
    return () => field.val();
  },
  search() {
    let chosen = null;
    const source = COUNTRIES.map(({ value, label }) => ({ label, code: value }));
    $(drawInput("Country")).autocomplete({ source, select: (_, { item }) => void (chosen = item.code) });
    return () => chosen;
  },
  date() {
    const field = $(drawInput("Delivery")).datepicker();
    return () => isoDate(field.datepicker("getDate"));
  },
  number() {
    const field = $(drawInput("Quantity")).spinner({ max: 99 });
    return () => field.spinner("value");
  },
});
