"""The list of matches, and the bin."""

import shutil
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from companion.store.database import FILE, Database

PAGE = 30


@dataclass(frozen=True)
class Standing:
    name: str
    total: int
    won: bool


@dataclass(frozen=True)
class Summary:
    id: str
    started: str
    ending: str | None
    players: list[Standing]  # best first


@dataclass(frozen=True)
class Wanted:
    person: str | None = None
    since: date | None = None
    until: date | None = None
    after: str | None = None  # the last match of the page before
    binned: bool = False


def moment(day: date, clock: time) -> str:
    """A time on the laptop's clock, as it is stored."""
    return datetime.combine(day, clock).astimezone(UTC).isoformat(timespec="milliseconds")


def listed(db: Database, wanted: Wanted, most: int = PAGE) -> list[Summary]:
    """The newest first, without sample games. A page costs the same however long the history is."""
    filters = {
        "binned = ? AND NOT sample": wanted.binned,
        "EXISTS (SELECT 1 FROM seats WHERE match = m.id AND +person = ?)": wanted.person,
        "started >= ?": moment(wanted.since, time.min) if wanted.since else None,
        "started <= ?": moment(wanted.until, time.max) if wanted.until else None,
        "(started, id) < (SELECT started, id FROM matches WHERE id = ?)": wanted.after,
    }
    used = {clause: value for clause, value in filters.items() if value is not None}
    sql = f"SELECT id, started, ending FROM matches m WHERE {' AND '.join(used)} ORDER BY started DESC, id DESC LIMIT ?"
    return [
        Summary(match, started, ending, _standings(db, match, bool(ending)))
        for match, started, ending in db.run(sql, *used.values(), most)
    ]


def _standings(db: Database, match: str, is_over: bool) -> list[Standing]:
    rows = db.run(
        "SELECT coalesce(p.name, s.name), total, won FROM seats s LEFT JOIN people p ON p.id = s.person"
        " WHERE match = ? ORDER BY rank IS NULL, total DESC, seat",
        match,
    )
    return [Standing(name, total, bool(won) and is_over) for name, total, won in rows]


def set_binned(db: Database, match: str, binned: bool) -> None:
    with db.writing():
        db.run("UPDATE matches SET binned = ?, revision = revision + 1 WHERE id = ?", binned, match)


def empty_bin(db: Database) -> None:
    _erase(db, "binned")


def forget_old_samples(db: Database) -> None:
    """No list shows a sample game, so nobody could delete one."""
    _erase(db, "sample AND started < date('now', '-1 day')")


def _erase(db: Database, which: str) -> None:
    with db.writing():
        gone = db.run(f"DELETE FROM matches WHERE {which} RETURNING id")
        if gone:
            db.run("DELETE FROM people WHERE NOT EXISTS (SELECT 1 FROM seats WHERE person = people.id)")
            db.run("DELETE FROM decks WHERE hidden AND NOT EXISTS (SELECT 1 FROM matches WHERE deck = decks.id)")
    for (match,) in gone:
        shutil.rmtree(db.folder / "photos" / match, ignore_errors=True)


def bytes_in_use(db: Database) -> int:
    photos: int = db.run("SELECT coalesce(sum(bytes), 0) FROM photos")[0][0]
    return photos + sum(path.stat().st_size for path in db.folder.glob(f"{FILE}*"))
