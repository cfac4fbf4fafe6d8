// Sends requests in order, each until it is answered. Each has an id, so one that arrives twice counts once.
// Nothing leaves the outbox unsent, except by a tap on Discard or with a message to whoever has just made it.
import { setBusy } from "./busy.js";
import { inStore, randomName } from "./kept.js";
import { refresh, visit } from "./navigation.js";
import { clearMessage, isOffline, showMessage, showOffline, showProgress, showWaiting, words } from "./notes.js";
import { main, screenOf } from "./showing.js";
import { isLocal, isReachable, pause, post } from "./transport.js";

export { isBusy } from "./busy.js";

const RETRY_MS = 1000;
const SILENCE_MS = 45_000;
const STALE_MS = 60 * 60 * 1000; // after which the game has probably gone on without it
const MOST_BREAKS = 10; // of one request, while others get through
const inOutbox = (use) => inStore("outbox", use);
const letters = [];
const outcomes = new Map();
const troubles = new Map(); // why a letter is set aside for its owner to decide
const doubted = new Map(); // the revision at which the laptop asked whether a letter is wanted
const behind = new Map(); // the doubted letter for which one waits, since its answer decides whose turn is next
let running = null;

// Resolves to whether it was accepted. `isTurn` marks a photo or a move, which may wait in line behind others.
export async function send(url, body, next, { id = randomName(), label, at = Date.now(), isTurn = false } = {}) {
  const { match } = main().dataset;
  const letter = { id, url, body, next, page: location.pathname, at, label, match, isTurn };
  const ahead = letters.filter(isDue);
  if (isOffline("outbox") && !mayJoin(letter, ahead)) return false;
  letter.delayed = ahead.length > 0;
  // Each letter ahead moves the game on by one revision. Any other change is another phone's.
  const last = ahead.filter((other) => other.match === match && seenBy(other)).at(-1);
  if (last && seenBy(letter)) setSeen(letter, Number(seenBy(last)) + 1);
  const outcome = new Promise((resolve) => outcomes.set(letter, resolve));
  clearMessage();
  setBusy(letter, true);
  await inOutbox((outbox) => outbox.put(letter));
  letters.push(letter);
  run();
  setBusy(letter, false);
  return outcome;
}

const seenBy = (letter) => new URL(letter.url, location.href).searchParams.get("seen");

function setSeen(letter, revision) {
  const url = new URL(letter.url, location.href);
  url.searchParams.set("seen", revision);
  letter.url = url.href;
}

// An answer is about the screen that is shown, which will have changed by the time that it is sent.
function mayJoin(letter, ahead) {
  if (!letter.isTurn) showMessage(words.notNow);
  return letter.isTurn && (ahead.at(-1)?.body !== letter.body || confirm(words.twice));
}

export async function resendLeftovers() {
  const kept = (await inOutbox((outbox) => outbox.getAll())) ?? [];
  const left = kept.filter(({ id }) => !letters.some((letter) => letter.id === id));
  letters.unshift(...left.sort((one, other) => one.at - other.at).map((letter) => ({ ...letter, delayed: true })));
  // With no network to fail, it was left because the tab died, and it may be what killed it. Those behind it wait too.
  for (const letter of isLocal ? letters.slice(0, left.length) : []) troubles.set(letter, words.cutOff);
  run();
  await running;
}

function isDue(letter) {
  const isStale = Date.now() - (letter.confirmed ?? letter.at) > STALE_MS;
  if (isStale && !troubles.has(letter)) troubles.set(letter, words.old);
  return !troubles.has(letter) && !letters.includes(behind.get(letter));
}

function run() {
  if (!running && letters.some(isDue)) running = deliverAll();
  list();
}

async function deliverAll() {
  for (let letter = letters.find(isDue); letter; letter = letters.find(isDue)) {
    setBusy("outbox", !isOffline("outbox"));
    const reply = await attempt(letter);
    const isAway = !reply || reply.status === 408;
    showOffline("outbox", isAway);
    setBusy("outbox", !isAway);
    if (isAway) await waitAfterBreak(letter);
    else await settle(letter, reply);
    showProgress(null);
    list();
  }
  showOffline("outbox", false);
  setBusy("outbox", false);
  running = null;
  list();
}

