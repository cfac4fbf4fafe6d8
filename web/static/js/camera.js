// The phone's camera, as a stream in the page. The viewfinder and hands-free share it.
import { remember } from "./kept.js";
import { openLens } from "./lens.js";

const FROZEN_MS = 3000;

export const hasCamera = Boolean(navigator.mediaDevices?.getUserMedia);
// An iPhone pauses a hidden page's camera itself, and would ask for permission again if we closed it.
export const staysOpen = Boolean(navigator.vendor?.startsWith("Apple"));
// Made here, since a <video> in a fetched page would keep that page in memory for good.
export const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, disablePictureInPicture: true, tabIndex: -1 });
document.getElementById("picture").prepend(video);
const canvas = document.createElement("canvas");
const track = () => video.srcObject?.getVideoTracks()[0];
let latest = { time: 0, at: 0 };
let shownAt = 0;

export const isOpen = () => track()?.readyState === "live";

// A frozen picture must not pass for a still table, nor for this turn's.
export function isLive() {
  if (video.currentTime !== latest.time) latest = { time: video.currentTime, at: performance.now() };
  return isOpen() && !track().muted && !video.paused && video.videoWidth > 0 && !isFrozen();
}

const isFrozen = () => performance.now() - latest.at > FROZEN_MS;

// Just after the page comes back, the picture is old but the camera is not broken.
export const isBroken = () => isFrozen() && performance.now() - shownAt > FROZEN_MS;

document.addEventListener("visibilitychange", () => {
  shownAt = performance.now();
});

export async function open() {
  close();
  video.srcObject = await openLens();
  latest = { time: video.currentTime, at: performance.now() + FROZEN_MS };
  play();
}

export function play() {
  if (video.srcObject && video.paused) video.play().catch(() => {});
}

export function close() {
  track()?.stop();
  video.srcObject = null;
}

export async function lenses() {
  const all = await navigator.mediaDevices.enumerateDevices();
  const inUse = track()?.getSettings().deviceId;
  return all
    .filter(({ kind }) => kind === "videoinput")
    .map(({ deviceId: id, label }, index) => ({ id, label: label || index + 1, inUse: id === inUse }));
}

export function useLens(id) {
  remember("lens", id);
  close();
}

// The picture at this instant, as a JPEG; null if the browser has no memory for it.
export function frame(longest, quality) {
  draw(canvas, longest);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
}

export function draw(onto, longest, options) {
  const scale = Math.min(1, longest / Math.max(video.videoWidth, video.videoHeight));
  [onto.width, onto.height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  const pen = onto.getContext("2d", options);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(video, 0, 0, onto.width, onto.height);
  return pen;
}
