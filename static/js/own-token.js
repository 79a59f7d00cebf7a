// A button that opens the forge in a new tab needs only the field that data-needs names.
document.addEventListener("click", (event) => {
  const field = document.getElementById(event.target.closest("[data-needs]")?.dataset.needs);
  if (field && !field.reportValidity()) event.preventDefault();
});
