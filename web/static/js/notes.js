// Messages at the foot of the screen. Their words come from the page, already translated.
const message = document.getElementById("message");
const progress = document.getElementById("progress");
const gallery = message.querySelector(".gallery");

message.querySelector(".round").addEventListener("click", clearMessage);

export const words = message.dataset;

export function showMessage(text, onGallery = null) {
  message.hidden = false;
  message.querySelector("span").textContent = text;
  gallery.hidden = !onGallery;
  gallery.onclick = onGallery;
}

export function clearMessage() {
  message.hidden = true;
}

export function showOffline(offline) {
  document.getElementById("offline").hidden = !offline;
}

// From 0 to 1 while a file is sent, then 1 while it is read; null when done.
export function showProgress(share) {
  progress.hidden = share === null;
  const label = progress.querySelector("span");
  const bar = progress.querySelector("progress");
  label.textContent = share < 1 ? label.dataset.sending : label.dataset.reading;
  if (share < 1) bar.value = share ?? 0;
  else bar.removeAttribute("value");
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
