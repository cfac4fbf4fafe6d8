// What each device chooses for itself.
import { recall, remember } from "./kept.js";
import { onEachShowing } from "./navigation.js";

const MARKS = "colour-letters";
const root = document.documentElement;

export function startSettings() {
  mark(Boolean(recall(MARKS)));
  root.dataset.scoring = recall("way") ?? "photo";
  onEachShowing(() => {
    const box = document.getElementById(MARKS);
    if (box) box.checked = "marks" in root.dataset;
    for (const way of document.getElementsByName("way")) way.checked = way.value === root.dataset.scoring;
  });
  document.addEventListener("click", ({ target }) => target.dataset.way && keepScoreBy(target.dataset.way));
  document.addEventListener("change", ({ target }) => {
    if (target.name === "way") keepScoreBy(target.value);
    if (target.id !== MARKS) return;
    remember(MARKS, target.checked);
    mark(target.checked);
  });
}

// Whoever types has no use for a viewfinder.
function keepScoreBy(way) {
  root.dataset.scoring = way;
  remember("way", way);
  remember("viewfinder", way === "type" ? false : null);
}

function mark(isOn) {
  if (isOn) root.dataset.marks = "on";
  else delete root.dataset.marks;
}
