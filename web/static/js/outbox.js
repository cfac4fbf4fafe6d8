// Sends a request until the laptop answers. Each has an id, so one that arrives twice counts once.
import { inStore, randomName } from "./kept.js";
import { refresh } from "./live.js";
import { clearMessage, showMessage, showOffline, showProgress, words } from "./notes.js";

const RETRY_MS = 1000;
const SILENCE_MS = 45_000;
const STALE_MS = 60 * 60 * 1000;
const inOutbox = (use) => inStore("outbox", use);

export function isBusy() {
  return document.body.classList.contains("busy");
}

// Returns whether the laptop accepted it.
export async function send(url, body, next) {
  const letter = { id: randomName(), url, body, next, page: location.pathname, at: Date.now() };
  document.body.classList.add("busy");
  await inOutbox((outbox) => outbox.put(letter));
  return deliver(letter);
}

export async function resendLeftovers() {
  const letters = (await inOutbox((outbox) => outbox.getAll())) ?? [];
  for (const letter of letters.sort((one, other) => one.at - other.at)) {
    if (Date.now() - letter.at < STALE_MS) await deliver(letter);
    else await inOutbox((outbox) => outbox.delete(letter.id));
  }
}

async function deliver(letter) {
  document.body.classList.add("busy");
  clearMessage();
  let reply;
  while (!(reply = await attempt(letter))) {
    showProgress(null);
    showOffline(true);
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  showOffline(false);
  await inOutbox((outbox) => outbox.delete(letter.id));
  const ok = reply.status === 200;
  const next = ok && letter.page === location.pathname && (letter.next ?? reply.response?.next);
  if (next && next !== location.pathname + location.search) {
    location.assign(next);
    return true;
  }
  if (!ok) showMessage(reply.response?.error ?? words.failed);
  if (ok || reply.status === 409) await refresh(!ok);
  if (ok && document.querySelector("[data-screen]")) scrollTo(0, 0);
  showProgress(null);
  document.body.classList.remove("busy");
  return ok;
}

function attempt({ id, url, body }) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    let watchdog;
    const stillMoving = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => request.abort(), SILENCE_MS);
    };
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("Idempotency-Key", id);
    request.setRequestHeader("Content-Type", typeof body === "string" ? "application/json" : "application/octet-stream");
    if (typeof body !== "string") {
      showProgress(0);
      request.upload.onprogress = (event) => {
        stillMoving();
        showProgress(event.loaded / event.total);
      };
    }
    request.onloadend = () => {
      clearTimeout(watchdog);
      resolve(request.status && request.status !== 408 ? request : null);
    };
    stillMoving();
    request.send(body);
  });
}

// A page that comes back from the browser's cache is no longer waiting for anything.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  document.body.classList.remove("busy");
  showProgress(null);
});
