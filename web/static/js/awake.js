// Keeps the screen on for the camera, the voice and the scoreboard. Browsers offer this only over HTTPS.
const reasons = new Set();
// In an iPhone's home-screen app, the lock does nothing before iOS 18.4.
const [, major, minor] = navigator.userAgent.match(/OS (\d+)_(\d+)/) ?? navigator.userAgent.match(/Version\/(\d+)\.(\d+)/) ?? [];
const isLockIdle = navigator.standalone && 100 * major + Number(minor) < 1804;
let film = null;
let lock = null;
let isAsking = false;

export function keepAwake(reason, wanted) {
  if (reasons.has(reason) === wanted) return;
  if (wanted) reasons.add(reason);
  else reasons.delete(reason);
  update();
}

async function update() {
  if (isLockIdle) playFilm(reasons.size > 0);
  if (isAsking) return;
  if (reasons.size && !document.hidden && (!lock || lock.released)) {
    isAsking = true;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    isAsking = false;
  }
  if (!reasons.size) lock?.release();
}

// WebKit keeps the screen on while a video plays that has a sound track, however silent, and does not loop.
function playFilm(wanted) {
  if (!wanted) return film?.pause();
  if (!film) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
    film = Object.assign(document.createElement("video"), { className: "wakeful", muted: true, playsInline: true, ariaHidden: "true" });
    const pen = canvas.getContext("2d");
    film.srcObject = new MediaStream([canvas.captureStream(), new AudioContext().createMediaStreamDestination().stream].flatMap((stream) => stream.getTracks()));
    setInterval(() => film.paused || pen.fillRect(0, 0, 2, 2), 1000);
    document.body.append(film);
  }
  film.play().catch(() => {});
}

// The browser lets go of the lock whenever the page is hidden, and Safari may give it only after a tap.
document.addEventListener("visibilitychange", update);
document.addEventListener("click", update);
