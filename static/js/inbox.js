// The keys of the inbox and of Reviews press what the page already has. The current line is the one with the focus.
const anyLine = ".line, .reviews-line";
const anyLink = ".line-link, .reviews-link";
const one = (selector) => document.querySelector(selector);
const byId = (id) => document.getElementById(id);
const lines = () => [...document.querySelectorAll(anyLine)];
const selected = () => lines().filter((line) => line.querySelector(".line-select :checked"));
const current = () => document.activeElement.closest(anyLine);
const tickOf = (line) => line.querySelector("[type=checkbox]");
const isElsewhere = () => document.activeElement.matches("input:not([type=checkbox]), textarea, select") || one("dialog[open], .menu[open]");

let usingKeys = false;
document.addEventListener("keydown", () => (usingKeys = true), true);
document.addEventListener("pointerdown", () => (usingKeys = false));

// Where the focus belongs once the page has been merged in: the first of these lines that is still there.
let trail = [];
const lineOnTrail = () => trail.map(byId).find(Boolean);

function focus(line) {
  line?.querySelector(anyLink).focus({ preventScroll: true });
  line?.scrollIntoView({ block: "nearest" });
}

// An answer leaves the focus alone if the person has gone on to something else.
function refocus(line) {
  if (usingKeys && !isElsewhere()) focus(line);
}

function move(step) {
  const all = lines();
  const here = current() ?? lineOnTrail();
  focus(here ? all[all.indexOf(here) + (current() ? step : 0)] : all[0]);
}

function select(chosen, on) {
  for (const line of chosen) tickOf(line).checked = on;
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
  const control = scope?.querySelector(actions.map((action) => `[data-action=${action}]`).join());
  const summary = control?.querySelector("summary");
  (summary ?? control)?.click();
  if (summary) control.querySelector(".menu-item").focus();
  return control;
}

// Keys can be faster than answers. Each waits for its turn, and then acts on the line that it was pressed on.
let waiting = [];
const unanswered = new Set();

function enqueue(line, run) {
  waiting.push({ line, run });
  runWaiting();
}

function runWaiting() {
  while (!unanswered.size && waiting.length) waiting.shift().run();
  for (const { line } of waiting) line?.setAttribute("aria-busy", true);
}

function openMenu(action) {
  (selected().length && press([action], one("#selection"))) || press([action], current());
}

// Lines that were ticked after the key was pressed stay out of it.
function pressForSelected(actions, chosen) {
  const later = selected().filter((line) => !chosen.includes(line));
  select(later, false);
  const control = selected().length && press(actions, one("#selection"));
  select(later, true);
  return control;
}

function act(...actions) {
  const [line, chosen] = [current(), selected()];
  const movesOn = !chosen.length && actions[0] === "done" && line?.querySelector("[data-action=done]");
  enqueue(chosen.length ? null : line, () => pressForSelected(actions, chosen) || press(actions, byId(line?.id)));
  if (movesOn) focus(line.nextElementSibling);
}

const lineOf = (ctx) => ctx.request.submitter?.closest(".line");

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (!one("#inbox") || ctx.request.method !== "POST" || event.defaultPrevented) return;
  unanswered.add(ctx);
  // A mute leads back to the same list too.
  ctx.request.body.set("back", one("#inbox").dataset.list);
  lineOf(ctx)?.setAttribute("aria-busy", true);
  // An action on one line leaves the ticks as they are: form.js keeps what differs from ctx.sent.
  if (lineOf(ctx)) for (const line of selected()) ctx.sent.set(tickOf(line), false);
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  // htmx frees its queue only after this event.
  setTimeout(() => unanswered.delete(ctx) && runWaiting());
});

// After a failure, the keys that were pressed since are forgotten, and the next one tries the same line again.
document.addEventListener("belfry:failed", ({ detail: { ctx } }) => {
  waiting = [];
  for (const line of lines()) line.removeAttribute("aria-busy");
  refocus(lineOf(ctx));
});

const moves = {
  j: () => move(1),
  k: () => move(-1),
  o: () => current()?.querySelector(anyLink).click(),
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
  "g n": () => one("header nav [href='/notifications']")?.click(),
  "g r": () => one("header nav [href='/reviews']")?.click(),
};

let previous;
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  if (event.key === "Escape" && event.target.id === "search") return event.target.blur();
  if (event.key === "Enter" && event.target.matches("#inbox [type=checkbox]")) return event.preventDefault();
  if (isElsewhere()) return;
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

document.addEventListener("htmx:after:swap", (event) => {
  if (event.detail.ctx.request.method !== "POST") return;
  refocus(lineOnTrail());
  if (!usingKeys && !isElsewhere() && current()) document.activeElement.blur();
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
  focus(byId(sessionStorage.getItem("line")));
  sessionStorage.removeItem("line");
  countSelected();
});
