import "chosen-js/chosen.css";
import $ from "jquery";
import { drawSelect, offer } from "../kit.js";

window.jQuery = $;
require("chosen-js/chosen.jquery.js");

function list(attributes) {
  const field = $(drawSelect(attributes)).chosen();
  return () => field.val();
}

offer({ one: () => list(), many: () => list("multiple") });
