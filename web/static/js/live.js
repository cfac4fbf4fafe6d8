// Keeps the page as the laptop has it. The laptop renders everything; the browser never works out a score.
import { announce, showOffline } from "./notes.js";

const POLL_MS = 400;
const PATIENCE_MS = 4000;
let asked = 0;
let shown = 0;

export async function startPolling() {
  let failures = 0;
  while (document.querySelector("main").dataset.stamp) {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    if (document.hidden || document.body.classList.contains("busy")) continue;
    failures = (await refresh()) ? 0 : failures + 1;
    if (failures !== 1) showOffline(failures > 1);
  }
}

// Returns whether the laptop answered.
export async function refresh(keepTyping = false) {
  const ticket = ++asked;
  const { stamp } = document.querySelector("main").dataset;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const headers = stamp ? { "If-None-Match": `"${stamp}"` } : {};
    const reply = await fetch(location.href, { headers, cache: "no-store", signal: patience.signal });
    if ([401, 403, 404].includes(reply.status)) location.reload();
    if (reply.status !== 200) return reply.status === 304;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // A slow answer must not overwrite a later one.
    if (ticket > shown) show(page, keepTyping && !stamp);
    shown = Math.max(shown, ticket);
    return true;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}

function show(page, keepTyping) {
  const [old, fresh] = [document, page].map((each) => each.querySelector("main"));
  if (keepTyping) {
    old.dataset.revision = fresh.dataset.revision;
    old.querySelector("[data-fresh]")?.replaceWith(fresh.querySelector("[data-fresh]"));
    return;
  }
  const name = (control) => control.dataset.body ?? control.dataset.view ?? control.dataset.source ?? control.dataset.sound ?? control.getAttribute("href");
  const focused = old.contains(document.activeElement) && name(document.activeElement);
  old.replaceWith(fresh);
  document.title = page.title;
  document.querySelector("h1").textContent = page.querySelector("h1").textContent;
  document.dispatchEvent(new Event("shown"));
  if (focused) [...fresh.querySelectorAll("button, a")].find((control) => name(control) === focused)?.focus({ preventScroll: true });
  const news = fresh.querySelector("[data-say]");
  if (news?.textContent !== old.querySelector("[data-say]")?.textContent) announce(news?.innerText ?? "");
}
