"""What other people's scripts need before a phone can run them. A new version that differs fails the build."""

from companion.problems import Problem

# Without it, wasm-GC crashes iOS 18 at load: https://github.com/pyodide/pyodide/issues/5428
IOS_GUARD = b"if(isIOS){return 0}"
# Shared memory is reserved whole, and iPhones refuse 4 GB: https://github.com/microsoft/onnxruntime/issues/22086
ALL_MEMORY, ENOUGH_MEMORY = b"maximum:65536,shared:!0", b"maximum:8192,shared:!0"  # pages of 64 KB
OLD_SCRIPTS = "libjpegturbowasm", "libheif"  # each defines its name, which a module cannot import


def mended(files: dict[str, bytes]) -> dict[str, bytes]:
    if IOS_GUARD not in files["pyodide.asm.mjs"]:
        raise Problem("This Pyodide does not turn wasm-GC off on iOS, where that crashes. Pin one that does.")
    if (loader := files["ort-wasm-simd-threaded.mjs"]).count(ALL_MEMORY) != 1:
        raise Problem("This ONNX Runtime reserves its memory in another way. Limit that in site_builder/mending.py.")
    changed = files | {"ort-wasm-simd-threaded.mjs": loader.replace(ALL_MEMORY, ENOUGH_MEMORY)}
    for name in OLD_SCRIPTS:
        changed[f"{name}.mjs"] = changed.pop(f"{name}.js") + f"\nexport default {name};\n".encode()
    return changed
