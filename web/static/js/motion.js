// Tells roughly whether the camera's picture has changed. It only picks the frames to outline.
import { draw } from "./camera.js";

const GLIMPSE = 160; // pixels
const CHANGE = 20; // levels of one channel; a camera's noise stays under it at this size
const canvas = document.createElement("canvas");

export function glimpse() {
  return draw(canvas, GLIMPSE, { willReadFrequently: true }).getImageData(0, 0, canvas.width, canvas.height).data;
}

// The share of the picture that differs.
export function change(one, other) {
  if (one?.length !== other.length) return 1;
  const differs = (at) => Math.abs(one[at] - other[at]) > CHANGE;
  let changed = 0;
  for (let at = 0; at < one.length; at += 4) changed += differs(at) || differs(at + 1) || differs(at + 2);
  return changed / (one.length / 4);
}
