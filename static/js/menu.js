// A menu is a <details>. This closes it on Escape or a click elsewhere, and gives it arrow keys.
const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) if (!menu.contains(event.target)) menu.open = false;
});

document.addEventListener("keydown", (event) => {
  const menu = [...openMenus()].at(-1);
  if (!menu) return;
  if (event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && !event.target.matches("input, select, textarea")) {
    const items = [...menu.querySelectorAll(".menu-item")];
    const at = items.indexOf(document.activeElement);
    items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length)?.focus();
    event.preventDefault();
  }
});

// An answer closes the menu that it came from, but not one that was opened while it was on its way.
document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => (ctx.menusBefore = [...openMenus()]));
document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  ctx.keptMenus = [...openMenus()].filter((menu) => !ctx.menusBefore.includes(menu));
  for (const menu of ctx.keptMenus) menu.setAttribute("hx-morph-skip", "");
});
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => ctx.keptMenus?.forEach((menu) => menu.removeAttribute("hx-morph-skip")));
