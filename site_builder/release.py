"""Cuts what a phone keeps into zipped parts, named by their hashes.

So any host serves them small, a download resumes without range requests, and two releases never mix.
"""

import json
import lzma
from functools import partial
from pathlib import PurePosixPath

from site_builder.cache import digest, made_once
from site_builder.first_screen import HOST
from site_builder.libraries import XZ

PART = 2**19  # bytes: a minute's worth of a very bad connection
SLOW_TO_ZIP = 2**20  # bytes
WHEN_NEEDED = "runtime/libheif."
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def release(files: dict[str, bytes], pages: list[str]) -> tuple[dict[str, bytes], int]:
    """The parts with the service worker that lists them, and the bytes of those that a first visit downloads."""
    parts, listed, later = dict[str, bytes](), dict[str, object](), 0
    for name, data in files.items():
        zipped, kind = _zipped(data), TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        pieces = [zipped[at : at + PART] for at in range(0, len(zipped), PART)]
        parts |= {f"parts/{digest(piece)}.bin": piece for piece in pieces}
        sizes = [[digest(piece), len(piece)] for piece in pieces]
        is_later = name.startswith(WHEN_NEEDED)
        listed[name] = {"hash": digest(kind.encode() + data), "type": kind, "parts": sizes, "later": is_later}
        later += len(zipped) * is_later
    listing = f"const RELEASE = {json.dumps({'files': listed, 'pages': pages})};\n"
    unpacker = (XZ.fetched() / "xz-decompress.min.js").read_bytes()
    parts["sw.js"] = b"\n".join([listing.encode(), unpacker, (HOST / "sw.js").read_bytes()])
    return parts, sum(map(len, parts.values())) - later


def _zipped(data: bytes) -> bytes:
    """With xz, which leaves a quarter less than the gzip that browsers have."""
    pack = partial(lzma.compress, data, check=lzma.CHECK_CRC32)
    if len(data) < SLOW_TO_ZIP:
        return pack()
    return (made_once("xz", [data], lambda folder: (folder / "file").write_bytes(pack())) / "file").read_bytes()
