import ace from "ace-builds";
import { draw, offer } from "../kit.js";

offer({
  code() {
    const field = draw('<label>Notes</label><div id="field" style="height: 150px">Old words</div>');
    const editor = ace.edit(field);
    return () => editor.getValue();
  },
});
