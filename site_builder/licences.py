"""One text file with the licence of everything in the site."""

import re
from importlib.metadata import files
from pathlib import Path

from companion.assets import WEB
from site_builder.libraries import NPM_PACKAGES, python_packages

OURS = "FACEGRAM companion is under the licence below. Its source is in source.zip, beside this file."


def licences() -> bytes:
    sections = [("FACEGRAM companion", f"{OURS}\n\n{_read(WEB.parent / 'LICENSE')}")]
    for package in NPM_PACKAGES:
        texts = (_read(path) for path in sorted(package.fetched().glob("LICENSE*")))
        about = f"Licence: {package.licence}.\nIts source and notices: {package.home}"
        sections.append((f"{package.name} {package.version}", "\n\n".join([about, *texts])))
    # ONNX Runtime's npm package lacks the text, which its wheel has.
    sections += [
        ("onnxruntime", path.read_text("utf-8")) for path in files("onnxruntime") or () if _is_licence(path.name)
    ]
    wheels = python_packages()
    # Nor do these come with theirs, so each is taken from a package that has the same text.
    sections += [
        ("Pyodide", _within_opencv("Mozilla Public License Version 2.0")),
        ("CPython, in Pyodide", _read(next(wheels.glob("typing_extensions-*/licenses/LICENSE")))),
        ("libjpeg-turbo", _within_opencv("libjpeg-turbo Licenses")),
        ("Unicode's data, in Babel and CPython", _read(wheels / "babel" / "locale-data" / "LICENSE.unicode")),
    ]
    for folder in sorted([*wheels.glob("*.dist-info"), *wheels.glob("font_*/files"), *WEB.glob("static/vendor/*")]):
        texts = (_read(path) for path in sorted(folder.rglob("*")) if path.is_file() and _is_licence(path.name))
        name = folder.parent.name if folder.name == "files" else folder.name.removesuffix(".dist-info")
        sections.append((name, "\n\n".join(texts)))
    return "\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}" for title, text in sections if text).encode(
        "utf-8-sig"
    )


def _within_opencv(heading: str) -> str:
    notices = next(path for path in files("opencv-python-headless") or () if path.name == "LICENSE-3RD-PARTY.txt")
    section = next(part for part in re.split(r"\n-{78}\n", notices.read_text("utf-8")) if heading in part)
    return section[section.index(heading) :]


def _is_licence(name: str) -> bool:
    return name.upper().startswith(("LICEN", "COPYING", "OFL", "NOTICE", "THIRDPARTY"))


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")
