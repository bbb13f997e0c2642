import CodeMirror from "codemirror";
import "codemirror/addon/edit/closebrackets.js";
import "codemirror/lib/codemirror.css";
import { draw, offer } from "../kit.js";

offer({
  code() {
    const field = draw('<label for="field">Notes</label><textarea id="field">Old words\nOld line</textarea>');
    const editor = CodeMirror.fromTextArea(field, { lineNumbers: true, autoCloseBrackets: true });
    return () => editor.getValue();
  },
});
