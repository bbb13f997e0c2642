import * as UI from "react-aria-components";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const options = (
  <UI.Popover style={{ background: "white", overflow: "auto" }}>
    <UI.ListBox>
      {COUNTRIES.map(({ value, label }) => (
        <UI.ListBoxItem key={value} id={value}>
          {label}
        </UI.ListBoxItem>
      ))}
    </UI.ListBox>
  </UI.Popover>
);

offer({
  one: controlled("CL", (value, set) => (
    <UI.Select selectedKey={value} onSelectionChange={set}>
      <UI.Label>Country</UI.Label>
      <UI.Button>
        <UI.SelectValue />
      </UI.Button>
      {options}
    </UI.Select>
  )),
  search: controlled("CL", (value, set) => (
    <UI.ComboBox selectedKey={value} onSelectionChange={set}>
      <UI.Label>Country</UI.Label>
      <UI.Input />
      <UI.Button>▼</UI.Button>
      {options}
    </UI.ComboBox>
  )),
  date: controlled(
    null,
    (value, set) => (
      <UI.DateField value={value} onChange={set}>
        <UI.Label>Delivery</UI.Label>
        <UI.DateInput>{(segment) => <UI.DateSegment segment={segment} />}</UI.DateInput>
      </UI.DateField>
    ),
    String,
  ),
  slider: controlled(20, (value, set) => (
    <UI.Slider value={value} onChange={set}>
      <UI.Label>Volume</UI.Label>
      <UI.SliderTrack style={{ height: 20 }}>
        <UI.SliderThumb style={{ width: 20, height: 20, background: "gray" }} />
      </UI.SliderTrack>
    </UI.Slider>
  )),
  box: controlled(false, (value, set) => (
    <UI.Checkbox isSelected={value} onChange={set}>
      Gift wrap
    </UI.Checkbox>
  )),
  number: controlled(1, (value, set) => (
    <UI.NumberField value={value} onChange={set} maxValue={99}>
      <UI.Label>Quantity</UI.Label>
      <UI.Input />
    </UI.NumberField>
  )),
});
