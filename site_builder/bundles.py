"""The files that Python sees in the browser, compiled beforehand: compiling there would take longer than starting."""

import io
import json
import re
import shutil
import subprocess
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from companion.assets import MODELS, PACKAGE, WEB
from companion.game.moves import LONGEST_NAME
from companion.hosts.browser.app import BUILT_IN_DECKS, COMPILED_TEMPLATES
from companion.hosts.browser.warming import KNOWN_ANSWERS, answers
from companion.problems import Problem
from companion.text import clean_name
from companion.translations import LANGUAGES, compiled
from companion.vision.deck import open_deck
from site_builder.cache import files_in, made_once, write_files
from site_builder.libraries import PYODIDE, python_packages

HERE = Path(__file__).parent
APP, PACKAGES = "/app", "/packages"  # Pyodide takes no snapshot if it finds any in its own site-packages
UNUSED_LIBRARY = re.compile(
    r"(xmlrpc|multiprocessing|unittest|_pyrepl|wsgiref|dbm|pdb|doctest|pickletools|mailbox|imaplib|smtplib|ftplib)\b"
    r"|encodings/(cp(?!437|125|850)|mac_(?!roman)|iso8859|iso2022|koi8|kz|ptcp|tis)"
)
UNUSED_PACKAGES = re.compile(
    r".*(/tests/|\.(pyi|pxd|c|h|a|typed)$|linux-gnu\.so$|_tests\.cpython|\.dist-info/(?!METADATA))"
    r"|numpy/(random|fft|polynomial|f2py|testing|distutils|_pyinstaller|_core/(include|lib|_simd)|linalg/lapack_lite)"
    r"|pydantic/(v1/|mypy)|werkzeug/debug|babel/messages"
    r"|babel/locale-data/(?!(root|en|en_US|es|es_419|es_MX)\.dat)"
)
LAPTOP_ONLY = re.compile(r"cli/|hosts/laptop/|backends/native/")


def standard_library() -> Path:
    def make(folder: Path) -> None:
        with zipfile.ZipFile(PYODIDE.fetched() / "python_stdlib.zip") as source:
            names = [name for name in source.namelist() if name.endswith(".py") and not UNUSED_LIBRARY.match(name)]
            modules = _compiled({name: source.read(name) for name in names}, "library")
        # Not deflated, so that no import has to inflate it.
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, data in modules.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        (folder / "file").write_bytes(packed.getvalue())

    return made_once("library", _recipe(UNUSED_LIBRARY), make) / "file"


def packages() -> Path:
    def make(folder: Path) -> None:
        files = {name: data for name, data in files_in(python_packages()).items() if not UNUSED_PACKAGES.match(name)}
        (folder / "file").write_bytes(_bundle(PACKAGES, _compiled(files, "library")))

    return made_once("packages", [*_recipe(UNUSED_PACKAGES), python_packages().name.encode()], make) / "file"


def companion() -> bytes:
    files = {
        f"companion/{name}": data
        for name, data in files_in(PACKAGE).items()
        if not LAPTOP_ONLY.match(name) and not name.startswith("hosts/browser/static/")
    }
    files |= {f"web/templates/{name}": data for name, data in files_in(WEB / "templates").items()}
    files |= {f"web/translations/{tag}.mo": compiled(tag) for tag in LANGUAGES if tag != "en"}
    # The service worker has the static files, but the pages list the style sheets.
    files |= {f"web/static/{path.name}": b"" for path in sorted((WEB / "static").glob("*.css"))}
    about = f"Metadata-Version: 2.1\nName: facegram-companion\nVersion: {version('facegram-companion')}\n"
    files["facegram_companion-0.dist-info/METADATA"] = about.encode()

    def make(folder: Path) -> None:
        made = _compiled(files, "companion", packages())
        assert any(name.startswith(f"web/{COMPILED_TEMPLATES.name}/") for name in made)
        (folder / "file").write_bytes(_bundle(APP, made))

    return (made_once("companion", [packages().parent.name.encode(), _bundle(APP, files)], make) / "file").read_bytes()


def assets(deck: Path | None) -> bytes:
    """What seldom changes, so that most updates leave it alone."""
    paths = [*MODELS.glob("*.onnx"), *MODELS.glob("*.json"), *WEB.glob("*.deck"), *(WEB / "sample").iterdir()]
    files = {path.relative_to(WEB.parent).as_posix(): path.read_bytes() for path in sorted(paths)}
    known = {name: answer.astype(float).round(3).tolist() for name, answer in answers()}
    files[KNOWN_ANSWERS.relative_to(WEB.parent).as_posix()] = json.dumps(known).encode()
    if deck:
        if open_deck(deck).legend.learning:
            raise Problem("%(name)s is still being learned. Finish its game, or teach it from a photo.", name=deck)
        name = clean_name(deck.stem)[:LONGEST_NAME] or "FACEGRAM"
        files[f"web/{BUILT_IN_DECKS.name}/{name}.deck"] = deck.read_bytes()
    return _bundle(APP, files)


def _bundle(root: str, files: dict[str, bytes]) -> bytes:
    """As `bundles.js` unpacks it."""
    listing = json.dumps([[f"{root}/{name}", len(data)] for name, data in files.items()])
    return b"".join([listing.encode(), b"\n", *files.values()])


def _recipe(left_out: re.Pattern[str]) -> list[bytes]:
    compilers = (path.read_bytes() for path in sorted(HERE.glob("compiling.*")))
    return [PYODIDE.integrity.encode(), left_out.pattern.encode(), *compilers]


def _compiled(files: dict[str, bytes], kind: str, *bundles: Path) -> dict[str, bytes]:
    """Only the browser's own Python can write its bytecode, so Node runs that."""
    if not (node := shutil.which("node")):
        raise Problem("Building the site needs Node.js 20 or newer. Install it, and try again.")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        command = [node, HERE / "compiling.mjs", PYODIDE.fetched(), folder, kind, *bundles]
        if (compiling := subprocess.run(command, capture_output=True, text=True)).returncode:  # type: ignore[arg-type]
            raise Problem("The %(kind)s does not load under Pyodide:\n%(said)s", kind=kind, said=compiling.stderr)
        return files_in(Path(folder))
