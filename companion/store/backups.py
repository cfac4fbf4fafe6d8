"""Everything in one ZIP file, and importing it or a single match."""

import base64
import io
import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath
from typing import IO, Any, Literal

from pydantic import TypeAdapter

from companion.game.moves import LONGEST_NAME
from companion.problems import N_, NotFound, Problem
from companion.store import bin_marks, deck_notes, decks, match_files, matches, people, photos
from companion.store.bin_marks import Marks
from companion.store.database import Database, Id
from companion.store.deck_notes import DeckNote
from companion.store.edits import Edited, undated
from companion.store.history import YEARS
from companion.store.import_report import Report
from companion.store.match_files import MatchFile, check_version, not_ours, tidied, too_large
from companion.store.merging import merge
from companion.store.people import PersonNote
from companion.text import clean_name, decoded
from companion.vision.deck import MOST_DECK_BYTES, Deck

FORMAT, VERSION = "facegram-backup", 3
MOST_BYTES = 100 * 2**30  # unpacked; 5,000 matches with their photos take about 25 GB
MOST_PHOTO_BYTES = 2 * 2**20
MOST_SWELLING = 200  # unpacked size over packed size; ours are under 20


@dataclass(frozen=True)
class Contents:
    format: Literal["facegram-backup"]
    version: Literal[1, 2, 3]
    decks: tuple[DeckNote, ...]
    matches: tuple[Id, ...]
    people: tuple[PersonNote, ...] = ()
    device: Id | None = None
    damaged: tuple[Id, ...] = ()  # matches and decks that are not in it whole
    deleted_games: dict[Id, Marks] = field(default_factory=dict)
    deleted_decks: dict[Id, Edited] = field(default_factory=dict)


_CONTENTS = TypeAdapter(Contents)


class _Outlet(io.RawIOBase):
    """Where a ZIP file is written, to be passed on piece by piece."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def damaged(db: Database) -> list[str]:
    """The ids of the decks and games that a backup would not hold whole."""
    with db.reading():
        spoilt = [deck for (deck,) in db.run("SELECT id FROM decks") if not deck_notes.is_whole(db, deck)]
        return spoilt + [match for match in _games(db) if not match_files.stored_log(db, match).is_whole]


def _games(db: Database) -> list[str]:
    return [match for (match,) in db.run("SELECT id FROM matches WHERE NOT sample ORDER BY started, id")]


def backup_pieces(db: Database) -> Iterator[bytes]:
    """A game at a time, each as it is at one moment. Keys are left out, so a backup opens nothing on its device."""
    outlet, notes, played, spoilt = _Outlet(), dict[str, DeckNote](), list[str](), list[str]()

    def add_deck(deck: str | None) -> None:
        if not deck or deck in notes or deck in spoilt or not decks.exists(db, deck):
            return
        if is_whole := deck_notes.is_whole(db, deck):
            notes[deck] = deck_notes.note(db, deck)
        else:
            spoilt.append(deck)
        archive.writestr(f"{'decks' if is_whole else 'damaged'}/{deck}.deck", deck_notes.file(db, deck))

    def add_game(match: str) -> None:
        if not (log := match_files.stored_log(db, match)).is_whole:
            spoilt.append(match)
            archive.writestr(f"damaged/{match}.txt", _as_stored(db, match))
        if log.setup:
            played.append(match)
            archive.writestr(f"matches/{match}.json", match_files.as_json(match_files.stored_file(db, match, log)))
        add_deck(matches.deck_of(db, match))
        for (photo,) in db.run("SELECT id FROM photos WHERE match = ?", match):
            with suppress(FileNotFoundError):
                archive.write(photos.path(db, match, photo), f"photos/{match}/{photo}.jpg", zipfile.ZIP_STORED)

    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for match in _games(db):
            with db.reading(), db.explained(), suppress(NotFound):  # deleted meanwhile
                add_game(match)
            yield outlet.take()
        for (deck,) in db.run("SELECT id FROM decks ORDER BY used"):
            with db.reading():
                add_deck(deck)
            yield outlet.take()
        contents = Contents(
            "facegram-backup", 3, tuple(notes.values()), tuple(played), tuple(people.notes(db)), db.device,
            tuple(spoilt), bin_marks.of_deleted_games(db), dict(map(tuple, db.run("SELECT id, at FROM deleted_decks"))),
        )  # fmt: skip
        archive.writestr("backup.json", _CONTENTS.dump_json(contents))
    yield outlet.take()


def _as_stored(db: Database, match: str) -> bytes:
    """The setup and each event on a line, damage and all, for whoever would mend it by hand."""
    setup = db.run("SELECT CAST(setup AS BLOB) FROM matches WHERE id = ?", match)
    events = db.run("SELECT CAST(event AS BLOB) FROM events WHERE match = ? ORDER BY number", match)
    return b"\n".join(row[0] for row in setup + events)


def import_file(db: Database, source: IO[bytes], name: str, restore: bool = False) -> Report:
    """A backup, a deck or a match's JSON, told apart by their bytes. With `restore`, what was deleted comes back."""
    start = source.read(4)
    source.seek(0)
    if not start:
        raise Problem(N_("%(name)s is empty. Export it again."), name=name)
    try:
        if not start.startswith(b"PK"):
            file = match_files.read_match(source.read(match_files.MOST_BYTES + 1), name)
            return _import_match(db, file, name, restore)
        with zipfile.ZipFile(source) as archive:
            if "deck.json" not in archive.NameToInfo:
                return _Backup(archive, name).merge_into(db, restore)
        source.seek(0)
        return _import_deck(db, Deck.from_bytes(source.read(MOST_DECK_BYTES + 1), name), name)
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, RuntimeError, EOFError):
        raise not_ours(name) from None


