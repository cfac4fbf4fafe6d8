// Python, with the companion imported, and the kernels that its backends call.
import createPyodideModule from "../runtime/pyodide.asm.mjs";
import { loadPyodide } from "../runtime/pyodide.mjs";
import { free } from "./arrays.js";
import { unpack } from "./bundles.js";
import * as imaging from "./imaging.js";
import * as networks from "./networks.js";
import * as pictures from "./pictures.js";
import { keepSnapshot } from "./snapshots.js";

const BUNDLES = ["packages", "companion", "assets"];
const ENVIRONMENT = { PYTHONPATH: "/app:/packages", PYDANTIC_DISABLE_PLUGINS: "1" };
const KERNELS = { imaging: { ...imaging }, networks: { ...networks }, pictures: { open: pictures.open, asJpeg: pictures.asJpeg } };
const LENT = [KERNELS, ...Object.values(KERNELS)]; // all of ours that Python holds while it is only importing

// `kept` is the reply that holds a snapshot, if there is one.
export async function startPython(touchPoints, kept) {
  // Pyodide keeps wasm-GC off on iOS, where it crashes. It knows an iPad by this, which a worker is not told.
  navigator.maxTouchPoints ??= touchPoints;
  const [pyodide] = await Promise.all([imported(kept?.arrayBuffer()), networks.startNetworks(), pictures.startPictures()]);
  return pyodide;
}

async function imported(snapshot) {
  const bundles = BUNDLES.map((name) => fetch(new URL(`../runtime/${name}.bundle`, import.meta.url)).then((reply) => reply.arrayBuffer()));
  let paths;
  const pyodide = await loadPyodide({
    env: ENVIRONMENT,
    _loadSnapshot: snapshot,
    _makeSnapshot: !snapshot,
    _snapshotDeserializer: (index) => LENT[index],
    async fsInit(FS) {
      paths = (await Promise.all(bundles)).flatMap((bundle) => unpack(FS, new Uint8Array(bundle)));
    },
    async createPyodideModule(module) {
      // A snapshot holds the addresses of native modules. Loaded before Python runs, they lie in the same places each time.
      module.onRuntimeInitialized = () => {
        for (const path of paths) if (path.endsWith(".so")) module.loadDynamicLibrary(path, { nodelete: true });
      };
      await createPyodideModule(module);
      if (snapshot) module.growMemory((await snapshot).byteLength);
      return module;
    },
  });
  if (snapshot) {
    free(new Uint8Array(await snapshot));
    return pyodide;
  }
  pyodide.registerJsModule("kernels", KERNELS);
  pyodide.runPython("import gc; gc.disable(); import companion.hosts.browser.starting");
  keepSnapshot(() => pyodide.makeMemorySnapshot({ serializer: (held) => LENT.indexOf(held) }));
  return pyodide;
}
