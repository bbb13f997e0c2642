// The behaviour of a feed, in either layout: control menus, and more posts at the end.
const MENU_BUTTON = 'button[aria-label^="Open control menu"]';

document.addEventListener("click", ({ target }) => {
  const button = target.closest(MENU_BUTTON);
  if (!button) return;
  const number = [...document.querySelectorAll(MENU_BUTTON)].indexOf(button) + 1;
  const olderHolder = button.closest(".feed-shared-control-menu");
  const menu = document.createElement("div");
  menu.innerHTML = ["Save", "Copy link to post", "Unfollow"]
    .map((label) => `<div role="${olderHolder ? "button" : "menuitem"}">${label}</div>`)
    .join("");
  menu.addEventListener("click", (event) => {
    if (event.target === menu.children[1])
      navigator.clipboard.writeText(settings.copies.replace("NUMBER", number));
    else fetch("/wrong-menu-item");
    menu.remove();
  });
  (olderHolder ?? document.body).append(menu);
  if (olderHolder) menu.style.cssText = "position: relative; z-index: 1";
  else Object.assign(menu, { popover: "manual" }).showPopover();
});

if (settings.batches) {
  const list = document.querySelector("[role=list]");
  const end = list.parentElement.appendChild(document.createElement("hr"));
  let loaded = 0;
  new IntersectionObserver(async (entries) => {
    if (!entries.at(-1).isIntersecting || loaded === settings.batches) return;
    const response = await fetch(`/more?batch=${loaded++}`);
    list.insertAdjacentHTML("beforeend", await response.text());
  }).observe(end);
}
