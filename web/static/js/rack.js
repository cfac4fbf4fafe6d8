// The private panel of My tiles. A rack lives in this module's memory and in the panel, and nowhere else:
// its screens have no address and no place in the history, and its requests never pass through the outbox, which is on disk.
import { isBusy, whileBusy } from "./busy.js";
import { onEachPage, visit } from "./navigation.js";
import { clearMessage, showMessage, showProgress, words } from "./notes.js";
import { shrunk } from "./shrink.js";
import { post } from "./transport.js";

const PATIENCE_MS = 45_000;
// Of the panel on this page. Hiding replaces it, so that an answer on its way finds nobody waiting.
let open = null;

export function startRack() {
  onEachPage(() => {
    hide();
    const panel = document.getElementById("rack");
    open = panel && { panel, cover: [...panel.childNodes], rack: JSON.parse(panel.dataset.rack), pictures: [] };
  });
  document.addEventListener("click", tapped);
  document.addEventListener("change", ({ target }) => target.matches("#rack-camera, #rack-gallery") && sendPhoto(target));
  // Before the browser can keep a copy of the page, and before the last one has been fetched.
  addEventListener("pagehide", hide);
  addEventListener("popstate", hide);
}

function hide() {
  if (!open) return;
  fill(open.cover);
  open = { ...open, rack: JSON.parse(open.panel.dataset.rack) };
}

function tapped(event) {
  const control = event.target.closest("#rack :is([data-hide], [data-step], [data-photo])");
  if (!control) return;
  event.preventDefault();
  const { step, photo } = control.dataset;
  if (control.hasAttribute("data-hide")) {
    hide();
    announce();
  } else if (isBusy()) return;
  else if (photo) document.getElementById(photo).click();
  else {
    const body = JSON.stringify({ rack: open.rack, step: JSON.parse(step) });
    ask((panel) => post(panel.dataset.url, body, { patience: PATIENCE_MS }));
  }
}

function sendPhoto(input) {
  const [file] = input.files;
  if (!file) return;
  // On Android a picked file can change before it is sent.
  const copy = file.arrayBuffer().then((bytes) => shrunk(new Blob([bytes], { type: file.type })));
  input.value = "";
  ask(async (panel) => post(panel.dataset.photoUrl, await copy, { patience: PATIENCE_MS, onProgress: showProgress }));
}

function ask(send) {
  const asker = open;
  clearMessage();
  return whileBusy(async () => {
    const reply = await send(asker.panel).catch(() => null);
    showProgress(null);
    if (asker !== open) return;
    if (reply?.status !== 200) {
      if (reply?.status === 409) hide();
      showMessage(reply ? (reply.answer?.error ?? words.failed) : asker.panel.dataset.unanswered);
    } else if (reply.answer.next) {
      hide();
      await visit(reply.answer.next, { replace: true });
    } else {
      open.rack = reply.answer.rack;
      fill([document.createRange().createContextualFragment(reply.answer.html)]);
      announce();
    }
  });
}

function fill(nodes) {
  for (const address of open.pictures.splice(0)) URL.revokeObjectURL(address);
  open.panel.replaceChildren(...nodes);
  for (const image of open.panel.querySelectorAll("[data-jpeg]")) {
    const bytes = Uint8Array.from(atob(image.dataset.jpeg), (letter) => letter.charCodeAt(0));
    const address = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
    image.setAttribute(image.matches("img") ? "src" : "href", address);
    open.pictures.push(address);
  }
}

// Nothing here is spoken aloud. A screen reader follows the focus.
function announce() {
  open.panel.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.dispatchEvent(new Event("shown"));
}
