// A filter field suggests keys and values for the term under its caret. The server works out what each would make of the text.
const isField = (element) => element.matches?.(".filter-input > input");
const listOf = (field) => field.nextElementSibling;
const optionsOf = (field) => (listOf(field).hidden ? [] : [...listOf(field).querySelectorAll("[role=option]")]);
const chosenIn = (field) => optionsOf(field).find((option) => option.ariaSelected === "true");

// An answer that is merged into the page takes these attributes away again.
function describe(field) {
  const attributes = {
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-expanded": String(!listOf(field).hidden),
    "aria-controls": optionsOf(field)[0]?.parentElement.id,
    "aria-activedescendant": chosenIn(field)?.id,
  };
  for (const [name, value] of Object.entries(attributes)) value ? field.setAttribute(name, value) : field.removeAttribute(name);
}
const describeAll = () => document.querySelectorAll(".filter-input > input").forEach(describe);
describeAll();
document.addEventListener("htmx:after:swap", describeAll);

function choose(field, chosen) {
  for (const option of optionsOf(field)) option.ariaSelected = String(option === chosen);
  chosen?.scrollIntoView({ block: "nearest" });
  describe(field);
}

function show(field, html) {
  const list = listOf(field);
  list.innerHTML = html;
  list.hidden = !list.firstElementChild;
  list.querySelectorAll("[role]").forEach((part, i) => (part.id = `${field.id}-suggestion-${i}`));
  describe(field);
}

// Only the latest question is answered. Until then the list is that of an older text, and nothing can be taken from it.
let asking;
const typingPause = 60;

function stopAsking() {
  asking?.abort();
  asking = null;
}

async function suggest(field) {
  stopAsking();
  const { signal } = (asking = new AbortController());
  choose(field, null);
  await new Promise((resolve) => setTimeout(resolve, typingPause));
  const text = new URLSearchParams({ before: field.value.slice(0, field.selectionStart), after: field.value.slice(field.selectionEnd) });
  const html = await fetch(`${field.parentElement.dataset.suggestions}&${text}`, { signal, redirect: "error" })
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => ""); // The field works without suggestions.
  if (signal.aborted) return;
  asking = null;
  show(field, html);
}

function close(field) {
  stopAsking();
  show(field, "");
}

// The list closes once a term is complete, since it may cover the form's button.
function take(field, { dataset: { before, after } }) {
  field.value = before + after;
  field.setSelectionRange(before.length, before.length);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (before.endsWith(" ")) close(field);
}

document.addEventListener("input", ({ target }) => isField(target) && target === document.activeElement && suggest(target));
document.addEventListener("focusin", ({ target }) => isField(target) && !target.value && suggest(target));
document.addEventListener("focusout", ({ target }) => isField(target) && close(target));
document.addEventListener("submit", ({ target }) => target.querySelectorAll(".filter-input > input").forEach(close), true);

// A press in the list must not take the focus from the field, and neither must the second half of a double click.
let isPressInList = false;
document.addEventListener("mousedown", (event) => {
  isPressInList = Boolean(event.target.closest?.(".suggestions")) || (isPressInList && event.detail > 1);
  if (isPressInList) event.preventDefault();
});
document.addEventListener("click", ({ target }) => {
  const option = target.closest(".suggestions [role=option]");
  if (option && !asking) take(option.closest(".suggestions").previousElementSibling, option);
  else if (isField(target)) suggest(target);
});

// This hears a key before the page's shortcuts do, so that Escape closes only the list.
addEventListener("keydown", (event) => {
  const { target: field, key } = event;
  if (!isField(field) || event.isComposing) return;
  const [options, chosen] = [optionsOf(field), chosenIn(field)];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && !options.length) suggest(field);
  else if (step) asking || choose(field, chosen ? options[options.indexOf(chosen) + step] : options.at(Math.min(step, 0)));
  else if (chosen && (key === "Enter" || (key === "Tab" && !event.shiftKey))) take(field, chosen);
  else if (key === "Escape" && options.length) close(field);
  else return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key) && close(field);
  event.preventDefault();
  event.stopPropagation();
}, true);
