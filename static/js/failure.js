// Says so when something that the person asked for did not reach Belfry, and tells the other scripts with "belfry:failed".
const byId = (id) => document.getElementById(id);
const isAskedFor = (ctx) => !ctx.sourceElement.matches("[hx-trigger^=every]");

// The warning stays until it is dismissed, or each form that failed has been sent.
const failedForms = new Set();
function warn() {
  const choices = [...failedForms].flatMap((form) => (form?.matches("[data-autosubmit]") ? `“${form.querySelector("[aria-label]").ariaLabel}”` : []));
  byId("unsaved").textContent = choices.length ? `Your change to ${new Intl.ListFormat("en").format(choices)} may not be saved.` : "";
  byId("offline").hidden = !failedForms.size;
}

const announce = (ctx) => document.dispatchEvent(new CustomEvent("belfry:failed", { detail: { ctx } }));

function fail(ctx) {
  if (byId("offline").hidden) failedForms.clear();
  failedForms.add(ctx.request.form);
  // What was said of the action before would read as the answer to this one.
  byId("flash")?.setAttribute("hidden", "");
  warn();
  announce(ctx);
}

// A comment is kept as a draft through signing in. Other text would be lost with the page.
const hasTypedText = () =>
  [...document.querySelectorAll("input, textarea")].some((field) => !field.closest("[data-draft]") && field.type !== "radio" && field.type !== "checkbox" && field.value !== field.defaultValue);

document.addEventListener("htmx:error", ({ detail: { ctx } }) => ctx && isAskedFor(ctx) && fail(ctx));

// An error page, Belfry's or a proxy's, must not take the place of the page and what was typed in it.
document.addEventListener("htmx:before:response", (event) => {
  const { ctx } = event.detail;
  if (!isAskedFor(ctx)) return;
  if (ctx.response.status >= 500) {
    event.preventDefault();
    fail(ctx);
  } else if (ctx.response.status === 401 && hasTypedText()) {
    event.preventDefault();
    byId("signed-out").hidden = false;
    announce(ctx);
  } else {
    byId("signed-out").hidden = true;
    if (!byId("offline").hidden) {
      for (const form of failedForms) if (form === ctx.request.form || !form?.isConnected) failedForms.delete(form);
      warn();
    }
  }
});
