// Keeps one release of the site for use offline. The builder puts RELEASE above this, so a new release is a new service
// worker, which the browser holds back until it has every file and the old one is out of use.
//   RELEASE.files: path → { hash, type, parts: [[hash, bytes]], later }; a file is its parts, joined and unpacked by
//     xz-decompress, which is above this too. One that is marked `later` is fetched when it is first needed
//   RELEASE.pages: the first step of each path that Python answers
const ROOT = new URL(self.registration.scope);
const CACHE = `facegram ${ROOT.pathname}`;
const AT_ONCE = 4; // files
const PATIENCE_MS = 60_000; // for one part
const WORKER_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const fileUrl = (hash) => `${ROOT.href}kept/${hash}`;
const partUrl = (hash) => `${ROOT.href}parts/${hash}.bin`;

self.oninstall = (event) => event.waitUntil(downloadAll());
self.onactivate = (event) => event.waitUntil(dropOldFiles());
self.onmessage = (event) => event.data === "take over" && event.waitUntil(self.skipWaiting());

self.onfetch = (event) => {
  const url = new URL(event.request.url);
  if (!url.href.startsWith(ROOT.href)) return;
  const path = url.pathname.slice(ROOT.pathname.length);
  const isPage = RELEASE.pages.includes(path.split("/")[0]);
  if (path === "index.html") event.respondWith(Response.redirect(ROOT.href + url.search));
  else if (path === "host/worker.js") event.respondWith(confined(RELEASE.files[path]));
  else if (Object.hasOwn(RELEASE.files, path)) event.respondWith(kept(RELEASE.files[path]));
  else if (isPage) event.respondWith(event.request.mode === "navigate" ? firstScreen() : askPython(event));
};

async function downloadAll() {
  const files = [...new Map(Object.values(RELEASE.files).map((file) => [file.hash, file])).values()].filter(({ later }) => !later);
  const sizeOf = ({ parts }) => parts.reduce((sum, [, bytes]) => sum + bytes, 0);
  const total = files.reduce((sum, file) => sum + sizeOf(file), 0);
  let done = 0;
  const onPart = (bytes, arrived) => {
    done += bytes;
    return tellPages({ share: done / total, arrived });
  };
  const work = async () => {
    while (files.length) await kept(files.pop(), onPart);
  };
  // One failure must not cut short the parts that are still arriving.
  const failure = (await Promise.allSettled(Array.from({ length: AT_ONCE }, work))).find((each) => each.reason)?.reason;
  if (failure?.name === "QuotaExceededError") await tellPages({ full: true });
  if (failure) throw failure;
}

// Files are kept by their contents, so an update fetches only those that changed.
async function kept({ hash, type, parts }, onPart = () => {}) {
  const cache = await caches.open(CACHE);
  const found = await cache.match(fileUrl(hash));
  if (found) {
    for (const [, bytes] of parts) await onPart(bytes, false);
    return found;
  }
  const pieces = [];
  for (const [part, bytes] of parts) {
    const early = await cache.match(partUrl(part));
    pieces.push(early ? await early.arrayBuffer() : await download(part));
    if (!early && parts.length > 1) await cache.put(partUrl(part), new Response(pieces.at(-1)));
    await onPart(bytes, !early);
  }
  const whole = await new Response(new self["xz-decompress"].XzReadableStream(new Blob(pieces).stream())).arrayBuffer();
  await cache.put(fileUrl(hash), new Response(whole, { headers: { "Content-Type": type } }));
  for (const [part] of parts) await cache.delete(partUrl(part));
  return cache.match(fileUrl(hash));
}

async function download(part) {
  const reply = await fetch(partUrl(part), { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });
  const bytes = await reply.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!hash.startsWith(part)) throw new Error(`${reply.url} is missing or damaged.`);
  return bytes;
}

async function dropOldFiles() {
  // A still newer release may be arriving.
  if (self.registration.installing || self.registration.waiting) return;
  const cache = await caches.open(CACHE);
  const wanted = new Set(Object.values(RELEASE.files).map(({ hash }) => fileUrl(hash)));
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}

// A worker takes no policy from its page, and the host may set no headers.
async function confined(file) {
  return new Response(await (await kept(file)).blob(), { headers: { "Content-Type": file.type, "Content-Security-Policy": WORKER_POLICY } });
}

// It stands in for every page, so its links cannot stay relative.
async function firstScreen() {
  const page = await kept(RELEASE.files["index.html"]);
  return new Response((await page.text()).replaceAll('="./', `="${ROOT.pathname}`), { headers: { "Content-Type": page.headers.get("Content-Type") } });
}

async function askPython({ clientId, request }) {
  const page = await self.clients.get(clientId);
  if (!page) return Response.error();
  const body = request.method === "POST" ? await request.blob() : null;
  const { port1, port2 } = new MessageChannel();
  page.postMessage({ method: request.method, url: request.url, headers: Object.fromEntries(request.headers), body }, [port2]);
  let watching;
  const reply = await new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    // A page that has gone never answers, and an update cannot take over while this waits.
    watching = setInterval(async () => (await self.clients.get(clientId)) || resolve(null), 500);
  });
  clearInterval(watching);
  port1.close();
  return reply ? new Response(reply.body, reply) : Response.error();
}

async function tellPages(news) {
  for (const page of await self.clients.matchAll({ includeUncontrolled: true })) {
    if (page.url.startsWith(ROOT.href)) page.postMessage(news);
  }
}
