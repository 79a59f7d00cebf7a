// The lines of the inbox and of Reviews. The current line is the one in the reading pane, or else the one with the focus.
const anyLine = ".line, .reviews-line";
const anyLink = ".line-link, .reviews-link";
const one = (selector) => document.querySelector(selector);
const byId = (id) => document.getElementById(id);
const lines = () => [...document.querySelectorAll(anyLine)].filter((line) => !line.closest("details:not([open])"));
const selected = () => lines().filter((line) => line.querySelector(".line-select :checked"));
const focused = () => document.activeElement.closest(anyLine);
const current = () => openLine() ?? focused();
const tickOf = (line) => line.querySelector("[type=checkbox]");
const isElsewhere = () => document.activeElement.matches("input:not([type=checkbox]), textarea, select, #no-reply") || one("dialog[open], .menu[open]");

// A line opened in another tab is read too, though this page stays.
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, (event) => {
    const isNewTab = event.button === 1 || (event.button === 0 && !isPlainClick(event));
    if (isNewTab) event.target.closest(".line-link, .line-out")?.closest(".line").classList.remove("unread");
  });
}
