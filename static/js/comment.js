// Ctrl+Enter or Cmd+Enter sends what is being written, with the form's first button.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) event.target.form?.requestSubmit();
});

// The tab keeps a half-written comment through a reload, an error page or signing in again.
const draftKey = (form) => `draft ${form.dataset.draft}`;

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft] textarea")) sessionStorage.setItem(draftKey(target.form), target.value);
});
document.addEventListener("reset", ({ target }) => {
  if (target.matches("[data-draft]")) sessionStorage.removeItem(draftKey(target));
});

function restoreDrafts() {
  for (const box of document.querySelectorAll("[data-draft] textarea")) box.value ||= sessionStorage.getItem(draftKey(box.form)) ?? "";
}
restoreDrafts();
document.addEventListener("belfry:drawn", restoreDrafts);
