document.addEventListener("click", (event) => {
  if (event.target.closest("[data-dismiss]")) event.target.closest(".toast").hidden = true;
});

// Without this a press that never reached the server would look as if it had worked.
document.addEventListener("htmx:error", (event) => {
  if (event.detail.ctx?.request.method === "POST") document.getElementById("offline").hidden = false;
});

// An error page, Belfry's or a proxy's, must not take the place of the page and what was typed in it.
document.addEventListener("htmx:before:response", (event) => {
  const { response, sourceElement } = event.detail.ctx;
  if (response.status < 500) return;
  event.preventDefault();
  if (!sourceElement.matches("[hx-trigger^=every]")) document.getElementById("offline").hidden = false;
});

let fade;
document.addEventListener("htmx:after:process", () => {
  const flash = document.getElementById("flash");
  clearTimeout(fade);
  if (flash) fade = setTimeout(() => (flash.hidden = true), (flash.querySelector("#undo") ? 10000 : 4000) + 60 * flash.textContent.length);
});
