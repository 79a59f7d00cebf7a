// A rule's preview follows its form. So does the page's address, so that a reload or a redraw keeps what was typed.
const byId = (id) => document.getElementById(id);
const typingPause = 250;
const pathsPause = 2000;
const pathsTries = 15;

const fieldsOf = (form) => new URLSearchParams([...new FormData(form)].filter(([name, value]) => name !== "once" && (value || name === "filter")));
const padded = (text) => ` ${text.trim().replace(/\s+/g, " ")} `;

let asking;
let shown;
async function preview(pause, tries = pathsTries) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  byId("rule-preview").ariaBusy = String(pause < pathsPause);
  await new Promise((resolve) => setTimeout(resolve, pause));
  const form = byId("rule-fields");
  if (signal.aborted || !form) return;
  const html = await fetch(`${form.dataset.preview}?${fieldsOf(form)}&rule_id=${form.dataset.rule}`, { signal, redirect: "error" })
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => "");
  if (!signal.aborted) show(html, tries);
}

// The preview of an older filter would mislead, so it goes even if no new one has come.
function show(html, tries) {
  const part = byId("rule-preview");
  if (!part) return;
  // Asking again while paths are read must not take the focus from a preview that has not changed.
  if (tries === pathsTries || html !== shown) part.innerHTML = shown = html;
  part.ariaBusy = "false";
  byId("rule-preview-failed").hidden = Boolean(html);
  const [status, summary] = [byId("rule-preview-status"), part.querySelector("[data-summary]")?.innerText ?? ""];
  if (status.textContent !== summary) status.textContent = summary;
  awaitPaths(tries - 1);
}

const awaitPaths = (tries) => tries > 0 && document.querySelector("[data-awaits-paths]") && preview(pathsPause, tries);

const keepInAddress = (form) => history.replaceState(history.state, "", `${location.pathname}?${fieldsOf(form)}${location.hash}`);

function changed(form, pause) {
  for (const term of form.querySelectorAll(".rule-terms button")) term.ariaPressed = String(padded(form.elements.filter.value).includes(` ${term.value} `));
  preview(pause);
  keepInAddress(form);
}

document.addEventListener("input", ({ target }) => target.form?.id === "rule-fields" && changed(target.form, target.name === "filter" ? typingPause : 0));

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-preview-again]")) preview(0);
  // The address of a form that was refused does not have its fields yet.
  if (event.target.closest(".rule-actions") && byId("filter").value) keepInAddress(byId("rule-fields"));
  const term = event.target.closest(".rule-terms button");
  if (!term) return;
  event.preventDefault();
  if (event.detail > 1) return;
  const field = term.form.elements.filter;
  const text = padded(field.value);
  field.value = (term.ariaPressed === "true" ? text.replace(` ${term.value} `, " ") : text + term.value).trim();
  changed(term.form, 0);
});

// The browser may have put other text back than the page was drawn with.
addEventListener("pageshow", () => {
  const form = byId("rule-fields");
  if (form && form.elements.filter.value !== form.elements.filter.defaultValue) changed(form, 0);
  else awaitPaths(pathsTries);
});
document.addEventListener("htmx:after:swap", () => awaitPaths(pathsTries));
