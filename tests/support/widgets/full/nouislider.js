import { create } from "nouislider";
import "nouislider/dist/nouislider.css";
import { draw, offer } from "../kit.js";

offer({
  slider() {
    const made = create(draw('<p>Volume</p><div id="field"></div>'), {
      start: 20,
      step: 1,
      range: { min: 0, max: 100 },
    });
    return () => made.get(true);
  },
});
