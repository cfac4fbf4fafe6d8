// Several photos chosen at once are sent in the order they were taken, pausing whenever the page has a question.
import { inStore, randomName } from "./kept.js";
import { isBusy, send } from "./outbox.js";
import { main, onEachShowing, screenOf } from "./showing.js";
import { shrunk } from "./shrink.js";
import { isLocal } from "./transport.js";

const panel = () => document.getElementById("album");
const inAlbums = (use) => inStore("albums", use);
const isHere = () => album && location.pathname === album.id && screenOf(main());
let album = null;
let isSending = false;

export async function startAlbum() {
  const kept = (await inAlbums((albums) => albums.getAll())) ?? [];
  const left = new Map(kept.filter(({ photos }) => photos).map((each) => [each.id, each]));
  // Its next photo may be what killed the tab.
  for (const each of left.values()) each.isStopped ||= isLocal;
  onEachShowing(() => {
    if (left.has(location.pathname) && !isSending) album = left.get(location.pathname);
    left.delete(location.pathname);
    setTimeout(sendNext);
  });
  document.addEventListener("click", ({ target }) => {
    const choice = target.closest("[data-album]")?.dataset.album;
    if (choice) choose(choice);
  });
}

export async function queue(url, files) {
  const { takenAt } = await import("./exif.js");
  const byName = new Intl.Collator("en", { numeric: true });
  const photos = await Promise.all(files.map(async (file) => ({ file, id: randomName(), taken: await takenAt(file) })));
  // A file's own date may only say when it was copied, so without every photo's time the names decide.
  const areTimed = photos.every(({ taken }) => taken);
  photos.sort((one, other) => (areTimed && one.taken - other.taken) || byName.compare(one.file.name, other.file.name));
  album = { id: location.pathname, url, photos, count: photos.length };
  await keep();
  await sendNext();
}

async function choose(choice) {
  if (choice === "leave") album.photos = [];
  if (choice === "play-on") {
    const { actions, rules } = main().querySelector("#speech").dataset;
    const move = { kind: "rules", rules: { ...JSON.parse(rules), no_target: true } };
    if (!(await send(new URL(actions, location.href).href, JSON.stringify({ action: "move", move })))) return;
  }
  album.isStopped = choice === "stop";
  await keep();
  sendNext();
}

function keep() {
  return inAlbums((albums) => (album.photos.length ? albums.put(album) : albums.delete(album.id)));
}

async function sendNext() {
  if (isSending) return show();
  // Once the game has ended, only a tap goes on: an Undo must not send the next photo.
  if (isHere() && ["winner", "confirm_end"].includes(screenOf(main())) && !album.isStopped) {
    album.isStopped = true;
    await keep();
  }
  show();
  if (!isHere() || !album.photos.length || album.isStopped || screenOf(main()) !== "result") return;
  if (isBusy()) return setTimeout(sendNext, 100);
  isSending = true;
  const [{ file, id }] = album.photos;
  const url = new URL(album.url, location.href);
  url.searchParams.set("name", file.name);
  // It leaves the album only once it is answered. After a reload it is sent again, under the same id.
  const wasRead = await send(url.href, await shrunk(file), undefined, { id, label: file.name });
  album.photos.shift();
  album.isStopped ||= !wasRead;
  await keep();
  isSending = false;
  sendNext();
}

function show() {
  const left = isHere() ? album.photos.length : 0;
  panel().hidden = !left;
  if (!left) return;
  const isOver = album.isStopped && ["winner", "confirm_end"].includes(screenOf(main()));
  const values = { left, count: album.count, number: album.count - left + 1 };
  const text = panel().dataset[isOver ? "over" : album.isStopped ? "stopped" : "reading"];
  panel().querySelector("span").textContent = text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const byTarget = main().querySelector("#speech").dataset.ending === "target";
  const shown = { stop: !album.isStopped, resume: album.isStopped && !isOver, "play-on": isOver && byTarget, leave: album.isStopped };
  for (const button of panel().querySelectorAll("button")) button.hidden = !shown[button.dataset.album];
}
