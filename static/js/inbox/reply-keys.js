// The key that goes to the reply box. What is typed before the box has come belongs in it, and must not act as keys.
let awaitsReplyBox; // the thread
const aheadKey = (thread) => `typed ahead ${thread}`;

function beginReply() {
  if (frame() && !wanted) {
    if (!current()) return;
    awaitsReplyBox = threadOf(current());
    if (!hasRoom.matches) return Object.assign(current().querySelector(anyLink), { hash: "reply" }).click();
    openPane(awaitsReplyBox);
  }
  awaitsReplyBox = wanted ?? pane().dataset.thread;
  afterPane(() => awaitsReplyBox && focusReply());
}

function focusReply() {
  awaitsReplyBox = undefined;
  (byId("reply-text") ?? byId("no-reply")).focus();
}

function leaveReply() {
  if (openLine()) focus(openLine());
  else if (pane()) byId("pane-text").focus({ preventScroll: true });
  else document.activeElement.blur();
}

function typeAhead(event) {
  const { key, ctrlKey, metaKey } = event;
  if ((ctrlKey || metaKey) && key !== "Enter") return;
  event.preventDefault();
  const typed = sessionStorage.getItem(aheadKey(awaitsReplyBox)) ?? "";
  if (key === "Escape") awaitsReplyBox = undefined;
  else if (key === "Backspace") sessionStorage.setItem(aheadKey(awaitsReplyBox), typed.slice(0, -1));
  else if (key === "Enter" && !ctrlKey && !metaKey) sessionStorage.setItem(aheadKey(awaitsReplyBox), `${typed}\n`);
  else if ([...key].length === 1) sessionStorage.setItem(aheadKey(awaitsReplyBox), typed + key);
}
document.addEventListener("pointerdown", () => (awaitsReplyBox = undefined));

// It joins the draft whenever that thread's box is next drawn.
function addTypedAhead(box, thread) {
  const typed = sessionStorage.getItem(aheadKey(thread));
  if (!typed || box.readOnly) return;
  sessionStorage.removeItem(aheadKey(thread));
  box.value += typed;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
