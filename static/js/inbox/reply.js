// Sends the pane's reply apart from the list's actions, so that a slow forge holds up nothing. comment.js keeps the draft.
const sending = new Set(); // threads
const outcomes = new Map(); // by thread, of the replies that failed
const isShown = (thread) => pane()?.dataset.thread === thread && (!frame() || wanted === thread);

function showReplyState() {
  const [form, thread] = [byId("reply"), pane()?.dataset.thread];
  if (!form) return;
  form.ariaBusy = sending.has(thread) ? "true" : null;
  form.body.readOnly = sending.has(thread);
  addTypedAhead(form.body, thread);
  if (outcomes.has(thread) && !byId("reply-outcome").childElementCount) byId("reply-outcome").replaceChildren(...outcomes.get(thread));
}
document.addEventListener("belfry:drawn", showReplyState);

// The tab keeps these beside a draft until it is known to be sent, so that sending it again is the same request:
// "once" is the value that makes it act once, and "sent for" the head of a review whose outcome is not known.
const keptKey = (form, name) => `${name} ${form.dataset.draft}`;

function onceFor(form) {
  const key = keptKey(form, "once");
  if (!sessionStorage.getItem(key)) sessionStorage.setItem(key, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return sessionStorage.getItem(key);
}
// A copy of the tab then has it too.
document.addEventListener("input", ({ target }) => target.id === "reply-text" && onceFor(target.form));

function replyOf(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  body.set("once", onceFor(form));
  if (body.has("event")) {
    body.set("seen_head", sessionStorage.getItem(keptKey(form, "sent for")) ?? pinOf(form).value);
    sessionStorage.setItem(keptKey(form, "sent for"), body.get("seen_head"));
  }
  return body;
}

const replyTroubles = { 401: "reply-signed-out", 404: "reply-refused", 413: "reply-refused" };

async function sendReply(form, submitter) {
  const { thread } = pane().dataset;
  const body = replyOf(form, submitter);
  sending.add(thread);
  outcomes.delete(thread);
  byId(`reply-toast-${thread}`)?.remove();
  byId("reply-outcome").replaceChildren();
  showReplyState();
  if (usingKeys) leaveReply();

  const { status, nodes } = await askFor("outcome", form.action, { method: "POST", body });
  const [isSent, isRefused] = [nodes && status === 200, nodes && status === 422];
  const outcome = nodes || fromTemplate(replyTroubles[status] ?? "reply-unanswered", form);
  sending.delete(thread);
  if (!isSent) outcomes.set(thread, outcome);
  for (const name of isSent ? ["draft", "once", "sent for"] : isRefused ? ["sent for"] : []) sessionStorage.removeItem(keptKey(form, name));
  if (isSent && body.has("event")) sessionStorage.setItem(headKey(thread), body.get("seen_head"));
  if (isShown(thread)) showOutcome(outcome, isSent, isRefused && body.has("event"));
  else tellLater(thread, outcome, isSent);
}

// The thread now has the reply, or may have the new commits or the comment that it was refused for.
async function showOutcome(outcome, isSent, isRefusedReview) {
  byId("reply-outcome")?.replaceChildren(...outcome);
  if (isSent && byId("reply")) byId("reply").body.value = "";
  showReplyState();
  const [isDrawn, last] = [await readText(), byId("conversation")?.lastElementChild];
  pinHead(isDrawn && isRefusedReview);
  if (isDrawn && (isSent || last?.matches(".names-reader"))) last?.scrollIntoView({ block: "nearest" });
}

// The reader has moved on. A failure stays until it is dismissed, or the reply is sent again.
function tellLater(thread, outcome, isSent) {
  const toast = Object.assign(fromTemplate("reply-toast")[0], { id: `reply-toast-${thread}` });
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
