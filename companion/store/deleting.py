"""The bin."""

import shutil

from companion.store import bin_marks, decks, history, match_files, matches, people
from companion.store.bin_marks import Bin
from companion.store.database import Database


def set_binned(db: Database, match: str, binned: bool) -> None:
    with db.writing():
        sql = "UPDATE matches SET binned = ?1, revision = revision + 1 WHERE id = ?2 AND binned != ?1 RETURNING id"
        if db.run(sql, binned, history.summary(db, match).id):
            _mark(db, match, Bin(binned))
            people.work_out_who_is_who(db)


def keep_only(db: Database, match: str) -> None:
    """This version counts, and the others go to the bin. Of two devices' choices, the later holds."""
    with db.writing():
        set_binned(db, match, False)
        for other in history.other_versions(db, match):
            set_binned(db, other.id, True)
        _mark(db, match, Bin.OUT)


def empty_bin(db: Database) -> None:
    with db.writing():
        for (match,) in db.run("SELECT id FROM matches WHERE binned AND NOT sample"):
            _mark(db, match, Bin.EMPTIED)
        gone = _erase(db, "binned")
        decks.empty_bin(db)
    _erase_photos(db, gone)


def forget_old_samples(db: Database) -> None:
    """No list shows a sample game, so nobody could delete one."""
    with db.writing():
        gone = _erase(db, "sample AND started < date('now', '-1 day')")
    _erase_photos(db, gone)


def _mark(db: Database, match: str, place: Bin) -> None:
    game = db.run("SELECT coalesce(origin, id) FROM matches WHERE id = ?", match)[0][0]
    events = match_files.stored_log(db, match).ids
    for other in history.other_versions(db, match) if place != Bin.OUT else ():
        events -= match_files.stored_log(db, other.id).ids
    bin_marks.keep(db, game, bin_marks.moved(bin_marks.load(db, game), events, place))
    matches.count_one(db, game)


def _erase(db: Database, which: str) -> list[str]:
    if gone := db.run(f"DELETE FROM matches WHERE {which} RETURNING id"):
        people.forget_unseated(db)
        decks.forget_unused(db)
    return [row["id"] for row in gone]


def _erase_photos(db: Database, gone: list[str]) -> None:
    for match in gone:
        shutil.rmtree(db.folder / "photos" / match, ignore_errors=True)
