// Where the views are a row that scrolls, the open one must be in sight.
const openView = one(".inbox-views [aria-current]");
if (openView) openView.parentElement.scrollLeft = openView.offsetLeft - openView.parentElement.offsetLeft - 48;
