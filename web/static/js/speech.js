// Says the score aloud, if this is the phone that speaks. The words come from the page.
import { device, isMine, onEachShowing } from "./device.js";
import { recall, remember } from "./kept.js";
import { isBusy, send } from "./outbox.js";

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

export function startSpeech() {
  const settings = document.getElementById("watching")?.dataset.settings;
  if (!settings || !window.speechSynthesis) return;
  document.addEventListener("click", (event) => {
    const sound = event.target.closest("[data-sound]")?.dataset.sound;
    if (!sound || isBusy()) return;
    speechSynthesis.cancel();
    // An iPhone speaks only on a page that has first spoken during a tap.
    if (sound === "check") say(`${document.getElementById("speech").dataset.check} ${prompt()}`);
    send(settings, JSON.stringify({ speaker: sound === "check" ? device : "" }));
  });
  onEachShowing(sayWhatIsNew);
}

function prompt() {
  const shown = document.querySelector(".screen:not([data-screen=provisional]) [data-say]")?.innerText;
  return tidy(document.querySelector("[data-part=prompt]")?.textContent ?? shown?.replace(/([.?!:])?\n+/g, (_, mark) => `${mark ?? "."} `));
}

function sayWhatIsNew() {
  // Kept across pages, since a correction is made on another.
  const kept = recall("said");
  const said = kept?.page === location.pathname ? kept : { page: location.pathname };
  const news = document.querySelector("[data-part=news]");
  const isNews = news && news.dataset.key !== said.news;
  const parts = [isNews && tidy(news.textContent), (isNews || prompt() !== said.prompt) && prompt()].filter(Boolean);
  remember("said", { ...said, news: news?.dataset.key ?? said.news, prompt: prompt() || said.prompt });
  if (!parts.length || !isMine("speaker")) return;
  // A total that has just been corrected must not be finished.
  speechSynthesis.cancel();
  say(parts.join(" "));
}

function say(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  const { lang } = document.documentElement;
  // The best voices need the internet, and there may be none.
  const voices = speechSynthesis.getVoices().filter((voice) => voice.localService && voice.lang.startsWith(lang));
  utterance.lang = navigator.languages.find((tag) => tag.startsWith(lang)) ?? lang;
  utterance.voice = voices.find((voice) => voice.lang.replace("_", "-") === utterance.lang) ?? voices[0] ?? null;
  speechSynthesis.speak(utterance);
}
