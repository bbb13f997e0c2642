import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

function controlled(tag) {
  return (element, onChange) => {
    const model = {};
    function Field() {
      const [value, setValue] = useState("");
      Object.assign(model, { text: () => value, clear: () => setValue("") });
      const change = (event) => {
        flushSync(() => setValue(event.target.value));
        onChange?.();
      };
      return createElement(tag, { value, onChange: change });
    }
    flushSync(() => createRoot(element).render(createElement(Field)));
    return model;
  };
}

window.editors = {
  ...window.editors,
  "react-input": controlled("input"),
  "react-textarea": controlled("textarea"),
};
