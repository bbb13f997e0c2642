// The behaviour of a post's page: a trigger with no size until it is scrolled to, then Lexical.
const host = document.querySelector("comment-composer-host");
const trigger = host.querySelector("faceplate-textarea-input");
const form = host.querySelector("faceplate-form");
const box = form.querySelector("[role=textbox]");
const editor = editors.lexical(box);

box.style.minHeight = "3em";
form.hidden = true;
function open() {
  form.hidden = false;
  host.shadowRoot?.querySelector("slot").setAttribute("name", form.slot);
}

if (trigger) {
  trigger.style.cssText = "display: block; overflow: hidden; height: 0";
  new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) trigger.style.height = "3em";
  }).observe(trigger);
  trigger.addEventListener("click", open);
} else {
  document.querySelector("button[name=comments-action-button]").addEventListener("click", open);
}

form.querySelector("[slot=submit-button]").addEventListener("click", async () => {
  const text = editor.text();
  const reply = fetch(form.getAttribute("action"), { method: "POST", body: JSON.stringify({ text }) });
  const { error } = window.hopeful ? {} : await (await reply).json();
  if (error) {
    form.append(
      Object.assign(document.createElement("p"), { className: "text-alert-negative", textContent: error }),
    );
    return;
  }
  const comment = document.createElement("shreddit-comment");
  comment.append(Object.assign(document.createElement("div"), { slot: "comment", innerText: text }));
  document.querySelector("#next-comment").after(comment);
  editor.clear();
  form.hidden = true;
});
