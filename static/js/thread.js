// Redrawing a thread's page leaves an edit in progress alone. Its fields must stay with the version
// that they began from, or saving them would replace a newer text without a word.
const isTypedIn = (field) => field.value !== field.defaultValue;

document.addEventListener("htmx:before:morph:node", (event) => {
  const { target } = event;
  if (target.matches(".thread-edit") && [...target.querySelectorAll("input, textarea")].some(isTypedIn)) event.preventDefault();
});
