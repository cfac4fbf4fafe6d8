// A finger that bounces, or a child who taps twice, acts once. The second tap may land on another screen's button.
import { startKeypad } from "./keypad.js";

const ECHO_MS = 500;
const SAME_SPOT = 32; // pixels
const ACTS = "button[data-post], form[data-post] button:not([type=button]), [data-upload], [data-sound], [data-camera-wish], .unsent button";
const MOVES = "a[href], [data-href]";

export function startTaps() {
  let last = null;
  const dropEcho = (event) => {
    const control = event.target.closest(`${ACTS}, ${MOVES}`);
    if (!control) return;
    const { timeStamp: at, clientX: x, clientY: y } = event;
    const tap = { at, x, y, acts: control.matches(ACTS), control: control.dataset.body ?? control.textContent };
    // A key press has no place on the screen.
    const isSame = last && (event.detail ? Math.hypot(x - last.x, y - last.y) < SAME_SPOT : tap.control === last.control);
    if (isSame && at - last.at < ECHO_MS && (tap.acts || last.acts)) {
      event.preventDefault();
      event.stopPropagation();
    } else last = tap;
  };
  document.addEventListener("click", dropEcho, true);
  startDrawers();
  startKeypad();
}

// A drawer closes once its move is made, whether or not that can be sent yet, or at a tap elsewhere.
function startDrawers() {
  const close = () => document.querySelector(".drawer[open]")?.removeAttribute("open");
  addEventListener("click", ({ target }) => {
    if (!target.closest(".drawer[open]") || target.closest("button[data-post]")) close();
  });
  addEventListener("submit", ({ target }) => {
    if (!target.closest(".drawer")) return;
    target.reset();
    close();
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
  const follow = () => document.body.classList.toggle("drawn", Boolean(document.querySelector(".drawer[open]")));
  const toggled = ({ target }) => {
    follow();
    if (target.matches("#keypad .drawer[open]")) target.querySelector("input").focus();
  };
  addEventListener("toggle", toggled, true);
  document.addEventListener("shown", follow);
}
