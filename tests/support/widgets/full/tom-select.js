import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";
import { drawSelect, offer } from "../kit.js";

function list(attributes, plugins) {
  const made = new TomSelect(drawSelect(attributes), { plugins });
  return () => made.getValue();
}

offer({ one: () => list("", []), many: () => list("multiple", ["remove_button"]) });
