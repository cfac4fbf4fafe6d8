// Stands in for the network: what the page would ask of a laptop, it asks of Python in a worker.
const ROOT = new URL("..", import.meta.url);
const COOKIES = `facegram cookies ${ROOT.pathname}`;
const IMPORT = `${ROOT.href}api/import`;
const WITHOUT_BODY = [204, 304];
const MOST_REDIRECTS = 10;

export function startBridge(report) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => report(data);
  worker.onerror = ({ message }) => report({ stopped: "failed", detail: message });
  const post = (message, port) => worker.postMessage(message, message?.body instanceof ArrayBuffer ? [port, message.body] : [port]);
  const ask = (message) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        resolve(data);
      };
      post(message, port2);
    });

  // Pictures in the page are asked for through the service worker.
  navigator.serviceWorker.onmessage = ({ data, ports: [port] }) => port && post(asSent(data), port);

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
  return { warmUp: () => ask(null), stop: () => worker.terminate() };
}

// A backup may be larger than memory, so Python reads it from the file, a part at a time.
const bodyOf = (request, given) => (given instanceof Blob && request.url.startsWith(IMPORT) ? given : request.arrayBuffer());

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
