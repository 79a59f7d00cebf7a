document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const code = button.parentElement.querySelector("code");
  const label = button.querySelector("span");
  getSelection().selectAllChildren(code);
  // Browsers offer the clipboard only over HTTPS and on localhost; elsewhere the text stays selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(code.textContent);
  label.textContent = "Copied";
  setTimeout(() => (label.textContent = "Copy"), 2000);
});
