document.addEventListener("htmx:after:process", () => {
  for (const input of document.querySelectorAll("input[data-timezone]")) {
    input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
});
