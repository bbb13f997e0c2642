import $ from "jquery";
import install from "select2";
import "select2/dist/css/select2.css";
import { drawSelect, offer } from "../kit.js";

install(window, $);

function list(attributes) {
  const field = $(drawSelect(attributes)).select2();
  return () => field.val();
}

offer({ one: () => list(), many: () => list("multiple") });
