// A form marked data-autosubmit is sent as soon as one of its controls changes.
document.addEventListener("change", (event) => {
  if (event.target.form?.matches("[data-autosubmit]")) event.target.form.requestSubmit();
});

// Merging a page in keeps what was typed. Once it is saved, the form should show what the server drew.
document.addEventListener("htmx:after:swap", (event) => {
  const { request, response } = event.detail.ctx;
  if (request.method === "POST" && response.status < 400) request.form?.reset();
});

// A double click must not post twice. The forms that htmx sends see to that with hx-sync.
const justSent = new WeakSet();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (justSent.has(form)) return event.preventDefault();
  justSent.add(form);
  setTimeout(() => justSent.delete(form), 3000);
});
