// The behaviour of a comment box: its button appears once there is text, and is enabled a moment later.
const layout = window.editors.quill
  ? {
      holder: ".comments-comment-box__editor",
      mount: editors.quill,
      submit:
        '<button type="button" class="comments-comment-box__submit-button--cr" disabled>Comment</button>',
      comment: '<span class="comments-comment-item__main-content"></span>',
    }
  : {
      holder: "[data-testid=ui-core-tiptap-text-editor-wrapper]",
      mount: editors.tiptap,
      submit: '<div componentkey="1-commentButtonSection"><button disabled>Comment</button></div>',
      comment:
        '<div componentkey="replaceableComment_2"><span data-testid="expandable-text-box"></span></div>',
    };

const holder = document.querySelector(layout.holder);
const controls = document.createElement("div");
holder.replaceChildren();
holder.after(controls);

const editor = layout.mount(holder, () => {
  if (controls.firstChild) return;
  controls.innerHTML = layout.submit;
  const button = controls.querySelector("button");
  setTimeout(() => (button.disabled = false), 50);
  button.addEventListener("click", submit);
});

async function submit() {
  const text = editor.text();
  const reply = fetch("/comments", { method: "POST", body: JSON.stringify({ text }) });
  if (!window.hopeful && (await (await reply).json()).error) return;
  const comment = Object.assign(document.createElement("article"), { innerHTML: layout.comment });
  comment.querySelector("span").innerText = text;
  controls.after(comment);
  editor.clear();
}
