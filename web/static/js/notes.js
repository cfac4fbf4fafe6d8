// Messages at the foot of the screen. Their words come from the page, already translated.
const byId = (id) => document.getElementById(id);
const unanswered = new Set();

// Looked up each time, since the notes are replaced when the language changes.
export const words = new Proxy({}, { get: (_, name) => byId("notes").dataset[name] });

document.addEventListener("click", (event) => event.target.closest("#message .round") && clearMessage());

// `wayOn` is the address of a page that gets round the trouble.
export function showMessage(text, onGallery = null, wayOn = null) {
  const message = byId("message");
  message.hidden = false;
  message.querySelector("span").textContent = text;
  Object.assign(message.querySelector(".gallery"), { hidden: !onGallery, onclick: onGallery });
  Object.assign(message.querySelector(".way-on"), { hidden: !wayOn, href: wayOn ?? "" });
}

export function clearMessage() {
  byId("message").hidden = true;
}

export const isOffline = (asker) => unanswered.has(asker);

// The note stays until everything that failed to get through has done so.
export function showOffline(asker, offline) {
  const was = unanswered.size > 0;
  if (offline) unanswered.add(asker);
  else unanswered.delete(asker);
  byId("offline").hidden = !unanswered.size;
  document.body.classList.toggle("offline", unanswered.size > 0);
  if (was !== unanswered.size > 0) document.dispatchEvent(new Event("outage"));
}

export function onOutage(task) {
  document.addEventListener("outage", () => task(unanswered.size > 0));
}

// From 0 to 1 while a file is sent, then 1 while it is read; null when done.
export function showProgress(share) {
  const progress = byId("progress");
  progress.hidden = share === null;
  const label = progress.querySelector("span");
  const bar = progress.querySelector("progress");
  label.textContent = share < 1 ? label.dataset.sending : label.dataset.reading;
  if (share < 1) bar.value = share ?? 0;
  else bar.removeAttribute("value");
}

export function announce(text) {
  byId("announcer").textContent = text;
}

// Lists what has not been sent. Each of `choices` is `{ text, send, discard }`.
export function showWaiting(summary, choices) {
  const [line, list] = [byId("waiting"), byId("unsent")];
  line.hidden = !summary;
  if (line.textContent !== summary) line.textContent = summary;
  const texts = choices.map(({ text }) => text).join("\n");
  if (list.dataset.texts === texts) return;
  list.dataset.texts = texts;
  list.hidden = !choices.length;
  list.replaceChildren(
    ...choices.map(({ text, send, discard }) => {
      const note = byId("unsent-note").content.firstElementChild.cloneNode(true);
      note.querySelector("span").textContent = text;
      note.querySelector(".send").onclick = send;
      note.querySelector(".discard").onclick = discard;
      return note;
    }),
  );
}
