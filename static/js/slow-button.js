// A form may wait for a forge or a chat service. Meanwhile its button says what data-busy has.
document.addEventListener("submit", (event) => {
  const button = event.target.querySelector("[data-busy]");
  if (!button || event.defaultPrevented || event.submitter?.formTarget) return;
  button.dataset.idle ??= button.textContent;
  button.textContent = button.dataset.busy;
});
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("[data-idle]")) button.textContent = button.dataset.idle;
});
