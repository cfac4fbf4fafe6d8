"""Other people's code in the site, fetched from the configured registries and pinned by version and hash."""

import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from companion.problems import Problem
from site_builder.cache import made_once, write_files
from tools.npm import tarball

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
# MarkupSafe has no wheel for a browser. It works without its native part, which `bundles` leaves out.
PYTHON, PLATFORMS = "3.14", ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")


@dataclass(frozen=True)
class NpmPackage:
    name: str
    version: str
    integrity: str
    licence: str
    home: str  # where its source is
    files: tuple[str, ...]

    def fetched(self) -> Path:
        """A folder with its files side by side."""
        return made_once(self.name.rpartition("/")[2], [repr((self.integrity, self.files)).encode()], self._fetch)

    def _fetch(self, folder: Path) -> None:
        with tarball(self.name, self.version, self.integrity) as package:
            for path in self.files:
                member = package.extractfile(f"package/{path}")
                assert member
                (folder / Path(path).name).write_bytes(member.read())


PYODIDE = NpmPackage(
    "pyodide",
    "314.0.7",
    "sha512-0YvXxEhfEdpLfb/XkM2BFAeMROq0iMUX2bzzH9pOttyMcWkwq+HbE5uyuGD82LN7y2q+SNvi/6V5JEsOlD2R1A==",
    "MPL-2.0, with CPython under the PSF License",
    "https://github.com/pyodide/pyodide",
    ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"),
)
ONNX_RUNTIME = NpmPackage(
    "onnxruntime-web",
    "1.31.1",
    "sha512-5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw==",
    "MIT",
    "https://github.com/microsoft/onnxruntime",
    ("dist/ort-wasm-simd-threaded.mjs", "dist/ort-wasm-simd-threaded.wasm"),
)
JPEG = NpmPackage(
    "@cornerstonejs/codec-libjpeg-turbo-8bit",
    "1.2.8",
    "sha512-qggTc0EAso+FAB4aND1wufjY/FnaVXKaJ/PAiabSksaAgf8jhCew+K3R4e3QWJI8SqcYczZFkhpVdFVwXG9ZgQ==",
    "ISC, with libjpeg-turbo under the IJG and BSD-3-Clause licences. "
    "This software is based in part on the work of the Independent JPEG Group",
    "https://github.com/cornerstonejs/codecs",
    ("dist/libjpegturbowasm.js", "dist/libjpegturbowasm.wasm"),
)
PNG = NpmPackage(
    "@jsquash/png",
    "3.1.1",
    "sha512-C10pc+0H6j0h8fENOfnGOvkXCmvpSQTDGlfGd0sHphZhPSGTyLjIrHba0FaZZdsKqA/wlmhYicUHb92vfZphaw==",
    "Apache-2.0, with its codec under BSD-3-Clause",
    "https://github.com/jamsinclair/jSquash",
    ("codec/pkg/squoosh_png.js", "codec/pkg/squoosh_png_bg.wasm", "LICENSE", "codec/LICENSE.codec.md"),
)
HEIF = NpmPackage(
    "libheif-js",
    "1.23.7",
    "sha512-jX25Uc3WYfIG3w3FJAMOIsW+H1mbnjcTA9S0E+a272o4WKQNgUBXMhWpPFijvwzHU2D0nKVuNx0zJY4qYk0dwg==",
    "LGPL-3.0, as are libheif and libde265 in it",
    "https://github.com/catdad-experiments/libheif-js",
    ("libheif-wasm/libheif.js", "libheif-wasm/libheif.wasm", "libheif-wasm/LICENSE"),
)
XZ = NpmPackage(
    "xz-decompress",
    "0.2.3",
    "sha512-O8v6HG8T0PrKBcpyWA13GkSYWFvncwzuzcLx5A7++l3HsE3atmoetXjIxrZ/JV/nbvSZ7WS4+3XvREZuVn+rEA==",
    "MIT, by Tim Perry and Steven Sanderson, with XZ Embedded in the public domain",
    "https://github.com/httptoolkit/xz-decompress",
    ("dist/package/xz-decompress.min.js",),
)
RUNTIME = PYODIDE, ONNX_RUNTIME, JPEG, PNG, HEIF  # what the worker loads
NPM_PACKAGES = *RUNTIME, XZ


def python_packages() -> Path:
    """A folder with every wheel unpacked."""
    return made_once("wheels", [REQUIREMENTS.read_bytes()], _fetch_wheels)


def _fetch_wheels(folder: Path) -> None:
    options = ["--quiet", "--no-deps", "--require-hashes", "--only-binary=:all:", f"--python-version={PYTHON}"]
    options += [f"--platform={platform}" for platform in PLATFORMS]
    command = [sys.executable, "-m", "pip", "download", *options, f"--dest={folder}", f"--requirement={REQUIREMENTS}"]
    if (fetching := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise Problem("pip could not fetch the browser's packages:\n%(said)s", said=fetching.stderr)
    for path in list(folder.glob("*.whl")):
        with zipfile.ZipFile(path) as wheel:
            write_files(folder, {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")})
        path.unlink()
