// Hands a file to the user. An iPhone's home-screen app may save nothing from a download, so there it is shared.
import { showMessage, words } from "./notes.js";

const KEEP_MS = 120_000;
let waiting = null; // a file that took so long to make that sharing it needs another tap

export const mustShare = Boolean(navigator.standalone);

// Listeners hear "saved", with the file's address, unless the user backed out.
export async function saveFile(file, url, share = mustShare) {
  waiting = null;
  const canShare = share && navigator.canShare?.({ files: [file] });
  const isLate = navigator.userActivation?.isActive === false;
  const refusal = !canShare ? "unshared" : isLate ? "late" : await navigator.share({ files: [file] }).catch((error) => error.name);
  if (refusal === "AbortError") return;
  if (refusal === "late" || (canShare && refusal && mustShare)) {
    waiting = { file, url };
    return showMessage(words.tapAgain);
  }
  // Android's share sheet takes no ZIP files.
  if (refusal) download(URL.createObjectURL(file), file.name);
  document.dispatchEvent(new CustomEvent("saved", { detail: url }));
}

// Returns whether the file of that address was waiting for this tap.
export function shareIfWaiting(url) {
  const isWaiting = waiting?.url === url;
  if (isWaiting) saveFile(waiting.file, url, true);
  return isWaiting;
}

export function download(href, name) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

// It would miss what is played after it.
document.addEventListener("shown", () => {
  waiting = null;
});
