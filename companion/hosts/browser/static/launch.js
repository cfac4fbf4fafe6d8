// The first screen's own script, which the builder puts inside it. Plain enough for a browser that can run nothing else.
(() => {
  const root = new URL(document.documentElement.dataset.root, location.href);
  const workerUrl = `${root.href}sw.js`;
  const STOPPED = `facegram stopped ${root.pathname}`;
  const LAST_STOP = `facegram last stop ${root.pathname}`;
  const agent = navigator.userAgent;
  const isApple = /iPhone|iPad|iPod/.test(agent) || (navigator.platform === "MacIntel" && navigator.maxTouchPoints > 1);
  const isInApp = /FBAN|FBAV|FB_IAB|Instagram/.test(agent);
  const isTest = new URLSearchParams(location.search).has("test");
  const RETRY_MS = 3000;
  // The smallest module that uses a vector: one function that drops a constant.
  const WITH_SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 9, 1, 7, 0, 65, 0, 253, 15, 26, 11];
  const NEEDS = {
    https: () => isSecureContext && location.protocol !== "file:",
    storage: () => indexedDB && localStorage.length >= 0,
    offline: () => !isSecureContext || (navigator.serviceWorker && caches && navigator.locks),
    // iOS 16.4 has SIMD, but computes wrongly with it.
    version: () => AbortSignal.timeout && !(isApple && /OS 16_4|Version\/16\.4/.test(agent)),
    webassembly: () => WebAssembly.validate(new Uint8Array(WITH_SIMD)) && WebAssembly.Tag,
    canvas: () => {
      const context = new OffscreenCanvas(2, 2).getContext("2d");
      context.fillStyle = "#c86400";
      context.fillRect(0, 0, 2, 2);
      // Browsers that resist fingerprinting give noise.
      return context.getImageData(0, 0, 2, 2).data.every((value, index) => Math.abs(value - [200, 100, 0, 255][index % 4]) < 8);
    },
  };
  const all = (selector) => Array.from(document.querySelectorAll(selector));

  function attempt(task) {
    try {
      return task();
    } catch (_) {
      return null;
    }
  }

  function chooseLanguage() {
    const kept = attempt(() => JSON.parse(localStorage.getItem(`facegram cookies ${root.pathname}`)).facegram_language);
    const liked = [new URLSearchParams(location.search).get("lang"), kept].concat(navigator.languages.map((tag) => tag.split("-")[0]));
    const offered = all("section").map((section) => section.lang);
    const language = liked.find((tag) => offered.includes(tag)) || "en";
    document.documentElement.lang = language;
    for (const section of all("section")) section.hidden = section.lang !== language;
    document.querySelector("link[rel=manifest]").href = `${root.href}${language}.webmanifest`;
  }

  function say(state, detail) {
    document.body.dataset.state = state;
    for (const each of all("[data-when]")) each.hidden = !each.dataset.when.split(" ").includes(state);
    for (const each of all("code")) each.textContent = detail || "";
  }

  function progress(share) {
    for (const bar of all("progress")) bar.value = share;
  }

  const changeOf = (worker) => new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));

  // The service worker keeps each part that arrives, so every try goes on from where the last broke off.
  async function download() {
    let trouble = "paused";
    navigator.serviceWorker.onmessage = ({ data }) => {
      if (data.full) trouble = "full";
      else {
        if (data.arrived) say("downloading");
        progress(data.share);
      }
    };
    say("downloading");
    for (;;) {
      const registration = await navigator.serviceWorker.register(workerUrl).catch((error) => {
        if (error.name === "SecurityError") throw error;
      });
      const worker = registration && (registration.active || registration.waiting || registration.installing);
      while (worker && !["activated", "redundant"].includes(worker.state)) await changeOf(worker);
      if (worker && worker.state === "activated") return;
      say(trouble);
      trouble = "paused";
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  // The new release takes over whole, and only for a new document.
  async function update(registration) {
    const worker = registration.waiting;
    if (worker) worker.postMessage("take over");
    while (worker && !["activated", "redundant"].includes(worker.state)) await changeOf(worker);
    location.reload();
  }

  // Reloading lets go of everything that the page held, such as the camera.
  function stop(reason, detail) {
    attempt(() => sessionStorage.setItem(STOPPED, JSON.stringify([reason, detail])));
    location.reload();
  }

  // The browser may make its offer before the rest of the page has arrived.
  let installOffer = null;
  addEventListener("beforeinstallprompt", (event) => {
    installOffer = event;
  });

  async function install() {
    await installOffer.prompt();
    installOffer = null;
  }

  // No way out works in every version of those apps, so the page also says how to do it by hand.
  function wayOut() {
    if (!isApple) return `intent:${location.href.slice(location.protocol.length)}#Intent;scheme=https;end`;
    return /Instagram/.test(agent) ? `instagram://extbrowser/?url=${encodeURIComponent(location.href)}` : `x-safari-${location.href}`;
  }

  // A tab that is killed cannot say so. It leaves this note, which any other end takes away.
  function noteCrashUntilStarted() {
    const crash = JSON.stringify(["crashed", ""]);
    const started = () => sessionStorage.getItem(STOPPED) === crash && sessionStorage.removeItem(STOPPED);
    attempt(() => sessionStorage.setItem(STOPPED, crash));
    addEventListener("pagehide", started);
    return started;
  }

  async function test() {
    const { startTrial } = await import(`${root.href}host/trial.js`);
    startTrial(document.querySelector("section:not([hidden])"), { lastStop: sessionStorage.getItem(LAST_STOP) });
    say("test");
  }

  async function launch() {
    const controller = attempt(() => navigator.serviceWorker.controller);
    // Games that were played there already must stay within reach.
    if (isInApp && !controller) {
      for (const link of all("[data-way-out]")) link.href = wayOut();
      return say("in-app");
    }
    const lacking = Object.keys(NEEDS).filter((need) => !attempt(NEEDS[need]));
    for (const each of all("[data-need]")) each.hidden = !lacking.includes(each.dataset.need);
    if (lacking.length) return say("lacking");
    const stopped = JSON.parse(sessionStorage.getItem(STOPPED));
    sessionStorage.removeItem(STOPPED);
    if (stopped) {
      attempt(() => sessionStorage.setItem(LAST_STOP, stopped.join(" ")));
      return say(stopped[0], stopped[1]);
    }
    // This copy came from the network, and may be of another release than the one that is stored.
    if (!controller || controller.scriptURL !== workerUrl) return download().then(() => location.reload());
    if (isTest) return test();
    say("starting");
    const started = noteCrashUntilStarted();
    progress(0.1);
    const registration = await navigator.serviceWorker.getRegistration();
    const { start } = await import(`${root.href}host/start.js`);
    const offers = { install, installOffer: () => installOffer, update: () => update(registration) };
    return start(Object.assign({ progress, stop, started, isApple, isInApp }, offers), registration);
  }

  chooseLanguage();
  for (const button of all("button[data-when]")) button.onclick = () => location.reload();
  launch().catch((error) => say("failed", String(error)));
})();
