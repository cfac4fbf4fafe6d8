// Brings to life the templates in web/templates/site: how safe the history is, backups, installing and updating.
const ROOT = new URL("..", import.meta.url);
const [BACKED_UP, STAYS] = ["backed up", "stays in the tab"].map((name) => `facegram ${name} ${ROOT.pathname}`);
const BACKUP = `${ROOT.href}export/backup.zip`;
const all = (name) => document.querySelectorAll(`[data-site~="${name}"]`);
const isInstalled = () => navigator.standalone || matchMedia("(display-mode: standalone)").matches;
let askedToPersist = false;

export function startNotices(launcher, registration) {
  const { isApple, isInApp } = launcher;
  const isInIphoneTab = isApple && !isInApp && !isInstalled();
  const isInMacTab = !isApple && navigator.vendor?.startsWith("Apple") && !isInstalled();
  const show = async () => {
    const isLed = isInIphoneTab && !localStorage.getItem(STAYS);
    document.body.classList.toggle("led-home", isLed);
    const states = {
      update: registration.waiting,
      install: launcher.installOffer() && !isInstalled(),
      "in-app": isInApp,
      "lead-home": isLed,
      "iphone-tab": isInIphoneTab,
      "keep-links": isInIphoneTab || isInApp,
      "iphone-app": isApple && isInstalled(),
      "mac-tab": isInMacTab,
      "can-back-up": !isInApp,
      "no-backup": !localStorage.getItem(BACKED_UP),
      "last-backup": localStorage.getItem(BACKED_UP),
    };
    for (const [name, holds] of Object.entries(states)) reveal(name, holds);
    for (const each of all("backup-day")) each.textContent = dayOf(states["last-backup"]);
    // Some browsers put the question to the user, so it waits until there is a game to lose.
    if (!askedToPersist && document.querySelector("[data-screen], [data-site~=protected]")) {
      askedToPersist = true;
      navigator.storage?.persist?.().then(show);
    }
    if (isInApp || isInIphoneTab || isInMacTab) return;
    const isProtected = await navigator.storage?.persisted?.();
    reveal("protected", isProtected);
    reveal("unprotected", !isProtected);
  };
  const actions = { update: launcher.update, install: launcher.install, stay: () => localStorage.setItem(STAYS, "yes") };
  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-site-action]");
    if (!button) return;
    button.disabled = true;
    try {
      await actions[button.dataset.siteAction]();
    } finally {
      button.disabled = false;
      show();
    }
  });
  // Another app's browser drops a download without a word.
  document.addEventListener("saved", ({ detail: url }) => {
    if (url === BACKUP && !isInApp) localStorage.setItem(BACKED_UP, new Date().toISOString());
    show();
  });
  document.addEventListener("shown", show);
  const watch = () => registration.installing?.addEventListener("statechange", show);
  registration.addEventListener("updatefound", watch);
  watch();
  addEventListener("beforeinstallprompt", show);
  // An installed app can stay open for weeks. Offline, the check just fails.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
  show();
}

function reveal(name, holds) {
  for (const each of all(name)) each.hidden = !holds;
}

const dayOf = (time) => (time ? new Date(time).toLocaleDateString(document.documentElement.lang, { dateStyle: "long" }) : "");
