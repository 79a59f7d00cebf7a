// Ticking lines: one, a range with Shift, or all.
function select(chosen, on) {
  for (const line of chosen) tickOf(line).checked = on;
  countSelected();
}

function countSelected() {
  const all = one("#select-all");
  if (!all) return;
  const count = selected().length;
  all.checked = count === lines().length;
  all.indeterminate = count > 0 && !all.checked;
  one("#selected-count").textContent = `${count} selected`;
}

let anchor;
document.addEventListener("click", (event) => {
  const line = event.target.closest(".line");
  if (event.target.id === "select-all") select(lines(), event.target.checked);
  if (line && event.target.matches("[type=checkbox]")) {
    const ends = [line, event.shiftKey && anchor?.isConnected ? anchor : line].map((end) => lines().indexOf(end));
    select(lines().slice(Math.min(...ends), Math.max(...ends) + 1), event.target.checked);
    anchor = line;
  }
});
