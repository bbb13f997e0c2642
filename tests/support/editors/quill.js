import Quill from "quill";

function quill(element, onChange) {
  const editor = new Quill(element);
  editor.root.style.whiteSpace = "pre-wrap";
  editor.on("text-change", () => onChange?.());
  // Quill's document always ends in a line break of its own.
  return { text: () => editor.getText().slice(0, -1), clear: () => editor.setText("") };
}

window.editors = { ...window.editors, quill };
