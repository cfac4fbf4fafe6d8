"""A match as JSON: its whole log, so that it can be replayed and corrected wherever it is imported."""

import base64
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from annotated_types import Len
from pydantic import AwareDatetime, TypeAdapter, ValidationError

from companion.game.log import Event
from companion.game.moves import Name, Reseat, Setup
from companion.game.refusals import check_event, check_setup
from companion.problems import N_, Damaged, NotFound, Problem
from companion.scorekeeper.kept_photos import Layout
from companion.scorekeeper.sheet import Pending, Sheet
from companion.store import bin_marks, deck_notes, matches, people, photos
from companion.store.bin_marks import Marks
from companion.store.database import Database, Id
from companion.store.deck_notes import DeckNote
from companion.store.edits import Edited
from companion.store.history import YEARS
from companion.store.lineage import MOST_HEADS, START, Lineage, Logged, Node, nodes_of
from companion.store.people import PersonNote
from companion.text import clean_name, decoded

FORMAT, VERSION = "facegram-match", 3
MOST_BYTES = 32 * 2**20
KEYED_BY_PLAYER = ("totals", "hands", "head_start")
OWN_WORDS = ("format", "kind", "how", "outcome", "id", "origin", "person", "seated_as", "merged_into")
BULKY = ("tiles", "outlines")  # long lists, with no word in them that anyone would retype
T = TypeVar("T")


@dataclass(frozen=True)
class Player:
    seat: Name
    name: Name
    person: Id | None = None  # a guest has none
    total: int = 0  # this and the rank are for readers; importing works them out again
    rank: int | None = None
    seated_as: Id | None = None  # who they were before a merge


@dataclass(frozen=True)
class MatchFile:
    format: Literal["facegram-match"]
    version: Literal[1, 2, 3]
    id: Id
    started: AwareDatetime
    setup: Setup
    players: tuple[Player, ...]
    events: Annotated[tuple[Logged, ...], Len(0, matches.MOST_EVENTS)]
    deck: DeckNote | None = None
    binned: bool = False
    pending: Pending = field(default_factory=Pending)
    photos: Mapping[Id, str | Layout] = field(default_factory=dict)  # packed and in base64, from version 3 on
    origin: Id | None = None  # the game of which this is another version
    people: tuple[PersonNote, ...] = ()  # a backup holds them apart
    changed_at: Edited = 0  # the deck, or what is pending
    dated_at: Edited = 0
    binned_at: Edited = 0  # before version 3, in place of `marks`
    marks: Marks = field(default_factory=dict)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return nodes_of(self.events)

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset({START, *self.nodes})

    @cached_property
    def layouts(self) -> dict[str, str]:
        return {
            photo: layout if isinstance(layout, str) else base64.b64encode(photos.packed(layout)).decode()
            for photo, layout in self.photos.items()
        }

    @property
    def logged_photos(self) -> set[str]:
        names = (getattr(change.move, "photo", None) for event in self.events for change in event.changes)
        return set(filter(None, names))

    @property
    def waiting_photos(self) -> set[str]:
        return Sheet(self.setup, [], self.pending).photos

    @property
    def seats(self) -> dict[str, str | None]:
        """Each seat's row of `people`."""
        return {player.seat: player.seated_as or player.person for player in self.players}


@dataclass(frozen=True)
class StoredLog:
    """A match's setup and events as they lie on the disk. What is damaged is None."""

    setup: Setup | None
    events: list[tuple[Event | None, datetime | None]]
    afters: list[tuple[int, ...] | None]

    @property
    def readable(self) -> int:
        """How many events there are before the first damaged one."""
        return next((number for number, (event, at) in enumerate(self.events) if not (event and at)), len(self.events))

    @property
    def is_whole(self) -> bool:
        return bool(self.setup) and self.readable == len(self.events)

    @property
    def logged(self) -> tuple[Logged, ...]:
        """As far as it can be read."""
        rows = zip(self.events[: self.readable], self.afters, strict=False)
        return tuple(Logged(**vars(event), at=at, after=after) for (event, at), after in rows if event and at)

    @property
    def ids(self) -> frozenset[str]:
        return frozenset({START, *nodes_of(self.logged)})


_FILE, _TIME = TypeAdapter(MatchFile), TypeAdapter[datetime](AwareDatetime)
_NUMBERS = TypeAdapter(tuple[int, ...])


def _readable(form: TypeAdapter[T], stored: bytes) -> T | None:
    with suppress(ValidationError, Problem):
        return form.validate_json(stored)
    return None


def stored_log(db: Database, match: str) -> StoredLog:
    if not (row := db.one("SELECT CAST(setup AS BLOB) FROM matches WHERE id = ?", match)):
        raise NotFound(N_("There is no such game."))
    rows = db.run(
        "SELECT CAST(event AS BLOB), CAST(json_quote(at) AS BLOB), CAST(after AS BLOB) FROM events"
        " WHERE match = ? ORDER BY number",
        match,
    )
    events = [(_readable(matches.EVENT, event), _readable(_TIME, at)) for event, at, _ in rows]
    afters = [after and _readable(_NUMBERS, after) for *_, after in rows]
    return StoredLog(_readable(matches.SETUP, row[0]), events, afters)