async function attempt({ id, url, body, at, isTurn, delayed }) {
  const address = new URL(url, location.href);
  // A turn that had to wait was made blind, so the laptop puts it in its place by its age.
  if (isTurn && delayed) address.searchParams.delete("revision");
  // By this phone's own clock, so it does not matter how wrong that is.
  if (address.searchParams.has("seen")) address.searchParams.set("age", Math.max(Date.now() - at, 0) / 1000);
  const isFile = typeof body !== "string";
  const onProgress = isFile ? (share) => (share || !isOffline("outbox")) && showProgress(share) : null;
  const reply = await post(address.href, body, { id, patience: SILENCE_MS, onProgress });
  // Chrome fails in the same way when a picked file has changed as when nothing answers.
  if (reply || !isFile || (await isReadable(body))) return reply;
  return { status: 0, answer: { error: words.changed } };
}

async function isReadable(file) {
  return Boolean(await file.slice(0, 1).arrayBuffer().catch(() => null));
}

async function waitAfterBreak(letter) {
  for (const waiting of letters) waiting.delayed = true;
  showProgress(null);
  list();
  await pause(RETRY_MS);
  letter.breaks = (await isReachable()) ? (letter.breaks ?? 0) + 1 : 0;
  if (letter.breaks >= MOST_BREAKS) troubles.set(letter, words.breaks);
}

async function settle(letter, { status, answer }) {
  const ok = status === 200;
  const error = answer?.error ?? words.failed;
  if (status === 409 && answer?.revision) doubt(letter, error, answer.revision);
  else if (ok || !letter.delayed) await remove(letter);
  else troubles.set(letter, error);
  if (ok && answer?.ending && !answer.draft && answer.screen !== "share") holdAfterEnd(letter);
  const next = ok && letter.page === location.pathname && (letter.next ?? answer?.next);
  if (next && next !== location.pathname + location.search) await visit(next);
  else if (ok || status === 409 || (status === 422 && letter.isTurn)) {
    // What is half filled in outlives a refusal, and a letter from another page. Any other page must name who is next now.
    const isHalfDone = Boolean(main().querySelector("form, #rack"));
    await refresh({ keepTyping: isHalfDone && (!ok || letter.page !== location.pathname) });
    if (ok && screenOf(main())) scrollTo(0, 0);
  }
  if (!ok && !letter.delayed) showMessage(error, null, answer?.way_on);
  outcomes.get(letter)?.(ok);
  outcomes.delete(letter);
}

function doubt(letter, why, revision) {
  letter.delayed = true;
  troubles.set(letter, `${why} ${words.ifScored}`);
  doubted.set(letter, revision);
  for (const later of letters.slice(letters.indexOf(letter) + 1)) if (later.match === letter.match) behind.set(later, letter);
}

function holdAfterEnd(sent) {
  for (const letter of letters.filter(({ match, isTurn }) => isTurn && match === sent.match)) troubles.set(letter, words.over);
}

async function remove(letter) {
  letters.splice(letters.indexOf(letter), 1);
  for (const notes of [troubles, doubted, behind]) notes.delete(letter);
  await inOutbox((outbox) => outbox.delete(letter.id));
}

function list() {
  const name = ({ label, body }) => label || (typeof body === "string" ? words.action : words.photo);
  const waiting = letters.filter((letter) => letter.delayed && !troubles.has(letter));
  document.body.classList.toggle("blind", waiting.some((letter) => letter.isTurn && isDue(letter)));
  const time = new Intl.DateTimeFormat(document.documentElement.lang, { weekday: "short", hour: "numeric", minute: "2-digit" });
  showWaiting(
    waiting.length ? `${words.waiting} ${waiting.map(name).join(", ")}` : "",
    [...troubles].map(([letter, trouble]) => ({
      text: `${words.unsent} ${name(letter)} (${time.format(letter.at)}). ${trouble}`,
      send: () => sendAnyway(letter),
      discard: () => remove(letter).then(run),
    })),
  );
}

function sendAnyway(letter) {
  if (doubted.has(letter)) setSeen(letter, doubted.get(letter));
  Object.assign(letter, { confirmed: Date.now(), breaks: 0 });
  troubles.delete(letter);
  run();
}
