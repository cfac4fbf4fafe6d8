"""Where each event of a game was last put: in the bin, out of it, or deleted for good.

Marks outlive their game, so a deletion travels with backups. They are on events, so a half-played copy in one bin does
not take the finished game there.
"""

from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum

from pydantic import TypeAdapter, ValidationError

from companion.store.database import Database, Id
from companion.store.edits import Edited, clock


class Bin(IntEnum):
    OUT = 0
    IN = 1
    EMPTIED = 2


Mark = tuple[Edited, Bin]
Marks = dict[Id, Mark]  # by the event's id
UNMARKED: Mark = 0, Bin.OUT
_MARKS = TypeAdapter(Marks)


def load(db: Database, game: str) -> Marks:
    if row := db.one("SELECT CAST(marks AS BLOB) FROM bin_marks WHERE game = ?", game):
        with suppress(ValidationError):
            return _MARKS.validate_json(row[0])
    return {}


def keep(db: Database, game: str, marks: Marks) -> None:
    if marks:
        db.run("REPLACE INTO bin_marks VALUES (?, ?)", game, _MARKS.dump_json(marks).decode())


def of_deleted_games(db: Database) -> dict[str, Marks]:
    gone = db.run("SELECT game FROM bin_marks EXCEPT SELECT coalesce(origin, id) FROM matches")
    return {game: load(db, game) for (game,) in gone}


def latest(many: Iterable[Marks]) -> Marks:
    found: Marks = {}
    for marks in many:
        found |= {event: max(mark, found.get(event, UNMARKED)) for event, mark in marks.items()}
    return found


def moved(marks: Marks, events: Iterable[str], place: Bin) -> Marks:
    """Emptying keeps the time of the move to the bin, so it never outweighs a restore on another device."""
    last = max((at for at, _ in marks.values()), default=0)
    if place == Bin.EMPTIED:
        return marks | {event: (marks.get(event, (last,))[0], place) for event in events}
    return marks | dict.fromkeys(events, (max(last + 1, clock()), place))


def from_version_2(copies: list[tuple[frozenset[str], bool, int]]) -> Marks:
    """It gave each version of a game, here with its events, one place and one time."""
    listed = frozenset().union(*(events for events, binned, _ in copies if not binned))
    return latest(
        dict.fromkeys(events - listed if binned else events, (at, Bin(binned)))
        for events, binned, at in copies
        if binned or at
    )
