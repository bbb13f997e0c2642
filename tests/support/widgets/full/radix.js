import { Checkbox, RadioGroup, Select, Slider } from "radix-ui";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const square = { display: "block", width: 20, height: 20, border: "1px solid" };

offer({
  one: controlled("CL", (value, set) => (
    <form>
      <label htmlFor="field">Country</label>
      <Select.Root value={value} onValueChange={set}>
        <Select.Trigger id="field">
          <Select.Value />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content style={{ background: "white" }}>
            <Select.Viewport>
              {COUNTRIES.map(({ value, label }) => (
                <Select.Item key={value} value={value}>
                  <Select.ItemText>{label}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
    </form>
  )),
  box: controlled(false, (value, set) => (
    <form>
      <Checkbox.Root id="field" style={square} checked={value} onCheckedChange={set} />
      <label htmlFor="field">Gift wrap</label>
    </form>
  )),
  radio: controlled("Small", (value, set) => (
    <form>
      <RadioGroup.Root aria-label="Size" value={value} onValueChange={set}>
        {["Small", "Large"].map((size) => (
          <div key={size}>
            <RadioGroup.Item id={size} value={size} style={square} />
            <label htmlFor={size}>{size}</label>
          </div>
        ))}
      </RadioGroup.Root>
    </form>
  )),
  slider: controlled(20, (value, set) => (
    <Slider.Root
      value={[value]}
      onValueChange={([now]) => set(now)}
      style={{ position: "relative", display: "flex", height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1 }} />
      <Slider.Thumb aria-label="Volume" style={square} />
    </Slider.Root>
  )),
});
