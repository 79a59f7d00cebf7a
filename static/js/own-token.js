// A button that opens the forge in a new tab needs only the field that data-needs names.
document.addEventListener("click", (event) => {
  const field = document.getElementById(event.target.closest("[data-needs]")?.dataset.needs);
  if (field && !field.reportValidity()) event.preventDefault();
});

// A forge may be slow to check a token. Meanwhile the button says what data-busy has.
document.addEventListener("submit", (event) => {
  const button = event.target.querySelector("[data-busy]");
  if (!button || event.defaultPrevented || event.submitter?.formTarget) return;
  button.dataset.idle ??= button.textContent;
  button.textContent = button.dataset.busy;
});
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("[data-idle]")) button.textContent = button.dataset.idle;
});
