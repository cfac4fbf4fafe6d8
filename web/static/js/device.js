// The name by which this browser can be a game's camera, or its voice.
import { randomName, recall, remember } from "./kept.js";

export const device = recall("device") ?? randomName();
remember("device", device);

export const isMine = (role) => document.getElementById("speech")?.dataset[role] === device;

// Runs now, and whenever the page shows a new state of the game.
export function onEachShowing(task) {
  document.addEventListener("shown", task);
  task();
}
