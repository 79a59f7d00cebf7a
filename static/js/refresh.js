// Some pages redraw a part of themselves every few seconds, and every page polls (live.js).
// When either stops working, the page says how old it is.
const byId = (id) => document.getElementById(id);
const isRefresh = (ctx) => ctx?.sourceElement.matches("[hx-trigger^=every]");
const patience = 10_000;

let updatedAt = new Date();
const failures = new Map(); // how often in a row each source has failed

// One failure may be a restart, or a laptop waking up. The status is 0 if there was no answer.
function report(source, status) {
  const hasFailed = status === 0 || status >= 500;
  const count = hasFailed ? (failures.get(source) ?? 0) + 1 : 0;
  failures.set(source, count);
  if (!hasFailed) byId("signed-out").hidden = status !== 401;
  if (![...failures.values()].some(Boolean)) {
    updatedAt = new Date();
    byId("stale").hidden = true;
  } else if (count === (source === "poll" ? 2 : 1)) {
    byId("updated").textContent = updatedAt.toLocaleString("en-GB", { weekday: "short", hour: "2-digit", minute: "2-digit" });
    byId("stale").hidden = false;
  }
}
document.addEventListener("belfry:polled", ({ detail }) => report("poll", detail.status));
document.addEventListener("htmx:error", ({ detail: { ctx } }) => isRefresh(ctx) && report("refresh", 0));
document.addEventListener("htmx:before:response", (event) => {
  const { ctx } = event.detail;
  if (!isRefresh(ctx)) return;
  report("refresh", ctx.response.status);
  if (ctx.response.status === 401 || ctx.response.status >= 500) event.preventDefault();
});

let redrawnAt = 0;
let pointerMovedAt = 0;
document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => isRefresh(ctx) || (redrawnAt = Date.now()));
document.addEventListener("pointermove", ({ target }) => target.closest?.("[hx-trigger^=every]") && (pointerMovedAt = Date.now()));

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (!isRefresh(ctx)) return;
  if (document.hidden) event.preventDefault();
  Object.assign(ctx, { askedAt: Date.now() }).request.timeout = patience;
});

// A refresh must not undo an action's newer answer, or move rows while the pointer is on its way to one.
document.addEventListener("htmx:before:swap", (event) => {
  const { ctx } = event.detail;
  if (isRefresh(ctx) && (ctx.askedAt <= redrawnAt || Date.now() - pointerMovedAt < 500)) event.preventDefault();
});

// A fold marked data-keeps-fold stays open or closed, whichever way the answer draws it.
document.addEventListener("htmx:before:swap", ({ detail: { tasks } }) => {
  for (const drawn of tasks.flatMap(({ fragment }) => [...fragment.querySelectorAll("[data-keeps-fold]")])) drawn.open = (byId(drawn.id) ?? drawn).open;
});
