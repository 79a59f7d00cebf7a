document.addEventListener("click", (event) => {
  if (event.target.closest("[data-dismiss]")) event.target.closest(".toast").hidden = true;
});

let fade;
function fadeFlash() {
  const flash = document.getElementById("flash");
  clearTimeout(fade);
  if (flash) fade = setTimeout(() => (flash.hidden = true), (flash.querySelector("#undo") ? 10000 : 4000) + 60 * flash.textContent.length);
}
fadeFlash();
document.addEventListener("htmx:after:swap", ({ detail }) => detail.ctx.target === document.body && fadeFlash());
