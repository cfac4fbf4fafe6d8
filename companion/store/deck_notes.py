"""What an export says of a deck besides its file, and merging that with the deck that is here."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce

from pydantic import AwareDatetime

from companion.game.moves import Name
from companion.problems import Problem
from companion.store import deck_fields, decks
from companion.store.bin_marks import Bin
from companion.store.database import Database, Id, now
from companion.store.deck_fields import Fields
from companion.store.edits import Edited, clock
from companion.store.history import stored
from companion.store.import_report import What
from companion.vision.deck import Deck


@dataclass(frozen=True)
class DeckNote:
    id: Id
    name: Name
    hidden: bool = False  # a game is still learning it
    file: str | None = None  # in base64; a backup holds its decks apart
    binned: bool = False
    used: AwareDatetime | None = None
    changed_at: Edited = 0
    named_at: Edited = 0
    binned_at: Edited = 0
    fields: Fields | None = None  # without them, `changed_at` dates all of its file


def note(db: Database, deck: str) -> DeckNote:
    row = db.run("SELECT name, hidden, binned, used, changed_at, named_at, binned_at FROM decks WHERE id = ?", deck)[0]
    used, fields = datetime.fromisoformat(row[3]), decks.stored_fields(db, deck)
    return DeckNote(deck, row[0], bool(row[1]), None, bool(row[2]), used, row[4], row[5], row[6], fields)


def file(db: Database, deck: str) -> bytes:
    return bytes(db.run("SELECT file FROM decks WHERE id = ?", deck)[0][0])


def is_whole(db: Database, deck: str) -> bool:
    try:
        Deck.from_bytes(file(db, deck))
    except Problem:
        return False
    return True


def from_version_1(old: DeckNote, deck: Deck, saved: int) -> DeckNote:
    """It hid a removed deck as it hid one that a game was learning, and called the built-in ones FACEGRAM."""
    name = decks.BUILT_IN[old.id][0] if old.id in decks.BUILT_IN and old.name == "FACEGRAM" else old.name
    binned = old.hidden and not deck.legend.learning
    # A game's own file did not say whether its deck was listed.
    hidden = deck.legend.learning and (old.hidden or bool(old.file))
    return replace(old, name=name, hidden=hidden, binned=binned, changed_at=saved, named_at=saved, binned_at=saved)


def take_deletion(db: Database, deck: str, at: int) -> bool:
    """Gives whether that moves the deck to the bin. No import deletes one."""
    db.run("INSERT INTO deleted_decks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET at = max(at, ?2)", deck, at)
    was_listed = db.one("SELECT 1 FROM decks WHERE id = ? AND NOT binned AND binned_at <= ?", deck, at)
    sql = "UPDATE decks SET binned = max(binned, ?1), binned_at = ?2, binned_here = 0 WHERE id = ?3 AND binned_at <= ?2"
    db.run(sql, Bin.IN, at, deck)
    return bool(was_listed)


def take_in(db: Database, theirs: DeckNote, data: bytes, own_backup: bool, restore: bool) -> list[tuple[What, str]]:
    """Keeps the later of each part. Gives what happened, each with the name that it replaced."""
    used, deleted = stored(theirs.used) if theirs.used else now(), decks.deleted_at(db, theirs.id)
    is_deleted, was_listed = theirs.binned_at <= deleted, not theirs.binned
    if is_deleted and restore and was_listed:
        theirs, is_deleted = replace(theirs, binned_at=max(clock(), deleted + 1)), False
    elif is_deleted:
        theirs = replace(theirs, binned=True, binned_at=deleted)
    refused: list[tuple[What, str]] = [("deck_stays_deleted", "")] if is_deleted and was_listed else []
    if not decks.exists(db, theirs.id):
        db.run(
            "INSERT INTO decks (id, name, used, file, revision, hidden, binned, changed_at, named_at, binned_at,"
            " fields, made_here) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            theirs.id, theirs.name, used, data, decks.revision_of(data), theirs.hidden,
            Bin.EMPTIED if is_deleted else theirs.binned, theirs.changed_at, theirs.named_at, theirs.binned_at,
            theirs.fields and decks.FIELDS.dump_json(theirs.fields).decode(),
        )  # fmt: skip
        return refused if is_deleted else [("deck_added", "")]
    if theirs.used:
        db.run("UPDATE decks SET used = max(used, ?) WHERE id = ?", used, theirs.id)
    ours = note(db, theirs.id)
    happened = _take_file(db, ours, theirs, data), _take_name(db, ours, theirs), _take_bin(db, ours, theirs, own_backup)
    told = [(what, ours.name if what == "deck_renamed" else theirs.name) for what in happened if what]
    return told + refused if ours.binned else told


def _take_file(db: Database, ours: DeckNote, theirs: DeckNote, data: bytes) -> What | None:
    held = file(db, ours.id)
    if (held, ours.hidden, ours.changed_at, ours.fields) == (data, theirs.hidden, theirs.changed_at, theirs.fields):
        return None
    copies = [(theirs, Deck.from_bytes(data))]
    with suppress(Problem):  # ours is damaged
        copies.append((ours, Deck.from_bytes(held)))
    fields = reduce(
        deck_fields.latest, (each.fields or deck_fields.dated(deck.legend, each.changed_at) for each, deck in copies)
    )
    later, pictured = max(
        copies, key=lambda copy: (copy[0].changed_at, not copy[0].hidden, deck_fields.apart_from_fields(copy[1]))
    )
    merged = deck_fields.applied(fields, pictured)
    same = [
        each.hidden == later.hidden and deck.legend == merged.legend and (deck.pictures == merged.pictures).all()
        for each, deck in copies
    ]
    is_as_it_was = len(same) > 1 and same[1]
    stored_file = held if is_as_it_was else data if same[0] else merged.to_bytes()
    db.run(
        "UPDATE decks SET file = ?, revision = ?, hidden = ?, changed_at = ?, fields = ? WHERE id = ?",
        stored_file, decks.revision_of(stored_file), later.hidden, later.changed_at,
        decks.FIELDS.dump_json(fields).decode(), ours.id,
    )  # fmt: skip
    return "deck_changed" if not is_as_it_was else None if same[0] else "deck_later_here"


def _take_name(db: Database, ours: DeckNote, theirs: DeckNote) -> What | None:
    if is_later := (theirs.named_at, theirs.name) > (ours.named_at, ours.name):
        db.run("UPDATE decks SET name = ?, named_at = ? WHERE id = ?", theirs.name, theirs.named_at, ours.id)
    return None if ours.name == theirs.name else "deck_renamed" if is_later else "deck_named_later_here"


def _take_bin(db: Database, ours: DeckNote, theirs: DeckNote, own_backup: bool) -> What | None:
    if own_backup and not theirs.binned and db.one("SELECT 1 FROM decks WHERE id = ? AND binned_here", ours.id):
        # Whoever imports this device's own backup wants back what they removed here.
        theirs = replace(theirs, binned_at=max(theirs.binned_at, ours.binned_at + 1))
    is_later = (theirs.binned_at, not theirs.binned) > (ours.binned_at, not ours.binned)
    if is_later:
        sql = "UPDATE decks SET binned = ?, binned_at = ?, binned_here = 0 WHERE id = ?"
        db.run(sql, theirs.binned, theirs.binned_at, ours.id)
    if ours.binned == theirs.binned:
        return None
    if is_later:
        return "deck_binned" if theirs.binned else "deck_restored"
    return "deck_stays_binned" if ours.binned else "deck_stays_listed"