def stored_file(db: Database, match: str, log: StoredLog) -> MatchFile:
    """As a backup holds it. A damaged game is given as far as it can be read."""
    if not log.setup:
        raise Damaged(matches.DAMAGED)
    row = db.run(
        "SELECT started, deck, binned, origin, changed_at, dated_at, CAST(pending AS BLOB) AS pending"
        " FROM matches WHERE id = ?",
        match,
    )[0]
    seats = db.run(
        "SELECT s.name, coalesce(p.name, s.name), p.id, total, rank, nullif(p.alias, p.id) FROM seats s"
        " LEFT JOIN players p ON p.alias = s.person WHERE match = ? ORDER BY rank IS NULL, total DESC, seat",
        match,
    )
    layouts = db.run("SELECT id, CAST(layout AS BLOB) FROM photos WHERE match = ? ORDER BY id", match)
    pending = _readable(matches.PENDING, row["pending"]) if log.is_whole else None
    return MatchFile(
        "facegram-match", 3, match, datetime.fromisoformat(row["started"]), log.setup,
        players=tuple(Player(*seat) for seat in seats),
        events=log.logged,
        deck=deck_notes.note(db, row["deck"]) if row["deck"] else None,
        binned=bool(row["binned"]),
        pending=pending or Pending(),
        photos={photo: base64.b64encode(layout).decode() for photo, layout in layouts},
        origin=row["origin"],
        changed_at=row["changed_at"] if pending else 0, dated_at=row["dated_at"],
        marks=bin_marks.load(db, row["origin"] or match),
    )  # fmt: skip


def as_json(file: MatchFile, indent: int | None = None) -> bytes:
    return _FILE.dump_json(file, indent=indent)


def on_its_own(db: Database, match: str) -> MatchFile:
    """With its players, and without photos or what is pending."""
    with db.reading():
        if not (log := stored_log(db, match)).is_whole:
            raise Damaged(matches.DAMAGED)
        known = tuple(people.notes(db, match))
        return replace(stored_file(db, match, log), people=known, pending=Pending(), changed_at=0, photos={})


def export_match(db: Database, match: str) -> bytes:
    with db.reading():
        file = on_its_own(db, match)
        deck = file.deck and replace(file.deck, file=base64.b64encode(deck_notes.file(db, file.deck.id)).decode())
    return as_json(replace(file, deck=deck), indent=1)


def read_match(data: bytes, name: str, saved: int = 0) -> MatchFile:
    """`saved` dates the values of a version 1 file."""
    if len(data) > MOST_BYTES:
        raise too_large(name, MOST_BYTES)
    try:
        raw = tidied(json.loads(decoded(data, name)))
        if raw["format"] != FORMAT:
            raise ValueError
        check_version(raw, VERSION, name)
        file = checked(raw, name)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise not_ours(name) from None
    return _from_version_1(file, saved) if file.version == 1 else file


def checked(raw: dict[str, Any], name: str) -> MatchFile:
    """Checks everything, so that importing cannot fail half way."""
    wrong = Problem(N_("%(name)s has a missing or wrong value. Export it again."), name=name)
    try:
        file = _FILE.validate_json(json.dumps(raw))
        added = (change.move for event in file.events for change in event.changes)
        seats = [*file.setup.players, *(seat for move in added if isinstance(move, Reseat) for seat in move.players)]
        if (respelt := _as_seated(raw, seats)) != raw:
            file = _FILE.validate_json(json.dumps(respelt))
    except ValidationError:
        raise wrong from None
    if file.started.year not in YEARS or any(event.at.year not in YEARS for event in file.events):
        raise wrong
    if any(event.after for event in file.events) and len(Lineage([file.nodes]).heads(file.ids)) > MOST_HEADS:
        raise wrong
    check_setup(file.setup)
    for change in (change for event in file.events for change in event.changes):
        if (player := getattr(change.move, "player", None)) and player not in seats:
            raise Problem(N_("%(name)s is not in this game."), name=player)
    if file.pending.proposal:
        check_event(file.setup, file.events, Event(file.pending.proposal))
    return file


def _as_seated(value: Any, seats: list[str], key: str = "") -> Any:
    """Forgives the case and spacing of a player's name, wherever it stands for a seat."""
    if isinstance(value, dict) and key in KEYED_BY_PLAYER:
        return {_as_seated(name, seats, "seat"): inner for name, inner in value.items()}
    if isinstance(value, dict):
        return {name: _as_seated(inner, seats, name) for name, inner in value.items()}
    if isinstance(value, list) and key not in BULKY:
        return [_as_seated(inner, seats, key) for inner in value]
    if isinstance(value, str) and key in ("player", "players", "seat") and value not in seats:
        return next((seat for seat in seats if _squeezed(seat) == _squeezed(value)), value)
    return value


def _squeezed(name: str) -> str:
    return clean_name(name).casefold().replace(" ", "")


def _from_version_1(file: MatchFile, saved: int) -> MatchFile:
    known = (PersonNote(p.person, clean_name(p.name) or p.seat, saved) for p in file.players if p.person)
    return replace(file, people=tuple(known), changed_at=saved, binned_at=saved)


def not_ours(name: str) -> Problem:
    return Problem(N_("%(name)s is not a FACEGRAM export or backup, or is damaged. Export it again."), name=name)


def too_large(name: str, most_bytes: int) -> Problem:
    return Problem(N_("%(name)s is larger than %(limit)s MB. Send a smaller one."), name=name, limit=most_bytes >> 20)


def check_version(raw: dict[str, Any], version: int, name: str) -> None:
    if raw["version"] > version:
        raise Problem(N_("%(name)s was made by a newer FACEGRAM companion. Update this one."), name=name)


def tidied(value: Any, key: str = "") -> Any:
    """Forgives the case and spacing of the format's own words. Players' names keep theirs."""
    if isinstance(value, dict) and key not in KEYED_BY_PLAYER:
        return {name.strip().lower(): tidied(inner, name.strip().lower()) for name, inner in value.items()}
    if isinstance(value, list) and key not in BULKY:
        return [tidied(inner) for inner in value]
    return value.strip().lower() if key in OWN_WORDS and isinstance(value, str) else value
