"""The decks that the house has taught or learned, and the two that are built in."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from pydantic import TypeAdapter, ValidationError

from companion.assets import WEB
from companion.game.moves import LONGEST_NAME
from companion.printing.printed import printed_deck
from companion.problems import N_, CannotStore, NotFound, Problem
from companion.store import deck_fields
from companion.store.bin_marks import Bin as Bin
from companion.store.database import Database, new_id, now
from companion.store.deck_fields import Fields
from companion.store.drawn_tiles import DRAWN
from companion.store.edits import clock
from companion.vision.deck import Deck, blank_deck, open_deck

SAMPLE, PRINTED = "sample", "printed"
BUILT_IN: dict[str, tuple[str, Callable[[], Deck]]] = {
    SAMPLE: (N_("Sample tiles"), cache(lambda: open_deck(WEB / "sample" / "tiles.deck"))),
    PRINTED: (N_("Printed tiles"), printed_deck),
}
DECKS_UNPACKED = 128  # of 1 MB each: one for every table of a full café, and the house's own
FIELDS = TypeAdapter[Fields](Fields)


@dataclass(frozen=True)
class KeptDeck:
    id: str
    name: str
    revision: int  # differs whenever the deck does
    deck: Deck
    binned: bool = False

    @property
    def built_in(self) -> bool:
        """Its name is ours, and so is translated."""
        return self.id in BUILT_IN and self.name == BUILT_IN[self.id][0]

    @property
    def playable(self) -> bool:
        return not self.deck.legend.learning


def revision_of(file: bytes) -> int:
    """A count of changes would start again for a deck that is deleted and imported, and caches would be stale."""
    return int.from_bytes(hashlib.sha256(file).digest()[:6])


def add(db: Database, deck: Deck, name: str, deck_id: str | None = None) -> str:
    """A deck that is already kept is not kept twice, and leaves the bin."""
    file = deck.to_bytes()
    with db.writing():
        if twin := (deck_id if exists(db, deck_id) else None) if deck_id else _kept_as(db, deck):
            set_binned(db, twin, False)
            return twin
        # Named after its pictures, so that one deck file that is imported on two devices is one deck when they merge.
        deck_id = deck_id or (
            new_id() if exists(db, named := f"{revision_of(deck.pictures.tobytes()):012x}") else named
        )
        sql = "INSERT INTO decks (id, name, used, file, revision, binned_at) VALUES (?, ?, ?, ?, ?, ?)"
        db.run(sql, deck_id, name, now(), file, revision_of(file), max(clock(), deleted_at(db, deck_id) + 1))
    return deck_id


def _kept_as(db: Database, deck: Deck) -> str | None:
    """By its pictures, since a file differs from one version to the next, and names may have been edited since."""
    for kept in (kept for place in Bin for kept in listed(db, place)):
        is_alike = kept.deck.legend.learning == deck.legend.learning and (kept.deck.pictures == deck.pictures).all()
        if is_alike and deck_fields.edits_explain(fields_of(db, kept.id), deck.legend):
            return kept.id
    return None


def stored_fields(db: Database, deck_id: str) -> Fields | None:
    """None until its first edit or merge in version 3."""
    with suppress(ValidationError):
        return FIELDS.validate_json(db.run("SELECT CAST(fields AS BLOB) FROM decks WHERE id = ?", deck_id)[0][0] or "")
    return None


def fields_of(db: Database, deck_id: str) -> Fields:
    changed_at = db.run("SELECT changed_at FROM decks WHERE id = ?", deck_id)[0][0]
    return stored_fields(db, deck_id) or deck_fields.dated(load(db, deck_id).deck.legend, changed_at)


def deleted_at(db: Database, deck_id: str) -> int:
    """When it went to the bin that was then emptied, here or on another device; or -1."""
    row = db.one("SELECT at FROM deleted_decks WHERE id = ?", deck_id)
    return int(row[0]) if row else -1


def exists(db: Database, deck_id: str) -> bool:
    return bool(db.one("SELECT 1 FROM decks WHERE id = ?", deck_id))


def load(db: Database, deck_id: str) -> KeptDeck:
    sql = "SELECT name, revision, binned FROM decks INDEXED BY decks_without_files WHERE id = ?"
    if not (row := db.one(sql, deck_id)):
        if deck_id not in BUILT_IN:
            raise NotFound(N_("There is no such deck."))
        return _built_in(db, deck_id)
    if (unpacked := _unpacked(db, deck_id).get(row["revision"])) is None:
        row = db.run("SELECT name, revision, binned, file FROM decks WHERE id = ?", deck_id)[0]
        _keep_unpacked(db, deck_id, row["revision"], unpacked := Deck.from_bytes(row["file"], row["name"]))
    return KeptDeck(deck_id, row["name"], row["revision"], unpacked, bool(row["binned"]))


def _built_in(db: Database, deck_id: str) -> KeptDeck:
    """It is stored on first use, since matches refer to it. Pages must show on a full disk too."""
    name, make = BUILT_IN[deck_id]
    with suppress(CannotStore):
        return load(db, add(db, make(), name, deck_id))
    return KeptDeck(deck_id, name, 0, make())


@lru_cache(maxsize=DECKS_UNPACKED)
def _unpacked(_db: Database, _deck_id: str) -> dict[int, Deck]:
    """By revision. It holds one, so that a deck that changes at every turn pushes no other out."""
    return {}


def _keep_unpacked(db: Database, deck_id: str, revision: int, deck: Deck) -> None:
    (held := _unpacked(db, deck_id)).clear()
    held[revision] = deck


def sample(db: Database) -> KeptDeck:
    """The sample game's. It also stands in for the tiles of a game that has no deck."""
    return load(db, SAMPLE)


