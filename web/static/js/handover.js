// Another phone may make a turn just as this one is about to. The page then names the next player, too late to be read.
import { isBusy } from "./busy.js";
import { main, onEachShowing } from "./showing.js";

const GLANCE_MS = 3000; // for the eye to notice
const SAME_TURN_MS = 10_000; // within which the same move on two phones is probably one turn
const TURNS = ["play", "points", "pass", "swap"];
const standings = () => main().querySelector("[data-turn]")?.dataset;
let passedAt = 0;

export function startHandover() {
  let known;
  onEachShowing(() => {
    const turn = standings()?.turn;
    // The page is busy while it shows what its own tap did.
    if (turn !== known) passedAt = isBusy() || !known ? 0 : Date.now();
    known = turn;
  });
}

// The question to ask before this move is sent, if any.
export function doubtAbout(move) {
  if (!TURNS.includes(move?.kind) || !passedAt) return null;
  const { last, passed } = standings();
  return Date.now() - passedAt < (last === String(move.points ?? move.kind) ? SAME_TURN_MS : GLANCE_MS) ? passed : null;
}
