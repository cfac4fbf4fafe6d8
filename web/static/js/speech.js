// Says the score aloud, if this is the phone that speaks. The words come from the game's page.
import { keepAwake } from "./awake.js";
import { isBusy } from "./busy.js";
import { device, game, isMine, onEachShowing, onEachState } from "./device.js";
import { recall, remember } from "./kept.js";
import { onOutage, words } from "./notes.js";
import { send } from "./outbox.js";
import { sentences } from "./showing.js";

const canSpeak = Boolean(window.speechSynthesis);
const OUTAGE_MS = 3000; // a shorter one is not worth interrupting a conversation for
// An iPhone speaks only in a document that has first spoken during a tap. Others need a tap of any kind.
let isAllowed = false;
let table = null;

export function startSpeech() {
  onEachState((root) => {
    table = root;
    keepAwake("voice", isMine("speaker"));
    if (root && canSpeak) sayWhatIsNew();
    showState();
  });
  onEachShowing(showState);
  if (!canSpeak) return;
  // Some browsers list their voices only a while after they are first asked.
  speechSynthesis.getVoices();
  document.addEventListener("click", (event) => {
    const isSwitch = event.target.closest("[data-sound]") && !isBusy();
    if (isSwitch && !(isMine("speaker") && !isAllowed)) {
      speechSynthesis.cancel();
      send(game.settings, JSON.stringify({ speaker: isMine("speaker") ? "" : takeVoice() }));
    } else if (isMine("speaker") && !isAllowed) {
      isAllowed = true;
      say(isSwitch ? `${words.soundOn} ${prompt()}` : "");
      showState();
    }
  });
  let timer;
  onOutage((isOut) => {
    clearTimeout(timer);
    const text = isMine("camera") ? words.keeping : words.away;
    if (isOut && isMine("speaker") && game.camera) timer = setTimeout(say, OUTAGE_MS, text);
  });
}

// To be called during a tap. Gives the name to send as the game's speaker.
export function takeVoice() {
  if (!canSpeak) return "";
  isAllowed = true;
  say(`${words.soundOn} ${prompt()}`);
  return device;
}

function showState() {
  for (const button of document.querySelectorAll("[data-sound]")) {
    button.hidden = !canSpeak;
    button.setAttribute("aria-pressed", isMine("speaker") && isAllowed);
  }
  document.getElementById("tap-for-sound").hidden = !canSpeak || !isMine("speaker") || isAllowed;
}

function prompt() {
  if (!table) return "";
  const asked = table.querySelector("[data-screen]:not([data-screen=provisional]) [data-say]");
  return sentences(table.querySelector("[data-part=prompt]") ?? asked);
}

function sayWhatIsNew() {
  // Kept across a reload, which is no news.
  const kept = recall("said");
  const said = kept?.page === game.page ? kept : { page: game.page };
  const news = table.querySelector("[data-part=news]");
  const isNews = news && news.dataset.key !== said.news;
  const isBack = said.trouble && !game.trouble && game.camera;
  const parts = [isBack && words.back, isNews && sentences(news), (isNews || prompt() !== said.prompt) && prompt()];
  if (game.trouble !== said.trouble) parts.push(game.trouble);
  remember("said", { ...said, news: news?.dataset.key ?? said.news, prompt: prompt() || said.prompt, trouble: game.trouble });
  if (!parts.some(Boolean) || !isMine("speaker")) return;
  // A total that has just been corrected must not be finished.
  speechSynthesis.cancel();
  say(parts.filter(Boolean).join(" "));
}

export function say(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  const { lang } = document.documentElement;
  utterance.lang = navigator.languages.find((tag) => tag.startsWith(lang)) ?? lang;
  const voice = voiceFor(utterance.lang);
  if (voice) utterance.voice = voice;
  speechSynthesis.speak(utterance);
}

// With none named, the system takes its default for the language. Any other may be one of Apple's joke voices.
// One is named only where that default could need the internet, since there may be none.
function voiceFor(tag) {
  const voices = speechSynthesis.getVoices().filter(({ lang }) => lang.startsWith(tag.slice(0, 2)));
  const local = voices.filter(({ localService }) => localService);
  if (local.length === voices.length) return null;
  return local.find((voice) => voice.default) ?? local.find(({ lang }) => lang.replace("_", "-") === tag) ?? local[0];
}
