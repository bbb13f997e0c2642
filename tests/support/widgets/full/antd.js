import { Checkbox, DatePicker, Form, InputNumber, Menu, Modal, Radio, Select, Slider, Switch } from "antd";
import { COUNTRIES, offer } from "../kit.js";
import { controlled } from "../react_kit.js";

const form = (label, control, value, set) => (
  <Form initialValues={{ field: value }} onValuesChange={({ field }) => set(field)}>
    <Form.Item label={label} name="field">
      {control}
    </Form.Item>
  </Form>
);
const item = (label, control, initial, plain) =>
  controlled(initial, (value, set) => form(label, control, value, set), plain);
const entry = (label, children) => ({ key: label, label, children });
const entries = [entry("Home"), entry("Reports", [entry("Stock"), entry("Sales", [entry("Monthly")])])];

offer({
  one: item("Country", <Select options={COUNTRIES} allowClear />, "CL"),
  search: item("Country", <Select options={COUNTRIES} showSearch />),
  many: item("Country", <Select options={COUNTRIES} mode="multiple" optionFilterProp="label" />, [
    "CL",
    "FR",
  ]),
  date: item("Delivery", <DatePicker format="DD/MM/YYYY" />, null, (date) => date?.format("YYYY-MM-DD")),
  time: item("Delivery", <DatePicker showTime />, null, (date) => date?.format("YYYY-MM-DD HH:mm")),
  number: item("Quantity", <InputNumber max={99} />, 1),
  radio: item("Size", <Radio.Group optionType="button" options={["Small", "Large"]} />),
  switch: item("Gift wrap", <Switch />, false),
  slider: item("Volume", <Slider />, 20),
  box: controlled(false, (_, set) => (
    <Checkbox onChange={(event) => set(event.target.checked)}>Gift wrap</Checkbox>
  )),
  menu: controlled(null, (_, set) => (
    <Menu mode="horizontal" items={entries} onClick={({ key }) => set(key)} />
  )),
  dialog: controlled(
    { isOpen: true },
    (state, set) => (
      <Modal open={state.isOpen} onCancel={() => set({})} onOk={() => set({ done: state.value })}>
        {form("Country", <Select options={COUNTRIES} mode="multiple" />, [], (value) =>
          set({ ...state, value }),
        )}
      </Modal>
    ),
    (state) => state.done,
  ),
});
