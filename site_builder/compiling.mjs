// Runs compiling.py under Pyodide: node compiling.mjs PYODIDE FOLDER KIND [BUNDLE...]
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";

// Optimising all of CPython takes longer than this job does.
setFlagsFromString("--liftoff-only");

const [runtime, folder, kind, ...bundles] = process.argv.slice(2);
const source = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
// Node takes a .js file for an old kind of script, unless a package.json says otherwise.
const { unpack } = await import(`data:text/javascript,${encodeURIComponent(source("../companion/hosts/browser/static/bundles.js"))}`);

// Without the columns that tracebacks underline, the bytecode is a sixth smaller.
const pyodide = await loadPyodide({ env: { PYTHONPATH: "/app:/packages", PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/app", folder);
for (const bundle of bundles) unpack(pyodide.FS, new Uint8Array(readFileSync(bundle)));
pyodide.registerJsModule("kernels", { imaging: {}, networks: {}, pictures: {} });
try {
  pyodide.runPython(`${source("compiling.py")}\ncompile_${kind}()`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
