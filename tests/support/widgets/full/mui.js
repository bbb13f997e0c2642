import { Autocomplete, MenuItem, Slider, TextField } from "@mui/material";
import { DatePicker, DateTimePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const list = (initial) =>
  controlled(initial, (value, set) => (
    <TextField
      select
      fullWidth
      label="Country"
      value={value}
      onChange={(event) => set(event.target.value)}
      slotProps={{ select: { multiple: Array.isArray(initial) } }}
    >
      {COUNTRIES.map(({ value, label }) => (
        <MenuItem key={value} value={value}>
          {label}
        </MenuItem>
      ))}
    </TextField>
  ));
const search = (initial, plain) =>
  controlled(
    initial,
    (value, set) => (
      <Autocomplete
        options={COUNTRIES}
        multiple={Array.isArray(initial)}
        value={value}
        onChange={(_, chosen) => set(chosen)}
        renderInput={(props) => <TextField {...props} label="Country" />}
      />
    ),
    plain,
  );
const picker = (Kind, format, more) =>
  controlled(
    null,
    (value, set) => (
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <Kind label="Delivery" value={value} onChange={set} {...more} />
      </LocalizationProvider>
    ),
    (date) => date?.format(format),
  );

offer({
  one: list("CL"),
  many: list(["CL", "FR"]),
  search: search(null, (option) => option?.value),
  chips: search(
    COUNTRIES.filter(({ value }) => ["CL", "FR"].includes(value)),
    (options) => options.map(({ value }) => value),
  ),
  date: picker(DatePicker, "YYYY-MM-DD"),
  time: picker(DateTimePicker, "YYYY-MM-DD HH:mm"),
  typed: picker(DatePicker, "YYYY-MM-DD", { enableAccessibleFieldDOMStructure: false }),
  slider: controlled(20, (value, set) => (
    <Slider aria-label="Volume" value={value} onChange={(_, now) => set(now)} />
  )),
});
