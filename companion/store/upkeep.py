"""Dated copies of the database, and clearing what a kill left half written."""

import time
from contextlib import suppress
from datetime import date
from pathlib import Path

from companion.problems import CannotStore
from companion.store import photos
from companion.store.database import PARTIAL, Database

DAYS_KEPT, MONTHS_KEPT = 3, 3  # the latest days of use, and the first day of the latest months of use
ABANDONED_AFTER = 600  # seconds; a younger file may be another program's, still being written
STRAY = f"*.{'[0-9a-f]' * 12}{PARTIAL}*"  # as we name them, since the folder may hold other people's files too


def daily(db: Database, today: date | None = None) -> None:
    """Call it as often as you like. A full disk or a damaged database leaves the copies as they are."""
    with suppress(CannotStore, OSError):
        photos.settle_doubts(db)
        clear_strays(db.folder)
        path = db.folder / "copies" / f"facegram-{today or date.today()}.sqlite"
        # Copies of a damaged database would push out the sound ones.
        if not path.exists() and db.one("SELECT 1 FROM matches") and db.run("PRAGMA quick_check")[0][0] == "ok":
            db.copy_to(path)
            copies = dated_copies(db.folder)
            firsts = {copy.stem[:-3]: copy for copy in copies}
            for old in set(copies[DAYS_KEPT:]) - set(list(firsts.values())[:MONTHS_KEPT]):
                old.unlink()


def dated_copies(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("copies/facegram-????-??-??.sqlite"), reverse=True)


def clear_strays(folder: Path) -> None:
    for place in ("", "copies/", "photos/*/"):
        for path in folder.glob(place + STRAY):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > ABANDONED_AFTER:
                    path.unlink()
