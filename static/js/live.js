// Every signed-in page polls. A WebSocket only says "poll now", and lets the poll be slower while it is up.
// Each wait is below the minute for which a poll keeps its reader present.
const waits = { alone: 10_000, nudged: 30_000, hidden: 55_000 };

let timer, socket, request;
let isRefused = false; // the page's own address no longer answers, so only the badge is kept

const address = () => (!isRefused && document.querySelector("[data-live]")?.dataset.live) || "/live";

// An open reading pane adds its own version to the poll.
const paneQuery = () => document.querySelector("[data-live-query]")?.dataset.liveQuery;
const pollAddress = () => (paneQuery() ? `${address()}${address().includes("?") ? "&" : "?"}${paneQuery()}` : address());

function schedule() {
  // The inbox's socket says nothing of a push, which a reading pane has to know of.
  const isNudged = socket?.readyState === WebSocket.OPEN && !paneQuery();
  const wait = document.hidden ? waits.hidden : isNudged ? waits.nudged : waits.alone;
  clearTimeout(timer);
  // The jitter spreads the tabs that a restart has brought into step.
  timer = setTimeout(poll, wait * (1 - Math.random() / 5));
}

// One poll runs at a time. Asking meanwhile gives one more after it, so a slow server is not asked harder.
let isDue = false;
async function poll() {
  if (!document.getElementById("unread")) return;
  if ((isDue = Boolean(request))) return;
  request = new AbortController();
  let status = 0;
  try {
    const signal = AbortSignal.any([request.signal, AbortSignal.timeout(waits.nudged)]);
    const answer = await fetch(pollAddress(), { signal, redirect: "manual" });
    // The only redirect leads to the sign-in page.
    status = answer.type === "opaqueredirect" ? 401 : answer.status;
    if (status === 404) isRefused = true;
    if (answer.ok) show(await answer.text());
  } catch {
    // Belfry is out of reach. The next poll tries again.
  }
  if (!request.signal.aborted) document.dispatchEvent(new CustomEvent("belfry:polled", { detail: { status } }));
  request = undefined;
  if (isDue) poll();
  else schedule();
}

// Only what has changed is touched, or a screen reader would repeat the banner at every poll.
const shown = new Map();
function show(html) {
  for (const part of new DOMParser().parseFromString(html, "text/html").body.children) {
    const place = document.getElementById(part.id);
    if (!place || shown.get(part.id) === part.innerHTML) continue;
    shown.set(part.id, part.innerHTML);
    place.replaceChildren(...part.childNodes);
    window.htmx?.process(place);
  }
  const unread = document.getElementById("unread").textContent;
  document.title = document.title.replace(/^(\(\d+\+?\) )?/, unread && `(${unread}) `);
}

// A page gets one socket. If that fails or drops, the poll carries on alone.
function connect() {
  if (!document.getElementById("unread")) return;
  schedule();
  const url = new URL(address(), location.href);
  socket = new WebSocket(`${url.origin.replace("http", "ws")}${url.pathname}/socket`);
  // Polling as it opens covers what happened since the page was drawn.
  socket.onopen = socket.onmessage = poll;
  socket.onclose = schedule;
}

addEventListener("pageshow", connect);
addEventListener("pagehide", () => socket?.close());
addEventListener("online", poll);
document.addEventListener("visibilitychange", () => (document.hidden ? schedule() : poll()));

// An answer to the counts of the page as it was must not land on the page as it is.
for (const type of ["htmx:after:swap", "belfry:drawn"]) {
  document.addEventListener(type, () => {
    shown.clear();
    if (!request) return;
    request.abort();
    poll();
  });
}
document.addEventListener("belfry:drawn", schedule);
