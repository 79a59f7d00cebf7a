// What each key does in the inbox, on the reading pane's own page, and on Reviews.
const moves = {
  j: () => move(1),
  k: () => move(-1),
};
const opening = { o: () => (current()?.querySelector(".line-out, .reviews-link") ?? one(".pane-out"))?.click() };
const onThread = {
  e: () => act("done"),
  I: () => act("read"),
  U: () => act("unread"),
  s: () => act("save", "unsave"),
  h: () => openMenu("snooze"),
  Escape: () => byId("back")?.click(),
  r: () => beginReply(),
  A: () => afterPane(() => byId("approve")?.focus()),
};
const keys = {
  x: () => current() && select([current()], !selected().includes(current())),
  "* a": () => select(lines(), true),
  Escape: () => (wanted && !selected().length ? closePane() : select(lines(), false)),
  m: () => openMenu("mute"),
  z: () => enqueue(null, () => one("#undo")?.click()),
  "?": () => one("#keys").showModal(),
};
const searching = { "/": () => one("#search").select() };
const viewKeys = () => Object.fromEntries([...document.querySelectorAll(".inbox-views [aria-keyshortcuts]")].map((link) => [link.ariaKeyShortcuts, () => enqueue(null, () => link.click())]));
const everywhere = {
  "g n": () => one("header nav [href='/notifications']")?.click(),
  "g r": () => one("header nav [href='/reviews']")?.click(),
};

// Space must not press Approve for someone who only wants to read on. Firefox presses a button as the key comes up.
const scrollsPane = (event) => event.key === " " && pane() && event.target.matches(".line-link, #approve");
document.addEventListener("keyup", (event) => scrollsPane(event) && event.preventDefault());

let previous;
document.addEventListener("keydown", (event) => {
  if (awaitsReplyBox) return typeAhead(event);
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  if (event.key === "Escape" && event.target.id === "search") return event.target.blur();
  if (event.key === "Escape" && event.target.closest(".pane-reply")) return event.isComposing || leaveReply();
  if (scrollsPane(event)) return event.preventDefault(), scrollPane(event.shiftKey ? -1 : 1);
  if (event.key === "Enter" && event.target.matches("#inbox [type=checkbox]")) return event.preventDefault();
  if (isElsewhere()) return;
  const known = {
    ...everywhere,
    ...(one("#inbox, #reviews") && moves),
    ...(one("#inbox, #reviews, #pane") && opening),
    ...(one("#pane") && onThread),
    ...(one("#inbox") && keys),
    ...(one("#search") && searching),
    ...viewKeys(),
  };
  const run = known[`${previous} ${event.key}`] ?? known[event.key];
  previous = event.key;
  if (!run) return;
  event.preventDefault();
  // A key that is held down moves on, but acts once.
  // With the pane open it moves once too, since each line that it reaches is marked read.
  if (!event.repeat || (event.key in moves && !wanted)) run();
}, true);

document.addEventListener("click", (event) => event.target.closest("#show-keys") && keys["?"]());
