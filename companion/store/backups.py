"""Everything in one ZIP file, and importing it or a single match."""

import base64
import json
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Literal

from pydantic import TypeAdapter

from companion.problems import N_, Problem
from companion.store import deck_notes, match_files, people, photos
from companion.store.database import Database, Id
from companion.store.deck_notes import DeckNote
from companion.store.edits import undated
from companion.store.history import YEARS
from companion.store.import_report import Report
from companion.store.match_files import MatchFile, check_version, not_ours, tidied, too_large
from companion.store.merging import merge
from companion.store.people import PersonNote
from companion.text import decoded
from companion.vision.deck import MOST_DECK_BYTES, Deck

FORMAT, VERSION = "facegram-backup", 2
MOST_BYTES = 100 * 2**30  # unpacked; 5,000 matches with their photos take about 25 GB
MOST_PHOTO_BYTES = 2 * 2**20
MOST_SWELLING = 200  # unpacked size over packed size; ours are under 20


@dataclass(frozen=True)
class Contents:
    format: Literal["facegram-backup"]
    version: Literal[1, 2]
    decks: tuple[DeckNote, ...]
    matches: tuple[Id, ...]
    people: tuple[PersonNote, ...] = ()
    device: Id | None = None
    damaged: tuple[Id, ...] = ()  # matches and decks that are not in it whole


_CONTENTS = TypeAdapter(Contents)


def write_backup(db: Database, out: IO[bytes]) -> list[str]:
    """Gives the ids of what is damaged. Keys are left out, so a backup opens nothing on the device that made it."""
    notes, played, damaged = [], [], []
    with db.reading(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for (deck,) in db.run("SELECT id FROM decks ORDER BY used"):
            if is_whole := deck_notes.is_whole(db, deck):
                notes.append(deck_notes.note(db, deck))
            else:
                damaged.append(deck)
            archive.writestr(f"{'decks' if is_whole else 'damaged'}/{deck}.deck", deck_notes.file(db, deck))
        for (match,) in db.run("SELECT id FROM matches WHERE NOT sample ORDER BY started, id"):
            if not (log := match_files.stored_log(db, match)).is_whole:
                damaged.append(match)
                archive.writestr(f"damaged/{match}.txt", _as_stored(db, match))
            if log.setup:
                played.append(match)
                archive.writestr(f"matches/{match}.json", match_files.as_json(match_files.stored_file(db, match, log)))
            for (photo,) in db.run("SELECT id FROM photos WHERE match = ?", match):
                if (path := photos.path(db, match, photo)).is_file():
                    archive.write(path, f"photos/{match}/{photo}.jpg", zipfile.ZIP_STORED)
        known = tuple(people.notes(db))
        contents = Contents("facegram-backup", 2, tuple(notes), tuple(played), known, db.device, tuple(damaged))
        archive.writestr("backup.json", _CONTENTS.dump_json(contents))
    return damaged


def _as_stored(db: Database, match: str) -> bytes:
    """The setup and each event on a line, damage and all, for whoever would mend it by hand."""
    setup = db.run("SELECT CAST(setup AS BLOB) FROM matches WHERE id = ?", match)
    events = db.run("SELECT CAST(event AS BLOB) FROM events WHERE match = ? ORDER BY number", match)
    return b"\n".join(row[0] for row in setup + events)


def import_file(db: Database, source: IO[bytes], name: str) -> Report:
    """A backup or a match's JSON, told apart by their bytes."""
    start = source.read(4)
    source.seek(0)
    if not start:
        raise Problem(N_("%(name)s is empty. Export it again."), name=name)
    try:
        if not start.startswith(b"PK"):
            return _import_match(db, match_files.read_match(source.read(match_files.MOST_BYTES + 1), name), name)
        with zipfile.ZipFile(source) as archive:
            return _Backup(archive, name).merge_into(db)
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, RuntimeError, EOFError):
        raise not_ours(name) from None


def _import_match(db: Database, file: MatchFile, name: str) -> Report:
    with merge(db) as merging:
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
        raw = tidied(json.loads(decoded(self._read("backup.json", match_files.MOST_BYTES))))
        check_version(raw, VERSION, name)
        self._contents = _CONTENTS.validate_python(raw)
        year, month, day, hour, minute, second = archive.getinfo("backup.json").date_time
        self._saved = (
            undated(datetime(year, month, day, hour, minute, second)) if month and day and year in YEARS else 0
        )

    def merge_into(self, db: Database) -> Report:
        # All of it is read first, so that a damaged backup is refused without holding up any game.
        notes = [self._checked(note) for note in self._contents.decks]
        games = defaultdict(list)
        for match in self._contents.matches:
            file = self._match(match)
            games[file.origin or file.id].append(match)
            for photo in file.photos:
                self._jpeg(file.id, photo)
        with merge(db, self._jpeg) as merging:
            for note in notes:
                merging.add_deck(note, self._deck_file(note), own_backup=self._contents.device in (None, db.device))
            merging.add_people(self._contents.people)
            for copies in games.values():
                merging.add_game(list(map(self._match, copies)), not set(copies).isdisjoint(self._contents.damaged))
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
