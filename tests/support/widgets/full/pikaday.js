import Pikaday from "pikaday";
import "pikaday/css/pikaday.css";
import { drawInput, isoDate, offer } from "../kit.js";

offer({
  date() {
    const made = new Pikaday({ field: drawInput("Delivery") });
    return () => isoDate(made.getDate());
  },
});
