import SlimSelect from "slim-select";
import "slim-select/styles";
import { drawSelect, offer } from "../kit.js";

offer({
  one() {
    const made = new SlimSelect({ select: drawSelect() });
    return () => made.getSelected()[0];
  },
  many() {
    const made = new SlimSelect({ select: drawSelect("multiple") });
    return () => made.getSelected();
  },
});
