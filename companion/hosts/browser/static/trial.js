// "Test this phone": tries each thing that a game needs, and writes a report with no photo or name in it.
import { openLens } from "../static/js/lens.js";
import { startBridge } from "./bridge.js";

const ROOT = new URL("..", import.meta.url);
const REPORT = `facegram test ${ROOT.pathname}`;
const TOTALS = ["3,0", "3,3", "7,3", "7,8", "illegal"]; // after each of the first sample photos
const PHOTO_WIDTH = 4000; // pixels, as a phone's camera gives
const PATIENCE_MS = { camera: 30_000, speech: 8000, storage: 15_000, start: 180_000, reading: 180_000 };
const UNDER_WAY = "did not end";

// The report is for us, so it is in English. It is kept at each step, so that one that kills the tab is known.
export function startTrial(section, launcher) {
  const part = (name) => section.querySelector(`[data-trial="${name}"]`);
  let results = JSON.parse(sessionStorage.getItem(REPORT)) ?? {};
  const show = (isRunning) => {
    sessionStorage.setItem(REPORT, JSON.stringify(results));
    for (const row of section.querySelectorAll("[data-check]")) {
      const result = results[row.dataset.check];
      row.dataset.result = !result ? "" : result.startsWith("ok") ? "good" : result === UNDER_WAY && isRunning ? "running" : "bad";
    }
    part("report").value = Object.entries(results).map((pair) => pair.join(": ")).join("\n");
    part("done").hidden = isRunning || !part("report").value;
    part("run").hidden = isRunning || !part("done").hidden;
  };
  part("run").onclick = part("again").onclick = async () => {
    results = { ...about(launcher), version: section.querySelector("[data-version]").dataset.version };
    let bridge;
    const stopped = new Promise((_, reject) => {
      bridge = () => startBridge(({ stopped, detail }) => stopped && reject(new Error(detail ?? stopped)), true);
    });
    let started;
    // Speech goes first, since an iPhone allows it only during the tap.
    const checks = {
      speech: () => speak(part("run").dataset.say),
      camera,
      storage,
      sharing,
      start: () => {
        started = bridge();
        return Promise.race([start(started), stopped]);
      },
      reading: () => Promise.race([read(), stopped]),
    };
    for (const [name, check] of Object.entries(checks)) {
      results[name] = UNDER_WAY;
      show(true);
      results[name] = await within(PATIENCE_MS[name], check).then(
        (detail) => `ok, ${detail}`,
        (error) => `FAILED, ${error.name}: ${error.message}`,
      );
    }
    started?.stop();
    show(false);
  };
  part("send").onclick = async () => {
    part("report").select();
    if (navigator.share) return navigator.share({ text: part("report").value }).catch(() => null);
    await navigator.clipboard.writeText(part("report").value);
    part("send").textContent = part("send").dataset.copied;
  };
  show(false);
}

async function within(ms = 5000, check) {
  const late = new Promise((_, reject) => setTimeout(() => reject(new Error(`nothing after ${ms / 1000} s`)), ms));
  return Promise.race([check(), late]);
}

const secondsSince = (time) => ((performance.now() - time) / 1000).toFixed(1);

function about({ lastStop }) {
  const isInstalled = navigator.standalone || matchMedia("(display-mode: standalone)").matches;
  return {
    browser: navigator.userAgent,
    device: `${navigator.hardwareConcurrency} cores, ${navigator.deviceMemory ?? "?"} GB, ${screen.width}x${screen.height} at ${devicePixelRatio}`,
    shown: `${isInstalled ? "from the home screen" : "in a tab"}, ${navigator.wakeLock ? "with" : "without"} a wake lock`,
    "last stop": lastStop ?? "none",
  };
}

function speak(text) {
  return new Promise((resolve, reject) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang: document.documentElement.lang });
    utterance.onend = () => resolve(`${speechSynthesis.getVoices().filter(({ localService }) => localService).length} offline voices`);
    utterance.onerror = ({ error }) => reject(new Error(error));
    speechSynthesis.speak(utterance);
  });
}

// A lens's name may be its owner's, as in "Ana's iPhone Camera", so only its number is told.
async function camera() {
  const stream = await openLens();
  const [track] = stream.getVideoTracks();
  try {
    const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, srcObject: stream });
    await video.play();
    const count = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput").length;
    const number = track.label.match(/(\d+), facing/)?.[1] ?? "?";
    return `${video.videoWidth}x${video.videoHeight}, facing ${track.getSettings().facingMode ?? "?"}, lens ${number} of ${count}`;
  } finally {
    track.stop();
  }
}

async function storage() {
  const { Storage } = await import("./storage.js");
  const [kept, begun] = [new Storage(REPORT), performance.now()];
  try {
    await kept.takeOver();
    const bytes = crypto.getRandomValues(new Uint8Array(2 ** 16));
    await kept.write({ files: [["test", { content: kept.takesBlobs ? new Blob([bytes]) : bytes }]] });
    const [[, { content }]] = (await kept.read()).files;
    if (new Uint8Array(await new Blob([content]).arrayBuffer()).join() !== bytes.join()) throw new Error("other bytes came back");
  } finally {
    indexedDB.deleteDatabase(REPORT);
  }
  const [{ quota } = {}, isKept] = await Promise.all([navigator.storage?.estimate?.(), navigator.storage?.persisted?.()]);
  return `${secondsSince(begun)} s, room for ${Math.round(quota / 1e6)} MB, ${isKept ? "" : "not "}promised, ${kept.takesBlobs ? "" : "no "}blobs`;
}

function sharing() {
  if (!navigator.share) throw new Error("no share sheet");
  const takes = (name, type) => navigator.canShare?.({ files: [new File(["?"], name, { type })] });
  return `backups ${takes("a.zip", "application/zip") ? "yes" : "no"}, pictures ${takes("a.png", "image/png") ? "yes" : "no"}`;
}

async function start(bridge) {
  const begun = performance.now();
  while (await bridge.warmUp());
  return `${secondsSince(begun)} s`;
}

async function call(path, body) {
  const reply = await fetch(`${ROOT.href}api/${path}`, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

async function read() {
  const { id } = await call("matches", { players: ["A", "B"], deck: "learn" });
  const times = [];
  for (const [index, wanted] of TOTALS.entries()) {
    const photo = await enlarged(await (await fetch(`${ROOT.href}sample/${index + 1}.jpg`)).blob());
    const begun = performance.now();
    let state = await call(`matches/${id}/photo`, photo);
    times.push(secondsSince(begun) + (state.screen === "question" ? " (asked)" : ""));
    while (state.screen === "question") state = await call(`matches/${id}/actions`, { action: "go_on" });
    const found = state.draft ? state.screen : Object.values(state.totals).join();
    if (found !== wanted) throw new Error(`photo ${index + 1} gave ${found}, not ${wanted}`);
  }
  return `${TOTALS.length} photos of 12 megapixels, all right, in ${times.join(", ")} s`;
}

async function enlarged(blob) {
  const bitmap = await createImageBitmap(blob);
  const canvas = new OffscreenCanvas(PHOTO_WIDTH, Math.round((PHOTO_WIDTH * bitmap.height) / bitmap.width));
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 }).finally(() => Object.assign(canvas, { width: 0 }));
}
