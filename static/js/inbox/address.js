// Reloading the inbox asks for a new list, and Back returns to the same one. So the page has
// the short address while it is open, and that of its list once it is left.
const inbox = () => document.getElementById("inbox");
function setAddress(which) {
  if (!inbox()) return;
  const url = new URL(inbox().dataset[which].split("#")[0], location.href);
  if (wanted) url.searchParams.set("open", wanted);
  history.replaceState(history.state, "", url);
}

addEventListener("pageshow", (event) => event.persisted || setAddress("address"));
document.addEventListener("click", (event) => {
  if (event.target.closest("a:not([href^='#'], [target])") && isPlainClick(event)) setAddress("list");
}, true);
