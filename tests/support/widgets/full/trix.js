import "trix";
import "trix/dist/trix.css";
import { draw, offer } from "../kit.js";

offer({
  rich() {
    const field = draw(`<label for="field">Notes</label><input id="notes" type="hidden" value="Old words">
      <trix-editor id="field" input="notes"></trix-editor>`);
    return () => field.editor.getDocument().toString().trim();
  },
});