def listed(db: Database, place: Bin = Bin.OUT) -> list[KeptDeck]:
    """The last used first. A damaged one is for `facegram check` to report."""
    sql = "SELECT id FROM decks WHERE NOT hidden AND binned = ? AND id NOT IN (?, ?) ORDER BY used DESC, id"
    found = []
    for row in db.run(sql, place, *BUILT_IN):
        with suppress(Problem):
            found.append(load(db, row["id"]))
    return found


def count(db: Database) -> int:
    return int(
        db.run("SELECT count(*) FROM decks WHERE NOT hidden AND NOT binned AND id NOT IN (?, ?)", *BUILT_IN)[0][0]
    )


def playable(db: Database) -> list[KeptDeck]:
    """Those that a new game can use: whole ones, and the printed one last."""
    return [kept for kept in (*listed(db), load(db, PRINTED)) if kept.playable]


def add_blank(db: Database, name: str) -> str:
    """For a game to learn. It is listed once that game is over."""
    with db.writing():
        db.run("UPDATE decks SET hidden = 1 WHERE id = ?", deck_id := add(db, blank_deck(), name, new_id()))
    return deck_id


def change(db: Database, deck_id: str, edit: Callable[[Deck], Deck], name: str | None = None) -> None:
    with db.writing():
        kept = load(db, deck_id)
        _save(db, deck_id, edit(kept.deck))
        if name and name != kept.name:
            db.run("UPDATE decks SET name = ?, named_at = max(named_at + 1, ?) WHERE id = ?", name, clock(), deck_id)


def save_learned(db: Database, match: str, deck: Deck, listed: bool = False) -> str:
    """Stores what a match has learned so far, and gives the deck's id.

    Two devices that go on with one game name its tiles differently. So until the game is over, only the device that
    made a deck learns into it, and any other takes a copy. So does a game that shares or gives up its deck.
    """
    with db.writing():
        sql = "SELECT id, made_here OR NOT hidden FROM decks WHERE id = (SELECT deck FROM matches WHERE id = ?)"
        deck_id, is_ours = db.run(sql, match)[0]
        old = load(db, deck_id)
        is_shared = db.one("SELECT 1 FROM matches WHERE deck = ? AND id != ?", deck_id, match)
        if deck_id.startswith(DRAWN) and deck.legend.learning:  # photos name its colours afresh
            deck = replace(deck, legend=replace(deck.legend, colours=blank_deck().legend.colours))
        is_given_up = old.playable and deck.legend.learning
        if is_ours and not is_shared and not is_given_up:
            _save(db, deck_id, deck)
        elif deck.legend != old.deck.legend or (deck.pictures != old.deck.pictures).any():
            name = f"{old.name[: LONGEST_NAME - 2]} {count(db) + 1}"[:LONGEST_NAME] if is_given_up else old.name
            db.run("UPDATE matches SET deck = ? WHERE id = ?", deck_id := add(db, deck, name, new_id()), match)
            forget_unused(db)
        sql = "UPDATE decks SET hidden = ?1, changed_at = max(changed_at + 1, ?2) WHERE id = ?3 AND hidden != ?1"
        db.run(sql, not listed, clock(), deck_id)
    return str(deck_id)


def _save(db: Database, deck_id: str, deck: Deck) -> None:
    old, revision = load(db, deck_id).deck, revision_of(file := deck.to_bytes())
    fields = FIELDS.dump_json(deck_fields.edited(fields_of(db, deck_id), old.legend, deck.legend)).decode()
    db.run("UPDATE decks SET file = ?, revision = ?, fields = ? WHERE id = ?", file, revision, fields, deck_id)
    if deck_fields.apart_from_fields(old) != deck_fields.apart_from_fields(deck):
        db.run("UPDATE decks SET changed_at = max(changed_at + 1, ?) WHERE id = ?", clock(), deck_id)
    _keep_unpacked(db, deck_id, revision, deck)


def set_binned(db: Database, deck_id: str, binned: bool) -> None:
    """Matches still show the tiles of a deck that is in the bin."""
    with db.writing():
        db.run(
            "UPDATE decks SET binned = ?1, binned_here = ?1, binned_at = max(binned_at + 1, ?2)"
            " WHERE id = ?3 AND (binned > 0) != ?1",
            binned, clock(), deck_id,
        )  # fmt: skip


def empty_bin(db: Database) -> None:
    """A deck stays, unlisted, for as long as a game shows its pictures."""
    db.run("REPLACE INTO deleted_decks SELECT id, binned_at FROM decks WHERE binned")
    db.run("UPDATE decks SET binned = ?, binned_here = 0 WHERE binned", Bin.EMPTIED)
    forget_unused(db)


def forget_unused(db: Database) -> None:
    """Those that neither a list nor a match shows."""
    sql = "DELETE FROM decks WHERE (hidden OR binned = ?) AND NOT EXISTS (SELECT 1 FROM matches WHERE deck = decks.id)"
    db.run(sql, Bin.EMPTIED)
