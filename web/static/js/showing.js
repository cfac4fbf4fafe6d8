// Puts a page that the server rendered in place of the one that is shown. The document itself stays.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";

const MORPHING = {
  callbacks: {
    beforeNodeMorphed: (old, fresh) => !(old.id && old.id === fresh.id && old.hasAttribute("data-keep")),
    // The reader opens folds, and scripts set styles.
    beforeAttributeUpdated: (name) => name !== "open" && name !== "style",
  },
};
let kinds = [...document.body.classList];

export const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
export const main = () => document.querySelector("main");
export const screenOf = (root) => root.querySelector("[data-screen]")?.dataset.screen;

// Runs now, and whenever anything new is shown.
export function onEachShowing(task) {
  document.addEventListener("shown", () => task());
  task();
}

// Runs now, and for each new <main>.
export function onEachPage(task) {
  let known;
  onEachShowing(() => {
    if (known === main()) return;
    known = main();
    task();
  });
}

// `arrive` places the focus and the scroll on another page. Without it, this is the same page in a later state.
export function show(page, arrive = null) {
  const [old, fresh] = [main(), page.querySelector("main")];
  showSurroundings(page);
  if (!arrive && old.dataset.stamp && fresh.dataset.stamp && screenOf(old) === screenOf(fresh)) {
    // Whatever has the focus would be left as it is, with all inside it, and that may be the whole page.
    Idiomorph.morph(old, fresh, { ...MORPHING, ignoreActiveValue: document.activeElement.matches("input, textarea") });
  } else {
    const hadFocus = old.contains(document.activeElement);
    old.replaceWith(fresh);
    if (arrive || hadFocus) (fresh.querySelector("[autofocus]") ?? fresh).focus({ preventScroll: true });
    arrive?.();
  }
  document.dispatchEvent(new Event("shown"));
}

function showSurroundings(page) {
  document.title = page.title;
  document.body.classList.remove(...kinds);
  kinds = [...page.body.classList];
  document.body.classList.add(...kinds);
  Idiomorph.morph(document.querySelector("body > header"), page.querySelector("body > header"), MORPHING);
  if (document.documentElement.lang === page.documentElement.lang) return;
  document.documentElement.lang = page.documentElement.lang;
  document.getElementById("notes").replaceWith(page.getElementById("notes"));
}

// The words of an element, with a stop after each heading or paragraph. `innerText` works only on what is drawn.
export function sentences(element) {
  if (!element) return "";
  const parts = spoken(element).split("\0").map((part) => part.replace(/\s+/g, " ").trim());
  return parts
    .filter(Boolean)
    .map((part) => (/[.?!:…]$/.test(part) ? part : `${part}.`))
    .join(" ");
}

function spoken(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.textContent;
  const inside = [...node.childNodes].filter((child) => !child.matches?.("[aria-hidden=true], [hidden], svg, details > :not(summary), .starters, .by-type, .by-prop"));
  return inside.map(spoken).join("") + (node.matches("h2, h3, p, li, div, small") ? "\0" : "");
}
