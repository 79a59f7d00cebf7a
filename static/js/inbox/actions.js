// A key acts by pressing a button that the page already has.
function press(actions, scope) {
  const controls = scope?.querySelectorAll(actions.map((action) => `[data-action=${action}]`).join()) ?? [];
  const control = [...controls].find((candidate) => candidate.checkVisibility());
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

// holdTurn makes the keys wait for something other than a form.
function holdTurn(promise) {
  unanswered.add(promise);
  promise.finally(() => unanswered.delete(promise) && runWaiting());
}

function runWaiting() {
  while (!unanswered.size && waiting.length) waiting.shift().run();
  for (const { line } of waiting) line?.setAttribute("aria-busy", true);
}

function openMenu(action) {
  (selected().length && press([action], one("#selection"))) || press([action], current() ?? one(".pane-bar"));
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
  enqueue(chosen.length ? null : line, () => pressForSelected(actions, chosen) || press(actions, line ? byId(line.id) : one(".pane-bar")));
  if (movesOn) focus(line.nextElementSibling);
}

const lineOf = (ctx) => ctx.request.submitter?.closest(".line");

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (!one("#inbox") || ctx.request.method !== "POST" || event.defaultPrevented) return;
  unanswered.add(ctx);
  // A mute leads back to the same list too.
  const [back, kept] = [new URL(one("#inbox").dataset.list, location.href), [...opened.keys()].slice(-200).join(".")];
  if (kept) back.searchParams.set("kept", kept);
  ctx.request.body.set("back", back.pathname + back.search + back.hash);
  ctx.request.body.set("kept", kept);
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
  if (wanted && frame().inert) openPane(wanted);
});
