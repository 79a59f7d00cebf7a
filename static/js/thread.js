// Redrawing a thread's page leaves an edit in progress alone. Its fields must stay with the version
// that they began from, or saving them would replace a newer text without a word.
document.addEventListener("input", ({ target }) => target.closest(".thread-edit")?.setAttribute("hx-morph-skip", ""));
