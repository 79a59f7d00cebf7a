// The keys of the inbox and of Reviews press what the page already has. The current line is the one with the focus.
const anyLine = ".line, .reviews-line";
const anyLink = ".line-link, .reviews-link";
const one = (selector, root = document) => root?.querySelector(selector);
const lines = () => [...document.querySelectorAll(anyLine)];
const selected = () => lines().filter((line) => one(".line-select :checked", line));
const current = () => document.activeElement.closest(anyLine);

// Where the focus belongs once the page has been merged in: the first of these lines that is still there.
let trail = [];

function focus(line) {
  one(anyLink, line)?.focus({ preventScroll: true });
  line?.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const all = lines();
  const here = current() ?? trail.map((id) => document.getElementById(id)).find(Boolean);
  focus(here ? all[all.indexOf(here) + (current() ? step : 0)] : all[0]);
}

function select(chosen, on) {
  for (const line of chosen) one("[type=checkbox]", line).checked = on;
  countSelected();
}

function countSelected() {
  const all = one("#select-all");
  if (!all) return;
  const count = selected().length;
  all.checked = count === lines().length;
  all.indeterminate = count > 0 && !all.checked;
  one("#selected-count").textContent = `${count} selected`;
}

function act(...actions) {
  const selector = actions.map((action) => `[data-action=${action}]`).join();
  const control = (selected().length && one(selector, one("#selection"))) || one(selector, current());
  if (!control) return;
  const summary = one("summary", control);
  (summary ?? control).click();
  if (summary) one(".menu-item", control).focus();
  // Moving on before the answer lets a quick second press act on the next line.
  else if (actions[0] === "done" && !selected().length) focus(current().nextElementSibling);
}

const moves = {
  j: () => move(1),
  k: () => move(-1),
  o: () => one(anyLink, current())?.click(),
};
const keys = {
  x: () => current() && select([current()], !selected().includes(current())),
  "* a": () => select(lines(), true),
  Escape: () => select(lines(), false),
  e: () => act("done"),
  I: () => act("read"),
  U: () => act("unread"),
  s: () => act("save", "unsave"),
  h: () => act("snooze"),
  m: () => act("mute"),
  z: () => one("#undo")?.click(),
  "/": () => one("#search").select(),
  "?": () => one("#keys").showModal(),
};
const everywhere = {
  "g n": () => location.assign("/notifications"),
  "g r": () => location.assign("/reviews"),
};

let previous;
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  if (event.key === "Escape" && event.target.id === "search") return event.target.blur();
  if (event.key === "Enter" && event.target.matches("#inbox [type=checkbox]")) return event.preventDefault();
  if (event.target.matches("input:not([type=checkbox]), textarea, select") || one("dialog[open], .menu[open]")) return;
  const known = { ...everywhere, ...(one("#inbox, #reviews") && moves), ...(one("#inbox") && keys) };
  const run = known[`${previous} ${event.key}`] ?? known[event.key];
  previous = event.key;
  if (!run) return;
  event.preventDefault();
  run();
}, true);

document.addEventListener("focusin", () => {
  if (!current()) return;
  const ids = lines().map((line) => line.id);
  const at = ids.indexOf(current().id);
  trail = [...ids.slice(at), ...ids.slice(0, at).reverse()];
});

let usingKeys = false;
document.addEventListener("keydown", () => (usingKeys = true));
document.addEventListener("pointerdown", () => (usingKeys = false));

document.addEventListener("htmx:after:swap", (event) => {
  if (event.detail.ctx.request.method !== "POST") return;
  if (usingKeys) focus(trail.map((id) => document.getElementById(id)).find(Boolean));
  else if (current()) document.activeElement.blur();
  countSelected();
});

let anchor;
document.addEventListener("click", (event) => {
  const line = event.target.closest(".line");
  if (event.target.closest("#show-keys")) keys["?"]();
  if (event.target.id === "select-all") select(lines(), event.target.checked);
  if (line && event.target.matches("[type=checkbox]")) {
    const ends = [line, event.shiftKey && anchor?.isConnected ? anchor : line].map((end) => lines().indexOf(end));
    select(lines().slice(Math.min(...ends), Math.max(...ends) + 1), event.target.checked);
    anchor = line;
  }
});

// A line opened in another tab is read too, though this page stays.
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, (event) => {
    if (event.button < 2) event.target.closest(".line-link")?.closest(".line").classList.remove("unread");
  });
}

// Coming back from a thread carries on at its line.
document.addEventListener("click", (event) => {
  if (event.target.closest(anyLink) && usingKeys) sessionStorage.setItem("line", current().id);
});
addEventListener("pageshow", (event) => {
  if (!one("#inbox, #reviews")) return;
  if (event.persisted) return location.reload();
  focus(document.getElementById(sessionStorage.getItem("line")));
  sessionStorage.removeItem("line");
  countSelected();
});
