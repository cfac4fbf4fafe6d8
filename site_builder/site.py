"""Puts the site together."""

import shutil
import tempfile
from pathlib import Path
from typing import get_args

from flask import Flask

from companion.assets import WEB
from companion.hosts.browser.app import printed_sheets
from companion.pages.app import create_app
from companion.pages.host import Host
from companion.printing.printed import Paper
from companion.problems import Problem
from companion.translations import LANGUAGES
from site_builder import bundles
from site_builder.cache import digest, files_in, write_files
from site_builder.first_screen import HOST, first_screen
from site_builder.libraries import RUNTIME
from site_builder.licences import licences
from site_builder.mending import mended
from site_builder.release import release
from tools.npm import fetch_libraries

INSIDE_OTHERS = "launch.js", "launch.css", "sw.js", "404.html"
ON_THE_HOST = "static", "source.zip"  # routes that files stand in for


def build(out: Path, deck: Path | None = None) -> int:
    """Returns the bytes that a first visit downloads."""
    if out.is_dir() and any(out.iterdir()) and not ((out / "sw.js").is_file() and (out / "parts").is_dir()):
        raise Problem("%(folder)s holds something other than the site. Choose an empty folder.", folder=out)
    kept = {"runtime/assets.bundle": bundles.assets(deck)}
    fetch_libraries()
    kept |= _runtime()
    kept |= {f"static/{name}": data for name, data in files_in(WEB / "static").items()}
    kept |= {f"host/{name}": data for name, data in files_in(HOST).items() if name not in INSIDE_OTHERS}
    running = (data for name, data in kept.items() if name.startswith(("runtime/", "host/")))
    kept["runtime/fingerprint"] = digest("".join(map(digest, running)).encode()).encode()
    # The laptop's own pages make what a browser cannot.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        app = create_app(Host(), Path(folder))
        front, source = first_screen(app), _page(app, "/source.zip")
        for tag in LANGUAGES:
            for paper in get_args(Paper):
                kept[printed_sheets(paper, tag)] = _page(app, f"/print/{paper}.pdf?lang={tag}")
    pages = sorted({rule.rule.split("/")[1] for rule in app.url_map.iter_rules()} - set(ON_THE_HOST))
    download, first_visit = release(kept | front, pages)
    beside = {"source.zip": source, "licences.txt": licences(), "404.html": (HOST / "404.html").read_bytes()}
    shutil.rmtree(out, ignore_errors=True)
    write_files(out, download | front | beside)
    return first_visit + len(front["index.html"])


def _runtime() -> dict[str, bytes]:
    files = mended({name: data for package in RUNTIME for name, data in files_in(package.fetched()).items()})
    files["python_stdlib.zip"] = bundles.standard_library().read_bytes()
    files["packages.bundle"] = bundles.packages().read_bytes()
    files["companion.bundle"] = bundles.companion()
    return {f"runtime/{name}": data for name, data in files.items() if not name.startswith("LICENSE")}


def _page(app: Flask, url: str) -> bytes:
    reply = app.test_client().get(url)
    assert reply.status_code == 200, f"{url} gave {reply.status}"
    return bytes(reply.data)
