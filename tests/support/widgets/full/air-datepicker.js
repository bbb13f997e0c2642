import AirDatepicker from "air-datepicker";
import "air-datepicker/air-datepicker.css";
import english from "air-datepicker/locale/en";
import { drawInput, isoDate, offer } from "../kit.js";

offer({
  date() {
    const made = new AirDatepicker(drawInput("Delivery"), { locale: english.default ?? english });
    return () => isoDate(made.selectedDates[0]);
  },
});
