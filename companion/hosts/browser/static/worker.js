// Answers requests with the Flask app, one at a time. No answer leaves before what it changed is stored.
import { Folder } from "./folder.js";
import { decodeAhead, keepOnlyFrames } from "./pictures.js";
import { python } from "./python.js";
import { Storage, TakenOver } from "./storage.js";

const ROOT = new URL("..", import.meta.url);
const DATA = "/data";
const SMALLEST_PICTURE = 64; // bytes
const DELETING = /\/(delete|remove|bin\/empty)(\?|$)/;
let folder;
let server;
let queue = start();
queue.catch(stop);

async function start() {
  const pyodide = await python;
  folder = new Folder(pyodide.FS, DATA, new Storage(`facegram ${ROOT.pathname}`));
  await folder.load();
  postMessage({ progress: 0.4 });
  server = pyodide.pyimport("companion.hosts.browser.server").Server(ROOT.href, DATA);
}

self.onmessage = ({ data: request, ports: [port] }) => {
  queue = queue.then(async () => {
    const reply = await (request ? answer(request) : server.warm_up());
    port.postMessage(reply);
  });
  queue.catch(stop);
};

async function answer({ method, url, headers, body }) {
  const bytes = new Uint8Array(body instanceof Blob ? 0 : (body ?? 0));
  const sent = {
    size: body instanceof Blob ? body.size : bytes.length,
    part: (from, to) => (body instanceof Blob ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(body.slice(from, to))) : bytes.subarray(from, to)),
  };
  if (mayBePicture(bytes)) await decodeAhead(bytes);
  const ask = (verb) => {
    const parts = [];
    const head = JSON.parse(verb(method, url, JSON.stringify(headers), sent, (part) => parts.push(new Blob([part.toJs()]))));
    return { ...head, body: new Blob(parts) };
  };
  const reply = ask(server.answer);
  if (mayBePicture(bytes)) keepOnlyFrames();
  try {
    await folder.save(DELETING.test(url));
  } catch (error) {
    if (error instanceof TakenOver) throw error;
    // Looking at a page promises nothing, so what that wrote can wait for the next save.
    if (method === "GET") return reply;
    console.warn(error);
    server.close();
    folder.restore();
    server.open();
    return ask(server.refuse_unsaved);
  }
  return reply;
}

// JSON and ZIP files are the only other things sent.
const mayBePicture = (bytes) => bytes.length >= SMALLEST_PICTURE && !"{P".includes(String.fromCharCode(bytes[0]));

function stop(error) {
  console.error(error);
  postMessage({ stopped: error instanceof TakenOver ? "elsewhere" : "failed", detail: String(error).trim().split("\n").at(-1) });
}
