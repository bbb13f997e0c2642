// What makes real pages hard, in an order that the seed decides.

const parameters = new URLSearchParams(location.search);
const run = Number(parameters.get("run"));
const app = document.querySelector("#app");
let seed = run * 7919 + Number(parameters.get("page") ?? 0);

function between(low, high) {
  seed = (seed * 48271 + 11) % 2147483647;
  return low + (seed % (high - low + 1));
}

const pause = (low, high) => new Promise((resolve) => setTimeout(resolve, between(low, high)));

/** Draw late, and then again and again from scratch, keeping the focus as a framework would. */
async function keepDrawing(markup, restore = () => {}) {
  await pause(0, 300);
  for (;;) {
    const { id, selectionStart, selectionEnd } = document.activeElement;
    app.innerHTML = markup();
    restore();
    const field = id && document.getElementById(id);
    if (field) field.focus();
    if (field && selectionStart != null) field.setSelectionRange(selectionStart, selectionEnd);
    await pause(40, 400);
  }
}

/** A veil over everything, and a banner that pushes the page down. Both would take a stray click. */
async function interrupt(element) {
  element.onclick = () => fetch(`/soak/stray?run=${run}`, { method: "POST" });
  for (let times = between(0, 3); times > 0; times--) {
    await pause(0, 300);
    element.hidden = false;
    await pause(30, 250);
    element.hidden = true;
  }
}

const flows = {
  order() {
    const order = { name: "", size: "Small", gift: false, ready: false };
    pause(100, 700).then(() => (order.ready = true));
    // chromedriver chooses an option with a `change` event alone.
    app.oninput = app.onchange = ({ target }) =>
      (order[target.id] = target.id === "gift" ? target.checked : target.value);
    app.onclick = async ({ target }) => {
      if (target.id !== "buy") return;
      const reply = await fetch(`/soak/order?run=${run}`, { method: "POST", body: JSON.stringify(order) });
      location = await reply.text();
    };
    keepDrawing(
      () => `<p><label>Name <input id="name"></label>
        <p><select id="size" aria-label="Size"><option>Small<option>Large</select>
        <p><label><input id="gift" type="checkbox" ${order.gift ? "checked" : ""}> Gift</label>
        <p><button id="buy" ${order.ready ? "" : "disabled"}>Buy</button>`,
      () => {
        app.querySelector("#name").value = order.name;
        app.querySelector("#size").value = order.size;
      },
    );
  },

  counter() {
    const output = app.parentNode.appendChild(document.createElement("output"));
    output.textContent = 0;
    app.onclick = ({ target }) => target.id === "add" && output.textContent++;
    keepDrawing(() => '<button id="add">Add one</button>');
  },

  /** Searches a while after the typing has stopped. The old rows stay until the new ones come. */
  search() {
    const state = { query: "", titles: ["Everything"], timer: 0 };
    app.oninput = ({ target }) => {
      state.query = target.value;
      clearTimeout(state.timer);
      state.timer = setTimeout(
        async () => {
          state.titles = await (await fetch(`/soak/find?run=${run}&q=${state.query}`)).json();
          app.querySelector("ul").innerHTML = rows();
        },
        between(100, 600),
      );
    };
    const rows = () => state.titles.map((title) => `<li class="row"><b>${title}</b></li>`).join("");
    keepDrawing(
      () => `<input id="name" aria-label="Find"><ul>${rows()}</ul>`,
      () => (app.querySelector("#name").value = state.query),
    );
  },

  /** The editor hands its text over late, Save sends late, and the page shows nothing of the answer. */
  note() {
    const state = { typed: "", note: "", timer: 0 };
    app.oninput = ({ target }) => {
      state.typed = target.value;
      clearTimeout(state.timer);
      state.timer = setTimeout(() => (state.note = state.typed), between(0, 300));
    };
    app.onclick = async ({ target }) => {
      if (target.id !== "save") return;
      const body = JSON.stringify({ note: state.note });
      await pause(0, 600);
      fetch(`/soak/note?run=${run}`, { method: "POST", body });
    };
    keepDrawing(
      () => '<input id="name" aria-label="Note"><button id="save">Save</button>',
      () => (app.querySelector("#name").value = state.typed),
    );
  },

  async list() {
    const { titles, next } = await (await fetch(`/soak/rows${location.search}`)).json();
    const rows = titles.map((title) => `<li class="row"><b>${title}</b></li>`).join("");
    keepDrawing(() => `<ul>${rows}</ul>${next ? `<a class="next" href="${next}">Next</a>` : ""}`);
  },
};

document.querySelectorAll("#veil, #banner").forEach(interrupt);
flows[parameters.get("flow")]();
