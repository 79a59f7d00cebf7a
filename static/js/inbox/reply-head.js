// A review is pinned to the head that the pane showed when it was opened. Drawing the text anew after a
// reply does not move the pin, so a review of commits that came meanwhile is refused once.
const shownHead = () => one("[data-head]").dataset.head;
const pinOf = (form) => form?.elements.seen_head;
// Under this the tab keeps the head that the reader first saw, or last reviewed.
const headKey = (thread = pane().dataset.thread) => `head ${thread}`;

function pinHead(isDrawn) {
  const pin = isDrawn && pinOf(byId("reply"));
  if (!pin) return;
  pin.value = shownHead();
  if (!sessionStorage.getItem(headKey())) sessionStorage.setItem(headKey(), pin.value);
}

// Someone who reads the diff on the forge and comes back to approve must not be handed a newer head unawares.
document.addEventListener("belfry:drawn", () => {
  if (!byId("head-moved") || one("[data-text-later]")) return;
  byId("head-moved").hidden = (sessionStorage.getItem(headKey()) ?? shownHead()) === shownHead();
});
