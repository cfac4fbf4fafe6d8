// Answers requests with the Flask app, one at a time. No answer leaves before what it changed is stored.
import { copyFrom, free, takingArrays } from "./arrays.js";
import { Folder } from "./folder.js";
import { decodeAhead, decodeWanted, forgetPictures } from "./pictures.js";
import { startPython } from "./python.js";
import { dropSnapshot, keptSnapshot } from "./snapshots.js";
import { Storage, TakenOver } from "./storage.js";

const ROOT = new URL("..", import.meta.url);
const DATA = "/data";
const DELETING = /\/(delete|remove|bin\/empty)(\?|$)/;
const LARGEST_PLAIN = 2 ** 18; // bytes of a reply. Making a blob is slow, but the browser can keep a large one on its disk
// Each does a little, and returns whether there is more to do.
const CHORES = { warmUp: () => server.warm_up(), tidy: () => folder?.tidy() };
const { isTrial, touchPoints } = JSON.parse(self.name);
let folder; // none in a trial, which must leave the history alone
let server;
let queue = keptSnapshot().then(startOrAskForAnother);
queue.catch(stop);

class WorkerLost extends Error {} // the page starts another, and asks it again

async function startOrAskForAnother(snapshot) {
  try {
    await start(snapshot);
  } catch (error) {
    throw snapshot && (await dropSnapshot()) ? new WorkerLost(error) : error;
  }
}

async function start(snapshot) {
  const storage = isTrial ? null : new Storage(`facegram ${ROOT.pathname}`);
  const [pyodide, stored] = await Promise.all([startPython(touchPoints, snapshot), storage?.takeOver().then(() => storage.read())]);
  folder = storage && new Folder(pyodide.FS, DATA, storage);
  folder?.load(stored);
  postMessage({ progress: 0.4 });
  server = pyodide.pyimport("companion.hosts.browser.starting").started(ROOT.href, DATA);
}

self.onmessage = ({ data: { id, request, isRepeat } }) => {
  queue = queue.then(async () => postMessage({ id, reply: await (request.url ? answer(request, isRepeat) : CHORES[request]()) }));
  queue.catch(stop);
};

async function answer({ method, url, headers, body }, isRepeat) {
  const read = body instanceof Blob && (await decodeAhead(body));
  const sent = { size: body?.size ?? body?.length ?? 0, copy: takingArrays((start, { data }) => copyFrom(read || body, start, data)) };
  const ask = (verb) => {
    const parts = [];
    const write = takingArrays(({ data }) => parts.push(parts.length || data.length > LARGEST_PLAIN ? new Blob([data]) : data.slice()));
    const head = verb(method, url, JSON.stringify(headers), sent, write);
    return head && { ...JSON.parse(head), body: parts.length > 1 ? new Blob(parts) : (parts[0] ?? null) };
  };
  let reply = ask(server.answer);
  while (!reply) {
    await decodeWanted();
    reply = ask(server.answer);
  }
  forgetPictures();
  free(read);
  try {
    await save(DELETING.test(url));
  } catch (error) {
    if (error instanceof TakenOver) throw error;
    // Looking at a page promises nothing, so what that wrote can wait for the next save.
    if (method === "GET") return reply;
    // In WebKit, a worker that has lost its connection never gets another.
    if (error.name !== "QuotaExceededError" && !isRepeat) throw new WorkerLost(error);
    console.warn(error);
    server.close();
    folder.load(await folder.storage.read());
    server.open();
    return ask(server.refuse_unsaved);
  }
  return reply;
}

// The history comes before a quick start.
async function save(isDeleting) {
  try {
    await folder?.save(isDeleting);
  } catch (error) {
    if (error.name !== "QuotaExceededError" || !(await dropSnapshot())) throw error;
    await folder.save(isDeleting);
  }
}

async function stop(error) {
  if (error instanceof WorkerLost) return postMessage({ isLost: true });
  console.error(error);
  const stopped = error instanceof TakenOver ? "elsewhere" : error.type === "WrongAnswer" ? "wrong" : "failed";
  if (stopped !== "elsewhere") await dropSnapshot(); // in case that is what is wrong
  postMessage({ stopped, detail: String(error).trim().split("\n").at(-1) });
}
