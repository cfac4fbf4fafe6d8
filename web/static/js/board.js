// Zooming and turning the board, and moving about it with the arrow keys.
import { recall, remember } from "./kept.js";

const ZOOMS = [1, 1.6, 2.5, 4];
const ARROWS = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"];
const STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]];
// Each phone keeps the view from its own side of the table, for this match.
const place = location.pathname.split("/").slice(0, 3).join("/");
const saved = recall("view");
const view = saved?.place === place ? saved : { place, zoom: 0, turn: 0, x: 0.5, y: 0.5 };

export function startBoards() {
  apply();
  document.addEventListener("shown", apply);
  document.addEventListener("keydown", moveFocus);
  document.addEventListener("scroll", noteScroll, true);
  document.addEventListener("click", (event) => {
    const cell = event.target.closest("[data-href]");
    if (cell) location.assign(cell.dataset.href);
    const change = event.target.closest("[data-view]")?.dataset.view;
    if (!change) return;
    if (change === "turn") view.turn = (view.turn + 1) % 4;
    else view.zoom = Math.min(Math.max(view.zoom + (change === "in" ? 1 : -1), 0), ZOOMS.length - 1);
    remember("view", view);
    apply();
  });
}

function apply() {
  const board = document.querySelector(".window .board");
  if (!board) return;
  board.dataset.box ??= board.getAttribute("viewBox");
  const [x, y, width, height] = board.dataset.box.split(" ");
  board.setAttribute("viewBox", (view.turn % 2 ? [y, x, height, width] : [x, y, width, height]).join(" "));
  board.style.setProperty("--turn", view.turn);
  board.style.setProperty("--zoom", ZOOMS[view.zoom]);
  const frame = board.parentElement;
  frame.scrollTo(view.x * frame.scrollWidth - frame.clientWidth / 2, view.y * frame.scrollHeight - frame.clientHeight / 2);
  // One tab stop for the whole board.
  const first = board.querySelector(".asked a, .new a") ?? board.querySelector("a");
  for (const link of board.querySelectorAll("a")) link.tabIndex = link === first ? 0 : -1;
}

function noteScroll({ target: frame }) {
  if (!frame.classList?.contains("window")) return;
  view.x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
  view.y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
  remember("view", view);
}

function moveFocus(event) {
  const spot = event.target.closest?.(".spot");
  if (!spot || !ARROWS.includes(event.key)) return;
  event.preventDefault();
  const [down, right] = STEPS[(ARROWS.indexOf(event.key) - view.turn + 4) % 4];
  const [row, col] = spot.dataset.cell.split(",").map(Number);
  for (let far = 1; far < 40; far++) {
    const link = spot.parentElement.querySelector(`[data-cell="${row + down * far},${col + right * far}"] a`);
    if (link) {
      link.focus();
      return;
    }
  }
}
