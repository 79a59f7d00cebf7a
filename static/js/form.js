// A form marked data-autosubmit is sent as soon as one of its controls changes.
const savesItself = (form) => form?.matches("[data-autosubmit]");
document.addEventListener("change", ({ target }) => savesItself(target.form) && target.form.requestSubmit());

const fieldsOf = (form) => [...form.elements].filter((field) => field.matches("input:not([type=hidden]), textarea, select"));
const stateName = (field) => (field.matches("[type=checkbox], [type=radio]") ? "checked" : "value");
const stateOf = (field) => field[stateName(field)];

const hasTypedText = (form) => fieldsOf(form).some((field) => field.matches("input, textarea") && field.value !== field.defaultValue);

// A button does nothing while its last press is unanswered, and neither does another that would send the same text.
// A form that saves itself sends every choice, in order.
const unanswered = new Set();
function isRepeat({ form, action, submitter }) {
  const isSame = ({ request }) => request.form === form && request.action === action && (request.submitter === submitter || hasTypedText(form));
  return !savesItself(form) && [...unanswered].some(isSame);
}
document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  const { form, method } = ctx.request;
  if (method !== "POST" || !form) return;
  if (isRepeat(ctx.request)) return event.preventDefault();
  unanswered.add(ctx);
  ctx.sent = new Map(fieldsOf(form).map((field) => [field, stateOf(field)]));
});
document.addEventListener("htmx:finally:request", (event) => unanswered.delete(event.detail.ctx));

// The same for a form that loads a whole page. The browser does not say when that is given up.
const justSent = new WeakSet();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post" || event.submitter?.formTarget) return;
  if (justSent.has(form)) return event.preventDefault();
  justSent.add(form);
  setTimeout(() => justSent.delete(form), 3000);
  if (form.once && hasTypedText(form)) history.replaceState({ ...history.state, sent: { action: form.getAttribute("action"), once: form.once.value } }, "");
});

// Back draws such a form anew, and the browser puts its text back. It must stay the same form, or it would act twice after a lost answer.
const sent = history.state?.sent;
for (const form of document.forms) if (form.once && form.getAttribute("action") === sent?.action) form.once.value = sent.once;

const changedSince = (states = []) => [...states].filter(([field, state]) => stateOf(field) !== state).map(([field]) => [field, stateOf(field)]);

// Once a form is saved it shows what the server drew, and over that whatever was entered while it was on its way.
document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => (ctx.enteredSince = changedSince(ctx.sent)));
document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (!ctx.sent) return;
  if (ctx.response.status < 400) ctx.request.form.reset();
  for (const [field, state] of ctx.enteredSince) {
    const before = ctx.sent.get(field);
    // A box that has been emptied keeps only the text that was added to it.
    const wasAddedTo = stateOf(field) === "" && !field.matches("select") && state.startsWith(before);
    field[stateName(field)] = wasAddedTo ? state.slice(before.length).trimStart() : state;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

// A choice that looks saved must be saved.
document.addEventListener("belfry:failed", ({ detail: { ctx } }) => {
  if (savesItself(ctx.request.form) && !changedSince(ctx.sent).length) ctx.request.form.reset();
});
