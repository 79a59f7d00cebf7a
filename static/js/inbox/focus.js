// Keeps the focus on the right line as answers arrive, and after Back.
let usingKeys = false;
document.addEventListener("keydown", () => (usingKeys = true), true);
document.addEventListener("pointerdown", () => (usingKeys = false));

// Where the focus belongs once the page has been merged in: the first of these lines that is still there.
let trail = [];
const lineOnTrail = () => trail.map(byId).find(Boolean);

function focus(line) {
  line?.querySelector(anyLink).focus({ preventScroll: true });
  line?.scrollIntoView({ block: "nearest" });
  followLine(line);
}

// An answer leaves the focus alone if the person has gone on to something else.
function refocus(line) {
  const isInPane = wanted && openLine() && frame().contains(document.activeElement);
  if (usingKeys && !isElsewhere() && !isInPane && !awaitsReplyBox) focus(line);
}

function move(step) {
  const all = lines();
  const here = current() ?? lineOnTrail();
  focus(here ? all[all.indexOf(here) + (current() ? step : 0)] : all[0]);
}

function leaveTrail(from) {
  const ids = lines().map((line) => line.id);
  const at = ids.indexOf(from.id);
  trail = [...ids.slice(at), ...ids.slice(0, at).reverse()];
}
document.addEventListener("focusin", () => focused() && leaveTrail(focused()));

document.addEventListener("htmx:after:swap", (event) => {
  if (event.detail.ctx.request.method !== "POST") return;
  refocus(lineOnTrail());
  if (!usingKeys && !isElsewhere() && focused()) document.activeElement.blur();
  countSelected();
});

// Coming back from a thread carries on at its line.
document.addEventListener("click", (event) => {
  const line = event.target.closest(`${anyLink}, .line-out`)?.closest(anyLine);
  const opensPane = event.target.closest(".line-link") && hasRoom.matches;
  if (line && usingKeys && !opensPane) sessionStorage.setItem("line", line.id);
});
addEventListener("pageshow", (event) => {
  if (!one("#inbox, #reviews")) return;
  if (event.persisted) return location.reload();
  focus(byId(sessionStorage.getItem("line")));
  sessionStorage.removeItem("line");
  countSelected();
});
