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

function press(actions, scope) {
  const control = one(actions.map((action) => `[data-action=${action}]`).join(), scope);
  const summary = one("summary", control);
  (summary ?? control)?.click();
  if (summary) one(".menu-item", control).focus();
  return control;
}

// Keys can be faster than answers. Each waits for its turn, and then acts on the line that it was pressed on.
let waiting = [];
let unanswered = 0;

function enqueue(line, run) {
  waiting.push({ line, run });
  runWaiting();
}

function runWaiting() {
  while (!unanswered && waiting.length) waiting.shift().run();
  for (const { line } of waiting) line?.setAttribute("aria-busy", true);
}

function openMenu(action) {
  (selected().length && press([action], one("#selection"))) || press([action], current());
}

function act(...actions) {
  if (selected().length && press(actions, one("#selection"))) return;
  const line = current();
  if (!line) return;
  const movesOn = actions[0] === "done" && one("[data-action=done]", line);
  enqueue(line, () => press(actions, document.getElementById(line.id)));
  if (movesOn) focus(line.nextElementSibling);
}

const lineOf = (ctx) => ctx.request.submitter?.closest(".line");

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (!one("#inbox") || !ctx.sent || event.defaultPrevented) return;
  unanswered++;
  // A mute leads back to the same list too.
  ctx.request.body.set("back", one("#inbox").dataset.list);
  lineOf(ctx)?.setAttribute("aria-busy", true);
  // An action on one line leaves the ticks as they are.
  if (lineOf(ctx)) for (const line of selected()) ctx.sent.set(one("[type=checkbox]", line), false);
  ctx.isTriage = true;
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  // htmx frees its queue only after this event.
  if (ctx.isTriage) setTimeout(() => (unanswered--, runWaiting()));
});

// After a failure, the keys that were pressed since are forgotten, and the next one tries the same line again.
document.addEventListener("belfry:failed", ({ detail: { ctx } }) => {
  waiting = [];
  for (const line of lines()) line.removeAttribute("aria-busy");
  if (usingKeys) focus(lineOf(ctx));
});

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
  h: () => openMenu("snooze"),
  m: () => openMenu("mute"),
  z: () => enqueue(null, () => one("#undo")?.click()),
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
  // A key that is held down moves on, but acts once.
  if (!event.repeat || event.key in moves) run();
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

// Coming back from a thread carries on at its line, in the same list. Reloading asks for a new list.
const setAddress = (address) => history.replaceState(history.state, "", address.split("#")[0]);
document.addEventListener("click", (event) => {
  if (event.target.closest(anyLink) && usingKeys) sessionStorage.setItem("line", current().id);
  if (event.target.closest(".line a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) setAddress(one("#inbox").dataset.list);
});
addEventListener("pageshow", (event) => {
  if (!one("#inbox, #reviews")) return;
  if (event.persisted) return location.reload();
  if (one("#inbox")) setAddress(one("#inbox").dataset.address);
  focus(document.getElementById(sessionStorage.getItem("line")));
  sessionStorage.removeItem("line");
  countSelected();
});
