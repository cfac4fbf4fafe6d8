// A game in a link. It lies in the fragment, which only the browser sees, and any page may be opened with one.
import { onEachPage, visit } from "./navigation.js";

const LOOK = new URL("../../link", import.meta.url);
const hasGame = () => /^#G\d+-/i.test(location.hash);
let opened;

export function startLinks() {
  onEachPage(() => {
    if (!hasGame()) opened = null;
    if (opened !== location.hash) open();
  });
  addEventListener("hashchange", open);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-share]");
    if (button) share(button);
    const turn = event.target.closest("[data-steps] a");
    if (!turn) return;
    event.preventDefault();
    const entries = JSON.parse(turn.closest("[data-steps]").dataset.steps);
    const link = document.getElementById("replay").elements.link.value;
    look(link, { step: entries.indexOf(turn.hash.replace("#turn-", "")) + 1 });
  });
}

function open() {
  if (!hasGame()) return;
  opened = location.hash;
  look(opened.slice(1));
}

function look(link, more = {}) {
  return visit(`${LOOK}#${link}`, { method: "POST", body: new URLSearchParams({ link, ...more }), replace: true });
}

async function share(button) {
  const field = document.querySelector(button.dataset.share);
  field.select();
  if (navigator.share) return navigator.share({ url: field.value }).catch(() => null);
  await navigator.clipboard?.writeText(field.value).then(() => (button.textContent = button.dataset.copied));
}
