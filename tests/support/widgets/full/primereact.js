import { Calendar } from "primereact/calendar";
import { Checkbox } from "primereact/checkbox";
import { Dropdown } from "primereact/dropdown";
import { InputMask } from "primereact/inputmask";
import { InputNumber } from "primereact/inputnumber";
import { MultiSelect } from "primereact/multiselect";
import "primereact/resources/themes/lara-light-blue/theme.css";
import { COUNTRIES, isoDate, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const field = (label, Kind, props, initial, plain) =>
  controlled(
    initial,
    (value, set) => (
      <>
        <label htmlFor="field">{label}</label>
        <Kind
          {...(Kind === InputMask ? { id: "field" } : { inputId: "field" })}
          value={value}
          checked={value}
          onChange={(event) => set(Kind === Checkbox ? event.checked : event.value)}
          {...props}
        />
      </>
    ),
    plain,
  );

offer({
  one: field("Country", Dropdown, { options: COUNTRIES, filter: true }, "CL"),
  many: field("Country", MultiSelect, { options: COUNTRIES }, ["CL", "FR"]),
  date: field("Delivery", Calendar, {}, null, isoDate),
  phone: field("Phone", InputMask, { mask: "(999) 999-9999", unmask: true }, ""),
  money: field("Price", InputNumber, { mode: "currency", currency: "USD" }, 5, String),
  box: field("Gift wrap", Checkbox, {}, false),
});
