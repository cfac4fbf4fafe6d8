// Python, with the companion and the kernels that its backends call.
import { loadPyodide } from "../runtime/pyodide.mjs";
import { unpack } from "./bundles.js";
import * as imaging from "./imaging.js";
import * as networks from "./networks.js";
import * as pictures from "./pictures.js";

const BUNDLES = ["packages", "companion", "assets"];
const ENVIRONMENT = { PYTHONPATH: "/app", PYDANTIC_DISABLE_PLUGINS: "1" };

export async function startPython(touchPoints) {
  // Pyodide keeps wasm-GC off on iOS, where it crashes. It knows an iPad by this, which a worker is not told.
  navigator.maxTouchPoints ??= touchPoints;
  const bundles = BUNDLES.map((name) => fetch(new URL(`../runtime/${name}.bundle`, import.meta.url)).then((reply) => reply.arrayBuffer()));
  const [pyodide] = await Promise.all([loadPyodide({ env: ENVIRONMENT }), networks.startNetworks(), pictures.startPictures()]);
  for (const bundle of await Promise.all(bundles)) unpack(pyodide.FS, new Uint8Array(bundle));
  pyodide.pyimport("gc").disable(); // until the server has started
  pyodide.pyimport("importlib").invalidate_caches(); // /app was not there when Python started
  pyodide.registerJsModule("kernels", { imaging: { ...imaging }, networks: { ...networks }, pictures: { open: pictures.open, asJpeg: pictures.asJpeg } });
  return pyodide;
}
