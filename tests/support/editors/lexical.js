import { registerPlainText } from "@lexical/plain-text";
import { registerRichText } from "@lexical/rich-text";
import { $getRoot, createEditor } from "lexical";

function lexical(register) {
  return (element, onChange) => {
    element.contentEditable = "true";
    element.role = "textbox";
    const editor = createEditor({ onError: reportError });
    editor.setRootElement(element);
    register(editor);
    editor.registerUpdateListener(() => onChange?.());
    const paragraphs = () =>
      $getRoot()
        .getChildren()
        .map((paragraph) => paragraph.getTextContent());
    return {
      text: () => editor.read(paragraphs).join("\n"),
      clear: () => editor.update(() => $getRoot().clear()),
    };
  };
}

window.editors = {
  ...window.editors,
  lexical: lexical(registerRichText),
  "lexical-plain": lexical(registerPlainText),
};
