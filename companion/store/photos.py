"""Kept photos: a file for each, and a row with its layout."""

import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from companion.problems import N_, CannotStore, NotFound
from companion.scorekeeper.kept_photos import KeptPhoto, Layout
from companion.store.database import Database
from companion.vision.reading import Outline

IN_DOUBT = "photos-in-doubt.txt"  # those that an import wrote or moved, until it is known whether it went through
IN_DOUBT_LINE = re.compile(r"^([0-9a-z]+) ([0-9a-z]+)$", re.MULTILINE)
STEPS = 10  # in a pixel, which is as finely as corners are found
BOX_BYTES, OUTLINE_NUMBERS = 32, 10
MOST_LAYOUT_BYTES = 2**20


def packed(layout: Layout) -> bytes:
    """A tenth of its JSON: each outline is much like the one before, so only the differences are kept."""
    rows = [[*each.cell, *np.rint(np.ravel(each.corners) * STEPS)] for each in layout.outlines]
    numbers = np.reshape(rows, (-1, OUTLINE_NUMBERS)).astype(np.int32)
    numbers[:, 4:] -= np.tile(numbers[:, 2:4], 3)
    steps = np.diff(numbers, axis=0, prepend=0).astype("<i4")
    unsigned = np.ascontiguousarray(((steps << 1) ^ (steps >> 31)).T)
    return zlib.compress(np.array(layout.box, "<f8").tobytes() + unsigned.view(np.uint8).reshape(-1, 4).T.tobytes())


def unpacked(data: bytes) -> Layout | None:
    """None if it is damaged."""
    with suppress(zlib.error, ValueError):
        raw = (unpacker := zlib.decompressobj()).decompress(data, MOST_LAYOUT_BYTES)
        left, top, width, height = np.frombuffer(raw[:BOX_BYTES], "<f8").tolist()
        planes = np.frombuffer(raw[BOX_BYTES:], np.uint8).reshape(4, -1)
        unsigned = np.ascontiguousarray(planes.T).view("<i4").reshape(OUTLINE_NUMBERS, -1).T
        numbers = np.cumsum((unsigned >> 1) ^ -(unsigned & 1), axis=0)
        numbers[:, 4:] += np.tile(numbers[:, 2:4], 3)
        cells, corners = numbers[:, :2].tolist(), (numbers[:, 2:] / STEPS).reshape(-1, 4, 2).tolist()
        if unpacker.eof:
            return Layout((left, top, width, height), tuple(map(Outline, map(tuple, cells), corners)))
    return None


def path(db: Database, match: str, photo: str) -> Path:
    return db.folder / "photos" / match / f"{photo}.jpg"


def is_whole_jpeg(data: bytes) -> bool:
    return data.startswith(b"\xff\xd8") and data.endswith(b"\xff\xd9")


def keep(db: Database, match: str, name: str, photo: KeptPhoto) -> None:
    if not layout(db, match, name):
        db.write_file(path(db, match, name), photo.jpeg)
    db.run("REPLACE INTO photos VALUES (?, ?, ?, ?)", match, name, len(photo.jpeg), packed(photo.layout))


def layout(db: Database, match: str, photo: str | None) -> Layout | None:
    row = db.one("SELECT CAST(layout AS BLOB) FROM photos WHERE match = ? AND id = ?", match, photo)
    return unpacked(row[0]) if row else None


def existing(db: Database, match: str, photo: str) -> Path:
    if not layout(db, match, photo) or not path(db, match, photo).is_file():
        raise NotFound(N_("That photo is not kept."))
    return path(db, match, photo)


def load(db: Database, match: str, photo: str) -> KeptPhoto | None:
    if found := layout(db, match, photo):
        with suppress(OSError):
            return KeptPhoto(path(db, match, photo).read_bytes(), found)
    return None


def doubt(db: Database, match: str, names: Iterable[str]) -> None:
    """Call it inside a transaction, before writing those files or dropping their rows."""
    if lines := "".join(f"\n{match} {name}\n" for name in names):
        with db.explained(), (db.folder / IN_DOUBT).open("a", encoding="ascii") as file:
            file.write(lines)


def settle_doubts(db: Database) -> None:
    """Deletes those in doubt that no game has. What a kill or a failure leaves undone waits for the next call."""
    if not (listed := db.folder / IN_DOUBT).exists():
        return
    with suppress(OSError, CannotStore), db.writing():
        for match, photo in IN_DOUBT_LINE.findall(listed.read_text("ascii", "replace")):
            if not db.one("SELECT 1 FROM photos WHERE match = ? AND id = ?", match, photo):
                for file in path(db, match, photo).parent.glob(f"{photo}.jpg*"):
                    file.unlink()
                with suppress(OSError):
                    path(db, match, photo).parent.rmdir()
        listed.unlink()
