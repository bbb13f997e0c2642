const feed = document.querySelector("[role=feed]");
const end = document.querySelector(".feed-end");
let next = 0;

const nearEnd = new IntersectionObserver(async ([entry]) => {
  if (!entry.isIntersecting) return;
  nearEnd.disconnect();
  const reply = await (await fetch(`/api/notes?from=${next}`)).json();
  feed.append(...reply.notes.map(card));
  next = reply.next;
  if (next === null) end.textContent = "That is the whole diary.";
  else nearEnd.observe(end);
});
nearEnd.observe(end);

function card({ title, text, likes }) {
  const note = document.querySelector("#note").content.cloneNode(true);
  note.querySelector("h2").textContent = title;
  note.querySelector(".text").textContent = text;
  note.querySelector(".likes").textContent = `${likes} likes`;
  return note;
}
