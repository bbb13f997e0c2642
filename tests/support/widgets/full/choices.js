import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import { drawSelect, offer } from "../kit.js";

function list(attributes) {
  const made = new Choices(drawSelect(attributes), { removeItemButton: true });
  return () => made.getValue(true);
}

offer({ one: () => list(), many: () => list("multiple") });
