// This phone as the table's camera. It sends each frame when the laptop is ready for one.
import { device, isMine, onEachShowing } from "./device.js";
import { recall, remember } from "./kept.js";

const LONGEST = 1920; // pixels
const RETRY_MS = 1000;
const PATIENCE_MS = 8000;
const FROZEN_MS = PATIENCE_MS + 3000;
const SVG = "http://www.w3.org/2000/svg";
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export function startCamera() {
  offerCamera();
  const panel = document.getElementById("aiming");
  if (!panel) return;
  const camera = new Camera(panel, panel.parentElement.dataset.frames);
  onEachShowing(() => isMine("camera") && camera.run());
}

function offerCamera() {
  const show = () => {
    const button = document.getElementById("this-camera");
    if (!button) return;
    button.dataset.body = JSON.stringify({ camera: device });
    button.hidden = !navigator.mediaDevices;
    document.getElementById("insecure").hidden = !button.hidden;
  };
  onEachShowing(show);
  if (document.getElementById("this-camera")) setInterval(refreshPreview, RETRY_MS);
}

function refreshPreview() {
  const preview = document.getElementById("preview");
  if (!preview?.complete) return;
  preview.onload = preview.onerror = (event) => (preview.hidden = event.type === "error");
  preview.src = `${preview.dataset.source}?at=${Date.now()}`;
}

class Camera {
  constructor(panel, url) {
    this.panel = panel;
    this.url = `${url}?camera=${device}`;
    this.video = panel.querySelector("video");
    this.lenses = panel.querySelector("select");
    this.canvas = document.createElement("canvas");
    this.lenses.addEventListener("change", () => {
      remember("lens", this.lenses.value);
      this.close();
    });
  }

  async run() {
    if (this.running) return;
    this.running = true;
    this.panel.hidden = false;
    while (isMine("camera")) {
      const started = performance.now();
      const wait = document.hidden ? RETRY_MS : await this.step();
      await pause(wait - (performance.now() - started));
    }
    this.close();
    this.panel.hidden = true;
    this.running = false;
  }

  // Returns the milliseconds from this frame to the next.
  async step() {
    try {
      if (!this.isLive()) await this.open();
    } catch {
      this.warn(this.panel.dataset.refused);
      return 3 * RETRY_MS;
    }
    this.keepAwake();
    // A frozen picture must not pass for a still table.
    if (this.video.currentTime === this.lastFrame || !this.video.videoWidth) return RETRY_MS / 20;
    [this.lastFrame, this.lastFrameAt] = [this.video.currentTime, performance.now()];
    const answer = await this.send(await this.frame());
    if (!answer) return RETRY_MS;
    this.outline(answer.outlines);
    this.warn(answer.warning);
    return answer.wait * 1000;
  }

  isLive() {
    const track = this.video.srcObject?.getVideoTracks()[0];
    return track?.readyState === "live" && performance.now() - this.lastFrameAt < FROZEN_MS;
  }

  async open() {
    this.close();
    const lens = recall("lens");
    const wanted = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 15 } };
    const back = () => navigator.mediaDevices.getUserMedia({ video: { ...wanted, facingMode: "environment" } });
    const chosen = () => navigator.mediaDevices.getUserMedia({ video: { ...wanted, deviceId: { exact: lens } } });
    this.video.srcObject = await (lens ? chosen().catch(back) : back());
    this.lastFrameAt = performance.now();
    await this.video.play();
    const inUse = this.video.srcObject.getVideoTracks()[0].getSettings().deviceId;
    const all = (await navigator.mediaDevices.enumerateDevices()).filter((each) => each.kind === "videoinput");
    this.lenses.replaceChildren(...all.map((each, index) => new Option(each.label || index + 1, each.deviceId, false, each.deviceId === inUse)));
    this.lenses.parentElement.hidden = all.length < 2;
  }

  close() {
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
    this.video.srcObject = null;
    this.awake?.release?.();
  }

  // The browser lets go of the lock whenever the page is hidden.
  async keepAwake() {
    if (this.awake && !this.awake.released) return;
    this.awake = {};
    this.awake = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? { released: true };
  }

  frame() {
    const { canvas, video } = this;
    const scale = Math.min(1, LONGEST / Math.max(video.videoWidth, video.videoHeight));
    [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
    canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
  }

  async send(body) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
    try {
      const reply = await fetch(this.url, { method: "POST", body, signal: patience.signal });
      return reply.ok ? await reply.json() : null;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  outline(outlines) {
    const shapes = outlines.map((corners) => {
      const shape = document.createElementNS(SVG, "polygon");
      shape.setAttribute("points", corners.join(" "));
      return shape;
    });
    this.panel.querySelector("svg").replaceChildren(...shapes);
  }

  warn(text) {
    const warning = this.panel.querySelector(".warning");
    warning.hidden = !text;
    if (warning.textContent !== (text ?? "")) warning.textContent = text ?? "";
  }
}
