// A bare contenteditable under the names of the real editors.
function mount(element, onChange) {
  element.contentEditable = "true";
  element.classList.add("ql-editor");
  element.addEventListener("input", () => onChange?.());
  return { text: () => element.innerText, clear: () => element.replaceChildren() };
}

window.editors = { lexical: mount, quill: mount };
