// The reading pane: opening it beside the list, keeping it on the current line, and closing it.
// On a narrow screen a line is an ordinary link to the pane's own page.
const hasRoom = matchMedia("(min-width: 1000px)");
const frame = () => one(".pane-frame");
const pane = () => one(".pane");
const threadOf = (line) => line.id.replace("line-", "");

let wanted; // the thread that the pane shows, or is about to
const openLine = () => byId(`line-${wanted}`);
// The address of each thread that has been opened. It says where the reader had left off, for coming back to it.
const opened = new Map();

// Asks for a part of the pane. The status is 0 if there was no answer, and 401 if the reader is signed out.
async function askFor(part, address, options) {
  const url = new URL(address, location.href);
  url.searchParams.set("part", part);
  try {
    const signal = AbortSignal.any([AbortSignal.timeout(["text", "outcome"].includes(part) ? 90_000 : 15_000), options?.signal].filter(Boolean));
    const answer = await fetch(url, { ...options, signal, redirect: "manual" });
    const body = new DOMParser().parseFromString(await answer.text(), "text/html").body;
    // A whole page is an error page, Belfry's or a proxy's.
    return { status: answer.type === "opaqueredirect" ? 401 : answer.status, nodes: answer.headers.has("Belfry-Part") && [...body.childNodes] };
  } catch {
    return { status: 0 };
  }
}

const fromTemplate = (id, root = document) => [...root.querySelector(`#${id}`).content.cloneNode(true).childNodes];
const drawn = () => document.dispatchEvent(new CustomEvent("belfry:drawn"));

function markOpenLine() {
  for (const line of lines()) line.querySelector(anyLink).ariaCurrent = line === openLine() ? "true" : null;
  setAddress("address");
}

// Opening takes its turn among the actions, since it marks the line read. A line that is passed before it is drawn stays unread.
function openPane(thread, marksRead = true) {
  wanted = thread;
  const top = openLine()?.getBoundingClientRect().top;
  frame().hidden = false;
  frame().inert = frame().ariaBusy = true;
  textRequest?.abort();
  markOpenLine();
  if (openLine()) scrollBy(0, openLine().getBoundingClientRect().top - top); // The list has become narrower.
  enqueue(null, () => wanted === thread && frame().inert && holdTurn(drawPane(thread, marksRead)));
}

const paneTroubles = { 401: "pane-signed-out", 404: "pane-gone" };

async function drawPane(thread, marksRead) {
  const address = opened.get(thread) ?? byId(`open-${thread}`)?.href ?? `/notifications/thread/${thread}`;
  const { status, nodes } = await askFor("pane", address);
  if (wanted !== thread) return;
  frame().replaceChildren(...(nodes || fromTemplate(paneTroubles[status] ?? "pane-failed")));
  frame().inert = false;
  frame().ariaBusy = null;
  htmx.process(frame());
  if (document.activeElement === document.body) openLine()?.querySelector(anyLink).focus({ preventScroll: true });
  drawn();
  if (!nodes) return;
  opened.delete(thread);
  opened.set(thread, pane().dataset.url);
  showText();
  if (marksRead && (await askFor("read", pane().dataset.read, { method: "POST" })).status === 204) {
    byId(`line-${thread}`)?.classList.remove("unread");
    byId("recount")?.dispatchEvent(new Event("belfry:read"));
  }
}

// afterPane runs once the pane shows the thread that it is about to, and never for another.
function afterPane(run) {
  const thread = wanted;
  if (thread && frame().inert) document.addEventListener("belfry:drawn", () => wanted === thread && run(), { once: true });
  else run();
}

function closePane() {
  const line = openLine();
  wanted = undefined;
  textRequest?.abort();
  frame().hidden = true;
  frame().ariaBusy = null;
  frame().replaceChildren();
  markOpenLine();
  refocus(line);
  line?.scrollIntoView({ block: "nearest" });
  drawn();
}

// followLine keeps an open pane on the current line.
const followLine = (line) => wanted && line && threadOf(line) !== wanted && openPane(threadOf(line));

function scrollPane(direction) {
  const text = byId("pane-text");
  text.scrollBy(0, direction * text.clientHeight * 0.8);
}

const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

document.addEventListener("click", (event) => {
  const link = event.target.closest(".line-link");
  if (!link || !isPlainClick(event)) return;
  // The page then comes at once, and its whole text after it.
  if (!hasRoom.matches) return (link.search += `${link.search && "&"}text=later`);
  event.preventDefault();
  const line = link.closest(".line");
  if (line === openLine() && pane() && !line.matches(".unread") && !one("#pane-news a")) {
    setAddress("address");
    if (usingKeys) afterPane(() => byId("pane-text")?.focus());
    return;
  }
  openPane(threadOf(line));
  line.scrollIntoView({ block: "nearest" });
});

document.addEventListener("click", (event) => {
  const action = event.target.closest("[data-pane]")?.dataset.pane;
  if (!action || !isPlainClick(event) || (action === "open" && !frame())) return;
  event.preventDefault();
  setAddress("address");
  ({ open: () => openPane(wanted), close: closePane, text: () => readText().then(pinHead) })[action]();
});

// An action can take the open line out of the list. The pane then goes on to the next, or closes. Undo brings it back.
// It stays for someone who has begun to write meanwhile.
const isWriting = () => awaitsReplyBox || document.activeElement.matches("#reply-text, #no-reply");
document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  ctx.linesBefore = lines().map(threadOf);
  if (openLine()) leaveTrail(openLine());
});
document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (!wanted || ctx.request.method !== "POST") return;
  const restored = ctx.request.submitter?.id === "undo" ? lines().filter((line) => !ctx.linesBefore.includes(threadOf(line))) : [];
  if (!frame()) wanted = undefined;
  else if (isWriting()) markOpenLine();
  else if (restored.length === 1 && !isElsewhere()) focus(restored[0]);
  else if (openLine() || !(ctx.linesBefore.includes(wanted) || ctx.request.submitter?.closest(".pane"))) markOpenLine();
  else if (lineOnTrail()) followLine(lineOnTrail());
  else closePane();
});

// Someone who is writing goes on with that on the pane's own page.
hasRoom.addEventListener("change", () => {
  if (!wanted) return;
  if (isWriting() && pane() && !frame().inert) location.assign(`${pane().dataset.url}#reply`);
  else closePane();
});

// A reload, or Back from the forge, opens the pane again, and leaves its line as it is. htmx has been loaded by then.
const openAtLoad = new URLSearchParams(location.search).get("open");
addEventListener("pageshow", (event) => {
  if (event.persisted) return pane() && location.reload();
  if (frame() && hasRoom.matches && /^\d+$/.test(openAtLoad)) openPane(openAtLoad, false);
  if (!pane()) return;
  drawn();
  showText();
  if (location.hash === "#reply") focusReply();
});
