import DatePicker from "react-datepicker";
import "react-datepicker/dist/react-datepicker.css";
import { isoDate, isoMinute, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const picker = (props, plain) =>
  controlled(
    new Date(2026, 0, 5),
    (value, set) => (
      <>
        <label htmlFor="field">Delivery</label>
        <DatePicker id="field" selected={value} onChange={set} {...props} />
      </>
    ),
    plain,
  );

offer({
  date: picker({ dateFormat: "dd/MM/yyyy" }, isoDate),
  time: picker({ showTimeSelect: true, dateFormat: "MMMM d, yyyy h:mm aa" }, isoMinute),
});
