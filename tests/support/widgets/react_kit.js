import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { app } from "./kit.js";

/** A widget for `offer`. `view(value, setValue)` draws it, and `plain` turns its value into JSON. */
export function controlled(initial, view, plain = (value) => value) {
  return () => {
    let latest;
    function Widget() {
      const [value, setValue] = useState(initial);
      latest = value;
      return view(value, setValue);
    }
    flushSync(() => createRoot(app).render(createElement(Widget)));
    return () => plain(latest);
  };
}
