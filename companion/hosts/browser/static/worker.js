// Answers requests with the Flask app, one at a time. No answer leaves before what it changed is stored.
import { Folder } from "./folder.js";
import { decodeAhead, decodeWanted, keepOnlyFrames } from "./pictures.js";
import { startPython } from "./python.js";
import { Storage, TakenOver } from "./storage.js";

const ROOT = new URL("..", import.meta.url);
const DATA = "/data";
const DELETING = /\/(delete|remove|bin\/empty)(\?|$)/;
const { isTrial, touchPoints } = JSON.parse(self.name);
let folder; // none in a trial, which must leave the history alone
let server;
let queue = start();
queue.catch(stop);

class StorageLost extends Error {}

async function start() {
  const storage = isTrial ? null : new Storage(`facegram ${ROOT.pathname}`);
  const [pyodide] = await Promise.all([startPython(touchPoints), storage?.takeOver()]);
  folder = storage && new Folder(pyodide.FS, DATA, storage);
  await folder?.load();
  postMessage({ progress: 0.4 });
  server = pyodide.pyimport("companion.hosts.browser.starting").started(ROOT.href, DATA);
}

self.onmessage = ({ data: { id, request, isRepeat } }) => {
  queue = queue.then(async () => postMessage({ id, reply: await (request.url ? answer(request, isRepeat) : server[request]()) }));
  queue.catch(stop);
};

async function answer({ method, url, headers, body }, isRepeat) {
  const picture = body && (await decodeAhead(body));
  const sent = {
    size: body?.size ?? 0,
    part: (from, to) => picture?.subarray(from, to) ?? new Uint8Array(new FileReaderSync().readAsArrayBuffer(body.slice(from, to))),
  };
  const ask = (verb) => {
    const parts = [];
    const head = verb(method, url, JSON.stringify(headers), sent, (part) => parts.push(new Blob([part.toJs()])));
    return head && { ...JSON.parse(head), body: new Blob(parts) };
  };
  let reply = ask(server.answer);
  while (!reply) {
    await decodeWanted();
    reply = ask(server.answer);
  }
  keepOnlyFrames();
  // Frees it now. This works only for an array that no browser API has seen: for others, it just delays collection.
  picture?.buffer.transfer?.(0);
  try {
    await folder?.save(DELETING.test(url));
  } catch (error) {
    if (error instanceof TakenOver) throw error;
    // Looking at a page promises nothing, so what that wrote can wait for the next save.
    if (method === "GET") return reply;
    // In WebKit, a worker that has lost its connection never gets another.
    if (error.name !== "QuotaExceededError" && !isRepeat) throw new StorageLost(error);
    console.warn(error);
    server.close();
    await folder.load();
    server.open();
    return ask(server.refuse_unsaved);
  }
  return reply;
}

function stop(error) {
  if (error instanceof StorageLost) return postMessage({ isLost: true });
  console.error(error);
  const stopped = error instanceof TakenOver ? "elsewhere" : error.type === "WrongAnswer" ? "wrong" : "failed";
  postMessage({ stopped, detail: String(error).trim().split("\n").at(-1) });
}
