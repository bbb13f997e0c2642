import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

function tiptap(element, onChange) {
  const editor = new Editor({ element, extensions: [StarterKit], onUpdate: () => onChange?.() });
  return {
    text: () => editor.getText({ blockSeparator: "\n" }),
    clear: () => editor.commands.clearContent(),
  };
}

window.editors = { ...window.editors, tiptap };
