// Reloading the inbox asks for a new list, and Back returns to the same one. So the page has
// the short address while it is open, and that of its list once it is left.
const inbox = () => document.getElementById("inbox");
const setAddress = (which) => inbox() && history.replaceState(history.state, "", inbox().dataset[which].split("#")[0]);

addEventListener("pageshow", (event) => event.persisted || setAddress("address"));
document.addEventListener("click", (event) => {
  const staysHere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (event.target.closest("a:not([href^='#'], [target])") && !staysHere) setAddress("list");
}, true);
