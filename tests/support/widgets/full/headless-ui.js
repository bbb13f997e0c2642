import * as UI from "@headlessui/react";
import { useState } from "react";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const NAMES = Object.fromEntries(COUNTRIES.map(({ value, label }) => [value, label]));
const popup = { anchor: "bottom start", style: { background: "white" } };

const list = (initial) =>
  controlled(initial, (value, set) => (
    <UI.Field>
      <UI.Label>Country</UI.Label>
      <UI.Listbox value={value} onChange={set} multiple={Array.isArray(initial)}>
        <UI.ListboxButton>
          {[value]
            .flat()
            .map((code) => NAMES[code])
            .join(", ")}
        </UI.ListboxButton>
        <UI.ListboxOptions {...popup}>
          {COUNTRIES.map(({ value, label }) => (
            <UI.ListboxOption key={value} value={value}>
              {label}
            </UI.ListboxOption>
          ))}
        </UI.ListboxOptions>
      </UI.Listbox>
    </UI.Field>
  ));

function Search({ value, set }) {
  const [query, setQuery] = useState("");
  const found = COUNTRIES.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()));
  return (
    <UI.Field>
      <UI.Label>Country</UI.Label>
      <UI.Combobox value={value} onChange={set} onClose={() => setQuery("")}>
        <UI.ComboboxInput
          displayValue={(code) => NAMES[code]}
          onChange={(event) => setQuery(event.target.value)}
        />
        <UI.ComboboxOptions {...popup}>
          {found.map(({ value, label }) => (
            <UI.ComboboxOption key={value} value={value}>
              {label}
            </UI.ComboboxOption>
          ))}
        </UI.ComboboxOptions>
      </UI.Combobox>
    </UI.Field>
  );
}

offer({
  one: list("CL"),
  many: list(["CL", "FR"]),
  search: controlled("CL", (value, set) => <Search value={value} set={set} />),
  switch: controlled(false, (value, set) => (
    <UI.Field>
      <UI.Label>Gift wrap</UI.Label>
      <UI.Switch checked={value} onChange={set} style={{ width: 40, height: 20 }} />
    </UI.Field>
  )),
});
