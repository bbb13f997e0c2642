import Select from "react-select";
import AsyncSelect from "react-select/async";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const search = (text) =>
  new Promise((resolve) =>
    setTimeout(
      resolve,
      200,
      COUNTRIES.filter(({ label }) => label.includes(text)),
    ),
  );
const labelled = (Kind, more) => (value, set) => (
  <>
    <label htmlFor="field">Country</label>
    <Kind inputId="field" options={COUNTRIES} value={value} onChange={set} isClearable {...more} />
  </>
);

offer({
  one: controlled(null, labelled(Select), (option) => option?.value),
  remote: controlled(null, labelled(AsyncSelect, { loadOptions: search }), (option) => option?.value),
  many: controlled(
    COUNTRIES.filter(({ value }) => ["CL", "FR"].includes(value)),
    labelled(Select, { isMulti: true }),
    (options) => options.map(({ value }) => value),
  ),
  captioned: controlled(
    null,
    (value, set) => (
      <>
        <div>Country</div>
        <Select options={COUNTRIES} value={value} onChange={set} isSearchable={false} />
      </>
    ),
    (option) => option?.value,
  ),
});
