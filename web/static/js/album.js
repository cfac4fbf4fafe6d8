// Several photos chosen at once are sent in the order they were taken, pausing whenever the page has a question.
import { inStore } from "./kept.js";
import { isBusy, send } from "./outbox.js";
import { shrunk } from "./shrink.js";

const STALE_MS = 60 * 60 * 1000;
let album = null;

export async function startAlbum() {
  const kept = await inStore("albums", (albums) => albums.get(location.pathname));
  album ??= kept && Date.now() - kept.at < STALE_MS ? kept : null;
  document.addEventListener("shown", () => setTimeout(sendNext));
  sendNext();
}

export async function queue(url, files) {
  const byName = new Intl.Collator("en", { numeric: true });
  // Cameras number their photos; a gallery's dates may only say when each was copied.
  const ordered = [...files].sort((one, other) => byName.compare(one.name, other.name) || one.lastModified - other.lastModified);
  album = { id: location.pathname, url, files: ordered, at: Date.now() };
  await sendNext();
}

async function sendNext() {
  const screen = document.querySelector("[data-screen]")?.dataset.screen;
  if (!album?.files.length || isBusy() || screen !== "result") return;
  document.body.classList.add("busy");
  const file = album.files.shift();
  const url = new URL(album.url, location.href);
  url.searchParams.set("name", file.name);
  const body = await shrunk(file);
  await inStore("albums", (albums) => (album.files.length ? albums.put(album) : albums.delete(album.id)));
  // After a photo that cannot be read, its message stays up until the player goes on.
  if (await send(url.href, body)) sendNext();
  else document.querySelector("#message .round").addEventListener("click", sendNext, { once: true });
}
