import "bootstrap-datepicker";
import "bootstrap-datepicker/dist/css/bootstrap-datepicker.standalone.css";
import $ from "jquery";
import { drawInput, isoDate, offer } from "../kit.js";

offer({
  date() {
    const field = $(drawInput("Delivery")).datepicker({ format: "dd/mm/yyyy" });
    return () => isoDate(field.datepicker("getDate"));
  },
});
