"""What an export says of a deck besides its file, and merging that with the deck that is here."""

from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import AwareDatetime

from companion.game.moves import Name
from companion.problems import Problem
from companion.store import decks
from companion.store.database import Database, Id, now
from companion.store.edits import Edited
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


def note(db: Database, deck: str) -> DeckNote:
    row = db.run("SELECT name, hidden, binned, used, changed_at, named_at, binned_at FROM decks WHERE id = ?", deck)[0]
    return DeckNote(deck, row[0], bool(row[1]), None, bool(row[2]), datetime.fromisoformat(row[3]), *row[4:])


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


def take_in(db: Database, theirs: DeckNote, data: bytes, own_backup: bool) -> list[tuple[What, str]]:
    """Keeps the later pictures, name and place in the bin. Gives what happened, each with the name that it replaced."""
    used = stored(theirs.used) if theirs.used else now()
    if not decks.exists(db, theirs.id):
        db.run(
            "INSERT INTO decks (id, name, used, file, revision, hidden, binned, changed_at, named_at, binned_at,"
            " made_here) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            theirs.id, theirs.name, used, data, decks.revision_of(data), theirs.hidden, theirs.binned,
            theirs.changed_at, theirs.named_at, theirs.binned_at,
        )  # fmt: skip
        return [("deck_added", "")]
    if theirs.used:
        db.run("UPDATE decks SET used = max(used, ?) WHERE id = ?", used, theirs.id)
    ours = note(db, theirs.id)
    happened = _take_file(db, ours, theirs, data), _take_name(db, ours, theirs), _take_bin(db, ours, theirs, own_backup)
    return [(what, ours.name if what == "deck_renamed" else theirs.name) for what in happened if what]


def _take_file(db: Database, ours: DeckNote, theirs: DeckNote, data: bytes) -> What | None:
    held = file(db, ours.id)
    differs = (held, ours.hidden) != (data, theirs.hidden)
    is_damaged = differs and not is_whole(db, ours.id)
    if not is_damaged and (ours.changed_at, not ours.hidden, held) >= (theirs.changed_at, not theirs.hidden, data):
        return "deck_later_here" if differs else None
    db.run(
        "UPDATE decks SET file = ?, revision = ?, hidden = ?, changed_at = ? WHERE id = ?",
        data, decks.revision_of(data), theirs.hidden, theirs.changed_at, ours.id,
    )  # fmt: skip
    return "deck_changed" if differs else None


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
    db.run("UPDATE decks SET binned = ? WHERE id = ? AND binned", decks.Bin.IN, ours.id)
    if ours.binned == theirs.binned:
        return None
    if is_later:
        return "deck_binned" if theirs.binned else "deck_restored"
    return "deck_stays_binned" if ours.binned else "deck_stays_listed"
