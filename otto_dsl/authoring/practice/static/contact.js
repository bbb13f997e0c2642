class ContactForm extends HTMLElement {
  connectedCallback() {
    const root = this.attachShadow({ mode: "open" });
    root.append(document.querySelector("#contact-form").content.cloneNode(true));
    const form = root.querySelector("form");
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const body = new URLSearchParams(new FormData(form));
      const reply = await (await fetch("/api/messages", { method: "POST", body })).json();
      root.querySelector(".reference").textContent = reply.reference;
      root.querySelector(".receipt").hidden = false;
      form.hidden = true;
    });
  }
}

customElements.define("contact-form", ContactForm);
