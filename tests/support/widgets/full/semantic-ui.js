import "semantic-ui-css/components/checkbox.css";
import "semantic-ui-css/components/dropdown.css";
import "semantic-ui-css/components/icon.css";
import "semantic-ui-css/components/label.css";
import "semantic-ui-css/components/transition.css";
import { Form } from "semantic-ui-react";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const options = COUNTRIES.map(({ value, label }) => ({ value, text: label }));
const list = (initial, more) =>
  controlled(initial, (value, set) => (
    <Form>
      <Form.Select
        label="Country"
        options={options}
        value={value}
        onChange={(_, data) => set(data.value)}
        {...more}
      />
    </Form>
  ));

offer({
  one: list("CL"),
  many: list(["CL", "FR"], { multiple: true, search: true }),
  box: controlled(false, (value, set) => (
    <Form>
      <Form.Checkbox label="Gift wrap" checked={value} onChange={(_, data) => set(data.checked)} />
    </Form>
  )),
});
