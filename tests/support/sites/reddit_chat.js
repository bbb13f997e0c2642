// A chat app that, like Reddit's, shows a message and empties its box before the server has answered.
const app = shadow(document.querySelector("rs-app"), '<a href="/room/create">New chat</a><main></main>');
const main = app.querySelector("main");
let sent = 0;

function shadow(host, html) {
  return Object.assign(host.attachShadow({ mode: "open" }), { innerHTML: html });
}

async function matrix(method, path, data) {
  const headers = { authorization: `Bearer ${settings.token}` };
  const response = await fetch(settings.matrix + path, {
    method,
    headers,
    body: data && JSON.stringify(data),
  });
  return response.json();
}

function showRoom(room) {
  main.innerHTML = "<ol></ol><rs-message-composer></rs-message-composer>";
  const composer = shadow(
    main.lastChild,
    '<button aria-label="Attach image">+</button><textarea></textarea><button aria-label="Send message">➤</button>',
  );
  const box = composer.querySelector("textarea");
  composer.lastChild.addEventListener("click", () => {
    const path = `/rooms/${encodeURIComponent(room)}/send/m.room.message/m${++sent}`;
    matrix("PUT", path, { msgtype: "m.text", body: box.value });
    main.querySelector("ol").append(Object.assign(document.createElement("li"), { textContent: box.value }));
    box.value = "";
  });
}

function showCreation() {
  if (!settings.openRoom) history.pushState(null, "", "/chat/room/create");
  main.insertAdjacentHTML("afterbegin", "<rs-direct-chat-creation></rs-direct-chat-creation>");
  const creation = shadow(
    main.firstChild,
    "<rs-users-multiselect></rs-users-multiselect><button>Cancel</button><button disabled>Create</button>",
  );
  const search = shadow(creation.firstChild, '<input><ul class="search-results"></ul>');
  const create = creation.lastChild;
  let chosen;

  // Longer names are suggested sooner, so that the first suggestion is never the exact one.
  search.firstChild.addEventListener("input", ({ target: { value } }) => {
    for (const person of settings.people.filter(({ name }) =>
      name.toLowerCase().startsWith(value.toLowerCase()),
    )) {
      const item = document.createElement("li");
      item.innerHTML = `<b>${person.name.slice(0, value.length)}</b>${person.name.slice(value.length)} <i>12 karma</i>`;
      item.ariaDisabled = person.disabled;
      item.addEventListener("click", () => ([chosen, create.disabled] = [person, false]));
      setTimeout(() => search.lastChild.append(item), person.name.length > value.length ? 0 : 200);
    }
  });

  create.addEventListener("click", async () => {
    if (settings.tooManyInvites) {
      const banner =
        '<faceplate-banner appearance="error">You have sent too many invites.</faceplate-banner>';
      main.insertAdjacentHTML("beforeend", banner);
      return;
    }
    const { room_id: room } = await matrix("POST", "/createRoom", { invite: [chosen.id], is_direct: true });
    history.pushState(null, "", `/chat/room/${encodeURIComponent(room)}`);
    showRoom(room);
  });
}

async function keepSyncing() {
  for (let since; ;) {
    try {
      since =
        (await matrix("GET", since ? `/sync?timeout=5000&since=${since}` : "/sync")).next_batch ?? since;
    } catch {
      await new Promise((resume) => setTimeout(resume, 100));
    }
  }
}

app.querySelector("a").addEventListener("click", (event) => {
  event.preventDefault();
  showCreation();
});
if (settings.openRoom) history.replaceState(null, "", `/chat/room/${encodeURIComponent(settings.openRoom)}`);
const [, room] = location.pathname.split("/room/");
if (room) showRoom(decodeURIComponent(room));
if (settings.syncs) keepSyncing();
