// What each key does in the inbox and on Reviews.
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

document.addEventListener("click", (event) => event.target.closest("#show-keys") && keys["?"]());
