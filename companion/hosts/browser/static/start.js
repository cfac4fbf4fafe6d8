// Starts Python, and puts its page in place of the first screen. This document then lasts for the whole visit.
import { startBridge } from "./bridge.js";
import { startNotices } from "./notices.js";

const ROOT = new URL("..", import.meta.url);

export async function start(launcher, registration) {
  let bridge;
  const stop = (reason, detail) => {
    bridge?.stop();
    launcher.stop(reason, detail);
  };
  await takeLock(() => stop("elsewhere"));
  // Only at the home screen, so that a reload in the middle of a game changes nothing.
  if (registration.waiting && location.pathname === ROOT.pathname) return launcher.update();
  bridge = startBridge(({ progress, stopped, detail }) => (stopped ? stop(stopped, detail) : launcher.progress(progress)));
  const reply = await fetch(location.href);
  history.replaceState(history.state, "", reply.url + location.hash);
  await show(new DOMParser().parseFromString(await reply.text(), "text/html"));
  startNotices(launcher, registration);
  while (await bridge.warmUp());
  launcher.started();
  document.documentElement.dataset.warm = "";
  while (await bridge.tidy());
}

// The newest tab wins: on a phone, the one that has the lock is usually forgotten in the background.
function takeLock(onLost) {
  return new Promise((resolve) => {
    const hold = () => new Promise(() => resolve());
    navigator.locks.request(`facegram ${ROOT.pathname}`, { steal: true }, hold).catch(onLost);
  });
}

async function show(page) {
  const links = [...page.querySelectorAll("link[rel=stylesheet]")];
  const scripts = [...page.querySelectorAll("script[type=module]")].map((script) => script.getAttribute("src"));
  const styled = links.map((link) => new Promise((resolve) => Object.assign(link, { onload: resolve, onerror: resolve })));
  document.head.append(...links);
  await Promise.all(styled);
  document.querySelector("style").remove();
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.documentElement.dataset.host = "browser";
  document.body = page.body;
  for (const script of scripts) await import(new URL(script, location.href));
}
