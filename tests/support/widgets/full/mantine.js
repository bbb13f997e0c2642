import { MantineProvider, MultiSelect, NumberInput, Select, Switch } from "@mantine/core";
import "@mantine/core/styles.css";
import { DateInput, DatePickerInput } from "@mantine/dates";
import "@mantine/dates/styles.css";
import { COUNTRIES, isoDate, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const field = (Kind, props, initial, plain) =>
  controlled(
    initial,
    (value, set) => (
      <MantineProvider>
        <Kind value={value} onChange={set} {...props} />
      </MantineProvider>
    ),
    plain,
  );
const countries = { label: "Country", data: COUNTRIES };

offer({
  one: field(Select, countries, "CL"),
  many: field(MultiSelect, { ...countries, searchable: true }, ["CL", "FR"]),
  number: field(NumberInput, { label: "Quantity", max: 99 }, 1),
  date: field(DateInput, { label: "Delivery" }, null, isoDate),
  button: field(DatePickerInput, { label: "Delivery" }, null, isoDate),
  switch: controlled(false, (_, set) => (
    <MantineProvider>
      <Switch label="Gift wrap" onChange={(event) => set(event.target.checked)} />
    </MantineProvider>
  )),
});
