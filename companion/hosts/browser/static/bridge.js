// Stands in for the network: what the page would ask of a laptop, it asks of Python in a worker.
const ROOT = new URL("..", import.meta.url);
const COOKIES = `facegram cookies ${ROOT.pathname}`;
const WITHOUT_BODY = [204, 304];
const MOST_REDIRECTS = 10;

// A trial has a history of its own, which is not stored.
export function startBridge(report, isTrial = false) {
  const unanswered = new Map();
  let count = 0;
  let worker;
  const startWorker = () => {
    const name = JSON.stringify({ isTrial, touchPoints: navigator.maxTouchPoints });
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
    worker.onerror = ({ message }) => report({ stopped: "failed", detail: message });
    worker.onmessage = ({ data }) => {
      if (data.isLost) {
        worker.terminate();
        startWorker();
      } else if (data.id) {
        unanswered.get(data.id).resolve(data.reply);
        unanswered.delete(data.id);
      } else report(data);
    };
    for (const [id, { request }] of unanswered) worker.postMessage({ id, request, isRepeat: true });
  };
  startWorker();
  const ask = (request) =>
    new Promise((resolve) => {
      unanswered.set(++count, { request, resolve });
      worker.postMessage({ id: count, request });
    });

  // Pictures in the page are asked for through the service worker.
  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => port?.postMessage(await ask(asSent(data)));

  const fromNetwork = window.fetch;
  window.fetch = async (...given) => {
    const request = new Request(...given);
    if (!isPythons(request.url)) return fromNetwork(request);
    const body = request.method === "POST" ? await bodyOf(request, given[1]?.body) : null;
    let asked = { method: request.method, url: request.url.split("#")[0], headers: Object.fromEntries(request.headers), body };
    for (let redirects = 0; ; redirects++) {
      const { status, headers: listed, body } = await ask(asSent(asked));
      keepCookies(listed);
      const headers = new Headers(listed);
      if (headers.has("Location") && redirects < MOST_REDIRECTS) {
        asked = { method: "GET", url: new URL(headers.get("Location"), asked.url).href, headers: {} };
        if (!isPythons(asked.url)) return fromNetwork(asked.url);
        continue;
      }
      request.signal.throwIfAborted();
      const reply = new Response(WITHOUT_BODY.includes(status) ? null : body, { status, headers });
      return Object.defineProperties(reply, { url: { value: asked.url }, redirected: { value: redirects > 0 } });
    }
  };
  const stop = () => {
    worker.terminate();
    window.fetch = fromNetwork;
  };
  return { warmUp: () => ask("warmUp"), tidy: () => ask("tidy"), stop };
}

// A file is not copied: a backup may be larger than memory, and Python reads it a part at a time.
async function bodyOf(request, given) {
  if (given instanceof Blob) return given;
  const isText = typeof given === "string" || given instanceof URLSearchParams;
  return isText ? new TextEncoder().encode(given) : request.blob();
}

// The rest are files, which the service worker or the static host has.
const isPythons = (url) => url.startsWith(ROOT.href) && !/^(static\/|printed\/|[^/?]+\.(zip|txt)$)/.test(url.slice(ROOT.href.length));

function asSent(request) {
  const cookie = Object.entries(cookies()).map((pair) => pair.join("="));
  return { ...request, headers: { ...request.headers, cookie: cookie.join("; "), "accept-language": navigator.languages.join() } };
}

// A reply that never crossed a network cannot set a real cookie.
const cookies = () => JSON.parse(localStorage.getItem(COOKIES) ?? "{}");

function keepCookies(headers) {
  const set = headers.filter(([name]) => name === "Set-Cookie").map(([, value]) => value.split(";")[0].split("="));
  try {
    if (set.length) localStorage.setItem(COOKIES, JSON.stringify({ ...cookies(), ...Object.fromEntries(set) }));
  } catch {
    // With no room, the page follows the phone's language.
  }
}
