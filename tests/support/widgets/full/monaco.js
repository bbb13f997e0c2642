import "monaco-editor/esm/vs/editor/editor.all.js";
import { editor } from "monaco-editor/esm/vs/editor/editor.api.js";
import { draw, offer } from "../kit.js";

window.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob())) };

offer({
  code() {
    const field = draw('<div id="field" style="height: 150px"></div>');
    const made = editor.create(field, { value: "Old line\n".repeat(50), ariaLabel: "Notes" });
    return () => made.getValue();
  },
});
