// Buttons with `data-upload` send a photo or a file.
import { queue } from "./album.js";
import { recall, remember } from "./kept.js";
import { showMessage, showProgress, words } from "./notes.js";
import { isBusy, send } from "./outbox.js";
import { shrunk } from "./shrink.js";

const CAMERA = "camera-open";
const CAMERA_MS = 10 * 60 * 1000;
let target = null;

export function startUploads() {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-upload]");
    if (button && !isBusy()) pick(button.dataset.source, button.dataset.upload);
  });
  for (const input of document.querySelectorAll("body > input[type=file]")) {
    input.addEventListener("change", () => picked(input));
    input.addEventListener("cancel", () => remember(CAMERA, null));
  }
  // Older browsers have no "cancel", but a page that is touched again has plainly survived.
  document.addEventListener("pointerdown", () => remember(CAMERA, null));
  const open = recall(CAMERA);
  remember(CAMERA, null);
  if (open?.page === location.pathname && Date.now() - open.at < CAMERA_MS) {
    showMessage(words.dropped, () => pick("gallery", open.url));
  }
}

function pick(source, url) {
  target = url;
  // A phone that is short of memory reloads the page while its camera app is in front.
  if (source === "camera") remember(CAMERA, { url, page: location.pathname, at: Date.now() });
  const input = document.getElementById(source);
  input.multiple = source === "gallery" && Boolean(document.querySelector("[data-screen=result]"));
  input.click();
}

async function picked(input) {
  const [file, ...more] = input.files;
  input.value = "";
  remember(CAMERA, null);
  if (!file || !target) return;
  if (more.length) {
    await queue(target, [file, ...more]);
    return;
  }
  document.body.classList.add("busy");
  showProgress(0);
  const url = new URL(target, location.href);
  url.searchParams.set("name", file.name);
  await send(url.href, input.id === "file" ? file : await shrunk(file));
}
