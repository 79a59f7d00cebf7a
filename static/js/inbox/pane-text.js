// A pane is first drawn from what Belfry has stored. This then asks for the whole text, which takes a trip to the forge.
let textRequest;
const dwell = 150; // milliseconds, so that passing a line costs the forge nothing

// showText runs when a pane has been drawn.
function showText() {
  scrollToUnread();
  if (one("[data-text-later]")) readText(dwell).then(pinHead);
  else pinHead(true);
}

// readText tells whether it has drawn the text.
async function readText(delay = 0) {
  textRequest?.abort();
  const { signal } = (textRequest = new AbortController());
  const text = byId("pane-text");
  const scrolledTo = () => text.scrollTop + (frame() ? 0 : scrollY);
  const before = scrolledTo();
  if (byId("text-failed")) [byId("text-failed").hidden, byId("text-loading").hidden] = [true, false];
  await new Promise((resolve) => setTimeout(resolve, delay));
  const { nodes } = await askFor("text", pane()?.dataset.url ?? "", { signal });
  if (signal.aborted) return;
  if (!nodes) {
    if (byId("text-failed")) [byId("text-failed").hidden, byId("text-loading").hidden] = [false, true];
    return;
  }
  const [hasScrolled, hadFocus] = [scrolledTo() !== before, text.contains(document.activeElement)];
  const unfolded = [...text.querySelectorAll("details[id][open]")].map((fold) => fold.id);
  text.replaceChildren(...nodes);
  for (const id of unfolded) byId(id)?.setAttribute("open", "");
  if (hadFocus) text.focus({ preventScroll: true });
  htmx.process(text);
  if (!hasScrolled) scrollToUnread();
  drawn();
  return true;
}

// If what is unread begins with the description, the reader still needs to see where they are mentioned.
function scrollToUnread() {
  const note = one("#first-unread[data-is-note] + *") ?? one("[data-has-unread] > .names-reader");
  note?.firstElementChild.scrollIntoView({ block: "nearest" });
}