def _import_deck(db: Database, deck: Deck, name: str) -> Report:
    with merge(db) as merging:
        before = decks.count(db)
        kept = decks.load(db, decks.add(db, deck, clean_name(PurePath(name).stem)[:LONGEST_NAME] or "FACEGRAM"))
        merging.report.note("deck_added" if decks.count(db) > before else "deck_known", kept.id, kept.name)
    return merging.report


def _import_match(db: Database, file: MatchFile, name: str, restore: bool) -> Report:
    with merge(db, restore=restore) as merging:
        if file.deck and file.deck.file:
            deck = Deck.from_bytes(data := base64.b64decode(file.deck.file), name)
            merging.add_deck(deck_notes.from_version_1(file.deck, deck, 0) if file.version == 1 else file.deck, data)
        merging.add_game([file])
    return merging.report


class _Backup:
    """Members are looked up by checked ids. No name from the archive ever becomes a path."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        unpacked = sum(member.file_size for member in archive.infolist())
        packed = sum(member.compress_size for member in archive.infolist())
        if unpacked > (limit := min(MOST_BYTES, MOST_SWELLING * packed + 2**20)):
            raise too_large(name, limit)
        raw = tidied(json.loads(decoded(self._read("backup.json", match_files.MOST_BYTES), name)))
        check_version(raw, VERSION, name)
        self._contents = _CONTENTS.validate_python(raw)
        year, month, day, hour, minute, second = archive.getinfo("backup.json").date_time
        self._saved = (
            undated(datetime(year, month, day, hour, minute, second)) if month and day and year in YEARS else 0
        )

    def merge_into(self, db: Database, restore: bool) -> Report:
        # All of it is read first, so that a damaged backup is refused without holding up any game.
        notes = [self._checked(note) for note in self._contents.decks]
        games = defaultdict(list)
        for match in self._contents.matches:
            file = self._match(match)
            games[file.origin or file.id].append(match)
            for photo in file.photos:
                self._jpeg(file.id, photo)
        with merge(db, self._jpeg, restore) as merging:
            for deck, at in self._contents.deleted_decks.items():
                merging.delete_deck(deck, at)
            for note in notes:
                merging.add_deck(note, self._deck_file(note), own_backup=self._contents.device in (None, db.device))
            merging.add_people(self._contents.people)
            for copies in games.values():
                merging.add_game(list(map(self._match, copies)), not set(copies).isdisjoint(self._contents.damaged))
            for game, marks in self._contents.deleted_games.items():
                merging.delete_game(game, marks)
        db.shorten_log()
        return merging.report

    def _read(self, member: str, most_bytes: int) -> bytes:
        if self._archive.getinfo(member).file_size > most_bytes:
            raise too_large(f"{self._name} ({member})", most_bytes)
        return self._archive.read(member)

    def _deck_file(self, note: DeckNote) -> bytes:
        return self._read(f"decks/{note.id}.deck", MOST_DECK_BYTES)

    def _checked(self, note: DeckNote) -> DeckNote:
        deck = Deck.from_bytes(self._deck_file(note), self._name)
        return deck_notes.from_version_1(note, deck, self._saved) if self._contents.version == 1 else note

    def _match(self, match: str) -> MatchFile:
        data = self._read(f"matches/{match}.json", match_files.MOST_BYTES)
        return match_files.read_match(data, self._name, self._saved)

    def _jpeg(self, match: str, photo: str) -> bytes | None:
        member = f"photos/{match}/{photo}.jpg"
        return self._read(member, MOST_PHOTO_BYTES) if member in self._archive.NameToInfo else None
