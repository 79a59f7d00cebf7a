// Sends the pane's reply apart from the list's actions, so that a slow forge holds up nothing. comment.js keeps the draft.
const sending = new Set(); // threads
const outcomes = new Map(); // by thread, of the replies that failed
const isShown = (thread) => pane()?.dataset.thread === thread;

function showReplyState() {
  const [form, thread] = [byId("reply"), pane()?.dataset.thread];
  if (!form) return;
  form.ariaBusy = sending.has(thread) ? "true" : null;
  form.body.readOnly = sending.has(thread);
  if (outcomes.has(thread) && !byId("reply-outcome").childElementCount) byId("reply-outcome").replaceChildren(...outcomes.get(thread));
}
document.addEventListener("belfry:drawn", showReplyState);

// A reply keeps the value that makes it act once until it is known to be sent, also through a reload.
function onceFor(form) {
  const key = `once ${form.dataset.draft}`;
  if (!sessionStorage.getItem(key)) sessionStorage.setItem(key, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return sessionStorage.getItem(key);
}

const troubles = { 401: "reply-signed-out", 404: "reply-refused", 413: "reply-refused" };

async function sendReply(form, submitter) {
  const { thread } = pane().dataset;
  const body = new URLSearchParams(new FormData(form, submitter));
  body.set("once", onceFor(form));
  sending.add(thread);
  outcomes.delete(thread);
  byId("reply-outcome").replaceChildren();
  showReplyState();
  if (usingKeys) leaveReply();

  const { status, nodes } = await askFor("outcome", form.action, { method: "POST", body });
  const isSent = nodes && status === 200;
  const outcome = nodes || [...form.querySelector(`#${troubles[status] ?? "reply-unanswered"}`).content.cloneNode(true).childNodes];
  sending.delete(thread);
  if (isSent) {
    for (const kept of ["draft", "once"]) sessionStorage.removeItem(`${kept} ${form.dataset.draft}`);
  } else {
    outcomes.set(thread, outcome);
  }
  if (isShown(thread) && (!frame() || wanted === thread)) showOutcome(outcome, isSent);
  else tellLater(outcome, isSent);
}

async function showOutcome(outcome, isSent) {
  byId("reply-outcome")?.replaceChildren(...outcome);
  if (isSent && byId("reply")) byId("reply").body.value = "";
  showReplyState();
  // The thread now has the reply, or may have the new commits that it was refused for.
  if ((await readText()) && isSent) byId("conversation").lastElementChild?.scrollIntoView({ block: "nearest" });
}

// The reader has moved on. A failure stays until it is dismissed.
function tellLater(outcome, isSent) {
  const toast = fromTemplate("reply-toast")[0];
  toast.prepend(...outcome.map((node) => node.cloneNode(true)));
  byId("reply-toasts").append(toast);
  if (isSent) setTimeout(() => toast.remove(), 5000);
}

// It comes before form.js, which would take this for a form that loads a whole page.
document.addEventListener("submit", (event) => {
  if (event.target.id !== "reply") return;
  event.preventDefault();
  if (!sending.has(pane().dataset.thread)) sendReply(event.target, event.submitter);
}, true);

// Leaving the page would lose the news of a failure.
addEventListener("beforeunload", (event) => sending.size && event.preventDefault());

function leaveReply() {
  if (openLine()) focus(openLine());
  else byId("pane-text").focus({ preventScroll: true });
}

// What is typed between "r" and the arrival of the pane belongs in the reply, and must not act as keys.
let typedAhead;
function beginReply() {
  if (frame() && current() && current() !== openLine()) {
    if (!hasRoom.matches) return current().querySelector(anyLink).click();
    openPane(threadOf(current()));
  }
  typedAhead = "";
  afterPane(() => {
    const [box, text] = [byId("reply-text"), typedAhead];
    typedAhead = undefined;
    (box ?? one("#no-reply a"))?.focus();
    if (!box || box.readOnly) return;
    box.value += text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

function typeAhead({ key }) {
  if (key === "Backspace") typedAhead = typedAhead.slice(0, -1);
  else if (key === "Enter" || [...key].length === 1) typedAhead += key === "Enter" ? "\n" : key;
}
