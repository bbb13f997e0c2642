import { defineCustomElement } from "@revolist/revogrid/standalone/revo-grid.js";

defineCustomElement();
const pinOf = (at) => (at < pinned ? "colPinStart" : undefined);
const definitions = columns.map((prop, at) => ({ prop, name: prop, size: 200, pin: pinOf(at) }));
Object.assign(holder.appendChild(document.createElement("revo-grid")), {
  columns: definitions,
  source: rows,
});
