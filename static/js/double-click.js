// The first half of a double click can change the page before the second half lands on it. So for
// a moment after a press, and after its answer is drawn, another press in the same place does nothing.
// The press is kept in sessionStorage, since its answer may be a whole new page.
const afterPress = 400;
const afterAnswer = 100;
const samePlace = 24; // pixels, which allows for a finger

const lastPress = () => JSON.parse(sessionStorage.getItem("press"));
const remember = (press) => sessionStorage.setItem("press", JSON.stringify(press));

// A key presses the middle of its control.
function placeOf(event) {
  if (event.detail) return { x: event.clientX, y: event.clientY };
  const { x, y, width, height } = event.target.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

addEventListener("click", (event) => {
  if (!event.isTrusted) return;
  const button = event.target.closest("button");
  const press = { ...placeOf(event), posts: button?.type === "submit" && button.form?.method === "post", until: Date.now() + afterPress };
  const last = lastPress();
  const isRepeat = last && Math.hypot(last.x - press.x, last.y - press.y) < samePlace && (event.detail === 2 || Date.now() < last.until);
  // A click on a line opens the reading pane, which moves the other lines. One on a suggestion uncovers what is under the list.
  press.movesLines = event.detail > 0 && event.target.matches(".line-link, .line-link *, .suggestions *");
  if (isRepeat && (last.posts || last.movesLines || press.posts)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    remember(press.posts || event.target.closest("a, summary, .suggestions") ? press : null);
  }
}, true);
document.documentElement.dataset.guarded = "";

function answered() {
  const last = lastPress();
  if (last?.posts && !last.isAnswered) remember({ ...last, isAnswered: true, until: Math.max(last.until, Date.now() + afterAnswer) });
}
answered();
document.addEventListener("htmx:after:swap", ({ detail }) => detail.ctx.request.method === "POST" && answered());

// Whoever types has seen the page.
document.addEventListener("input", (event) => event.isTrusted && remember(null));

// A key that is held down presses once.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("a, button, input")) event.preventDefault();
});
