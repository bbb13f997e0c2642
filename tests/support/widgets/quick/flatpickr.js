import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import { German } from "flatpickr/dist/l10n/de.js";
import { drawInput, isoDate, isoMinute, offer } from "../kit.js";

function picker(options, attributes, plain = isoDate) {
  const made = flatpickr(drawInput("Delivery", attributes), {
    defaultDate: new Date(2026, 0, 5),
    ...options,
  });
  return () => plain(made.selectedDates[0]);
}

offer({
  readonly: () => picker({ dateFormat: "m/d/Y", weekNumbers: true, maxDate: new Date(2030, 0) }),
  typed: () => picker({ allowInput: true, dateFormat: "d/m/Y" }, 'placeholder="DD/MM/YYYY"'),
  twin: () => picker({ altInput: true }),
  time: () => picker({ enableTime: true }, "", isoMinute),
  german() {
    document.documentElement.lang = "de";
    return picker({ locale: German, dateFormat: "d.m.Y", allowInput: true, showMonths: 2 });
  },
});
