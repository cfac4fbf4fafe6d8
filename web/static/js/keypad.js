// The keypad for typed points stays open from turn to turn, until it is closed or the game is left.
import { main, onEachShowing } from "./showing.js";

let openFor = null;

export function startKeypad() {
  document.addEventListener("click", ({ target }) => {
    const wish = target.closest("[data-keypad]")?.dataset.keypad;
    if (!wish) return;
    const { match } = main().dataset;
    openFor = wish === "open" || (wish === "toggle" && openFor !== match) ? match : null;
    follow();
  });
  onEachShowing(follow);
}

function follow() {
  const isOpen = openFor === main().dataset.match && Boolean(document.getElementById("keypad"));
  document.body.classList.toggle("typing", isOpen);
}
