// Links, forms and Back fetch their page, so that the camera, the voice and the wake lock outlive a move.
import { whileBusy } from "./busy.js";
import { announce, clearMessage, showMessage, showOffline, words } from "./notes.js";
import { download, mustShare, saveFile, shareIfWaiting } from "./saving.js";
import { main, parsed, sentences, show } from "./showing.js";
import { isLocal, isPage, request } from "./transport.js";

export { onEachPage, onEachShowing } from "./showing.js";

const POLL_PATIENCE_MS = 4000;
const WAIT_S = 5; // the laptop may hold a poll this long, until the game changes
const VISIT_PATIENCE_MS = 120_000; // a backup of everything takes a while to begin
const LARGEST_BLOB = 200 * 2 ** 20; // bytes; the browser saves a larger file straight to disk
const addressOf = (url) => url.pathname + url.search;
let shownAt;
// A slow answer must not overwrite a later one.
let visits = 0;
let refreshes = 0;
let freshest = 0;
let held = new AbortController();

// Whether Back has changed the address, and its page has yet to arrive.
export const isBehind = () => shownAt !== addressOf(location);

export function startNavigation() {
  history.scrollRestoration = "manual";
  history.replaceState(history.state, "", withoutLanguage(location.href));
  shownAt = addressOf(location);
  arrive(history.state?.scroll);
  // On the window, so that any other listener comes first.
  addEventListener("click", followLink);
  addEventListener("submit", submitForm);
  addEventListener("popstate", () => (isBehind() ? catchUp() : arrive(history.state?.scroll)));
  addEventListener("pagehide", noteScroll);
  addEventListener("offline", () => held.abort());
}

function followLink(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const href = link.getAttribute("href");
  const url = new URL(href, location.href);
  const isOurs = url.protocol === location.protocol && url.host === location.host;
  const isMadeHere = url.protocol === "blob:" && mustShare;
  if (!(isOurs || isMadeHere) || href.startsWith("#") || link.hasAttribute("target")) return;
  event.preventDefault();
  if (shareIfWaiting(url.href)) clearMessage();
  else if (isMadeHere) shareMadeHere(link);
  else visit(url, { replace: url.searchParams.has("lang"), share: mustShare || "sendFile" in link.dataset });
}

async function shareMadeHere({ href, download: name }) {
  const blob = await (await fetch(href)).blob();
  saveFile(new File([blob], name, { type: blob.type }), href);
}

function submitForm(event) {
  if (event.defaultPrevented) return;
  const form = event.target;
  const method = form.getAttribute("method")?.toUpperCase() ?? "GET";
  if (method === "DIALOG") return;
  event.preventDefault();
  const url = new URL(form.getAttribute("action") ?? "", location.href);
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  if (method === "GET") url.search = fields;
  visit(url, method === "GET" ? {} : { method, body: fields, scroll: "inPlace" in form.dataset ? scrollY : undefined });
}

// Returns whether anything answered.
export function visit(address, { replace = false, scroll, share, ...options } = {}) {
  const url = new URL(address, location.href);
  const ticket = ++visits;
  held.abort();
  return whileBusy(async () => {
    const reply = await request(url, { ...options, patience: VISIT_PATIENCE_MS, read: pageOrFile });
    showOffline("page", !reply);
    if (!reply || ticket !== visits) return Boolean(reply);
    if (!isPage(reply)) return save(reply, url, share);
    const page = parsed(reply.content);
    if (!page.querySelector("main")) return fail();
    freshest = refreshes;
    clearMessage();
    if (!options.body || reply.ok) record(withoutLanguage(reply.url || url, url.hash), replace);
    show(page, () => arrive(scroll));
    return true;
  });
}

export const catchUp = () => visit(location.href, { replace: true, scroll: history.state?.scroll });

// Shows this page as it is now. Returns whether anything answered.
// With `keepTyping`, a form keeps what is in it. With `canWait`, the answer may be held until there is news.
export async function refresh({ keepTyping = false, canWait = false } = {}) {
  if (isBehind()) return catchUp();
  const ticket = ++refreshes;
  const { stamp } = main().dataset;
  held.abort();
  held = new AbortController();
  const signal = canWait ? held.signal : null;
  const reply = await fetchPage(location.href, stamp, signal);
  if (signal?.aborted) return true;
  if (!reply?.page || ticket <= freshest || isBehind()) return Boolean(reply);
  freshest = ticket;
  const said = sentences(main().querySelector("[data-say]"));
  if (reply.redirected) record(withoutLanguage(reply.url), true);
  if (keepTyping && !stamp && reply.ok) renew(reply.page.querySelector("main"));
  else show(reply.page);
  const news = sentences(main().querySelector("[data-say]"));
  if (news !== said) announce(news);
  return true;
}

// The reply has a `page` unless it is the one with this stamp. Given a `signal`, it waits for news until that aborts.
export async function fetchPage(url, stamp, signal = null) {
  const headers = stamp ? { "If-None-Match": `"${stamp}"` } : {};
  if (signal) headers.Prefer = `wait=${WAIT_S}`;
  const reply = await request(url, { headers, signal, patience: POLL_PATIENCE_MS + (signal ? WAIT_S * 1000 : 0) });
  if (!reply || reply.status >= 500) return null;
  const page = reply.status === 304 ? null : parsed(reply.content);
  return Object.assign(reply, { page: page?.querySelector("main") ? page : null });
}

function renew(fresh) {
  if (fresh.dataset.revision) main().dataset.revision = fresh.dataset.revision;
  const part = fresh.querySelector("[data-fresh]");
  if (part) main().querySelector("[data-fresh]")?.replaceWith(part);
}

function record(url, replace) {
  if (replace || url.href === location.href) history.replaceState(history.state, "", url);
  else {
    noteScroll();
    history.pushState(null, "", url);
  }
  shownAt = addressOf(location);
}

function noteScroll() {
  history.replaceState({ scroll: scrollY }, "");
}

// The choice is kept in a cookie. Left in the address, Back would undo a later one.
function withoutLanguage(address, hash) {
  const url = new URL(address);
  if (url.searchParams.has("lang")) url.searchParams.delete("lang");
  if (hash) url.hash = hash;
  return url;
}

function arrive(scroll) {
  const named = location.hash && document.getElementById(location.hash.slice(1));
  if (named) named.closest("details")?.setAttribute("open", "");
  if (named && !scroll) named.scrollIntoView();
  else scrollTo(0, scroll ?? 0);
}

function pageOrFile(reply) {
  if (isPage(reply)) return reply.text();
  const length = reply.headers.get("Content-Length") ?? reply.headers.get("Rough-Length");
  return length > LARGEST_BLOB && !isLocal ? reply.body.cancel() : reply.blob();
}

function save(reply, url, share) {
  if (!reply.ok) return fail();
  const disposition = reply.headers.get("Content-Disposition") ?? "";
  const encoded = disposition.match(/filename\*=UTF-8''([^;]+)/i)?.[1];
  const plain = disposition.match(/filename="?([^";]+)/i)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : (plain ?? url.pathname.split("/").pop());
  if (reply.content) saveFile(new File([reply.content], name, { type: reply.content.type }), url.href, share);
  else download(url.href, name);
  return true;
}

function fail() {
  showMessage(words.failed);
  return true;
}
