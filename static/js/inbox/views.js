// Where the views are a row that scrolls, the open one must be in sight.
function showOpenView() {
  const link = one(".inbox-views [aria-current]");
  if (link) link.parentElement.scrollLeft += Math.max(0, link.getBoundingClientRect().right - link.parentElement.getBoundingClientRect().right);
}
showOpenView();
document.addEventListener("belfry:drawn", showOpenView);
