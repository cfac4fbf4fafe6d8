// Zooming a board or a photo, turning the board, and moving about it with the arrow keys.
import { recall, remember } from "./kept.js";
import { onEachPage, onEachShowing, visit } from "./navigation.js";

const ZOOMS = [1, 1.6, 2.5, 4];
const ARROWS = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"];
const STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]];
const IN_PLACE = ':is(.window, .shares, .counting) a[href^="?"]';
let view = null;

export function startBoards() {
  onEachPage(recallView);
  onEachShowing(apply);
  document.addEventListener("keydown", moveFocus);
  document.addEventListener("scroll", noteScroll, true);
  document.addEventListener("click", (event) => {
    // A tap that only changes what is marked leaves the page where it is.
    const choice = event.target.closest(IN_PLACE)?.getAttribute("href");
    if (choice && !choice.includes("pick=")) {
      event.preventDefault();
      visit(choice, { scroll: scrollY });
    }
    const cell = event.target.closest("[data-href]");
    if (cell) visit(cell.dataset.href);
    const change = event.target.closest("[data-view]")?.dataset.view;
    if (!change) return;
    if (change === "turn") view.turn = (view.turn + 1) % 4;
    else view.zoom = Math.min(Math.max(view.zoom + (change === "in" ? 1 : -1), 0), ZOOMS.length - 1);
    keepView();
    apply();
    if (event.target.closest("[hidden]")) document.querySelector("[data-view=in]").focus();
  });
}

// Each phone keeps the view from its own side of the table, for this match. A photo always opens whole.
function recallView() {
  const place = document.querySelector(".enlarged") ? null : (document.querySelector("main").dataset.match ?? location.pathname);
  const saved = recall("view");
  view = place && saved?.place === place ? saved : { place, zoom: 0, turn: 0, x: 0.5, y: 0.5 };
}

function keepView() {
  if (view.place) remember("view", view);
}

function apply() {
  const board = document.querySelector(".window > *");
  if (!board) return;
  if (board.dataset.box) {
    const [x, y, width, height] = board.dataset.box.split(" ");
    board.setAttribute("viewBox", (view.turn % 2 ? [y, x, height, width] : [x, y, width, height]).join(" "));
  }
  document.querySelector("[data-view=out]").hidden = !view.zoom;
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
  keepView();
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
