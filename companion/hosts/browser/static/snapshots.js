// Most of a start would go on Python's imports. So the first start keeps Python's memory as it is after them.
import { free } from "./arrays.js";

const ROOT = new URL("..", import.meta.url);
const KEPT_AT = `${ROOT.href}kept/snapshot`;
const inCache = (use) => caches.open(`facegram ${ROOT.pathname}`).then(use);

// It fits only the files that it was made from, and Pyodide lays out its memory by what the browser can do.
const madeFrom = async () => `${await (await fetch(`${ROOT.href}runtime/fingerprint`)).text()} ${navigator.userAgent}`;

// A reply, or null.
export async function keptSnapshot() {
  const [kept, wanted] = await Promise.all([inCache((cache) => cache.match(KEPT_AT)), madeFrom()]);
  return kept?.headers.get("Made-From") === wanted ? kept : null;
}

// `make` runs at once. If this fails, as it does with no room, the next start is only as slow as this one.
export async function keepSnapshot(make) {
  try {
    const bytes = make();
    const reply = new Response(new Blob([bytes])); // WebKit's Response would not copy them
    free(bytes);
    reply.headers.set("Made-From", await madeFrom());
    await inCache((cache) => cache.put(KEPT_AT, reply));
  } catch (error) {
    console.warn(error);
  }
}

// Returns whether there was one.
export const dropSnapshot = () => inCache((cache) => cache.delete(KEPT_AT)).catch(() => false);
