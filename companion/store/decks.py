"""The decks that the house has taught or learned, and the two that are built in."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, lru_cache

from companion.assets import WEB
from companion.printing.printed import printed_deck
from companion.problems import N_, CannotStore, NotFound, Problem
from companion.store.database import Database, new_id, now
from companion.store.edits import clock
from companion.vision.deck import Deck, blank_deck, open_deck

SAMPLE, PRINTED = "sample", "printed"
BUILT_IN: dict[str, tuple[str, Callable[[], Deck]]] = {
    SAMPLE: (N_("Sample tiles"), cache(lambda: open_deck(WEB / "sample" / "tiles.deck"))),
    PRINTED: (N_("Printed tiles"), printed_deck),
}
DECKS_UNPACKED = 128  # of 1 MB each: one for every table of a full café, and the house's own


class Bin(IntEnum):
    OUT = 0
    IN = 1
    EMPTIED = 2  # kept only for the pictures of past games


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
        db.run(sql, deck_id, name, now(), file, revision_of(file), clock())
    return deck_id


def _kept_as(db: Database, deck: Deck) -> str | None:
    """By content, since a deck's file differs from one version to the next, and an old deck gains moods."""
    legend = replace(deck.legend, moods=None)
    for kept in (kept for place in Bin for kept in listed(db, place)):
        if replace(kept.deck.legend, moods=None) == legend and (kept.deck.pictures == deck.pictures).all():
            return kept.id
    return None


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

    Two devices that go on with one game name its tiles differently. So only the device that made a deck learns into
    it, and any other takes a copy.
    """
    with db.writing():
        sql = "SELECT id, name, made_here FROM decks WHERE id = (SELECT deck FROM matches WHERE id = ?)"
        deck_id, name, made_here = db.run(sql, match)[0]
        if made_here and not db.one("SELECT 1 FROM matches WHERE deck = ? AND id != ?", deck_id, match):
            _save(db, deck_id, deck)
        else:
            db.run("UPDATE matches SET deck = ? WHERE id = ?", deck_id := add(db, deck, name, new_id()), match)
            forget_unused(db)
        sql = "UPDATE decks SET hidden = ?1, changed_at = max(changed_at + 1, ?2) WHERE id = ?3 AND hidden != ?1"
        db.run(sql, not listed, clock(), deck_id)
    return str(deck_id)


def _save(db: Database, deck_id: str, deck: Deck) -> None:
    revision = revision_of(file := deck.to_bytes())
    sql = "UPDATE decks SET file = ?1, revision = ?2, changed_at = max(changed_at + 1, ?3) WHERE id = ?4 AND file != ?1"
    db.run(sql, file, revision, clock(), deck_id)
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
    db.run("UPDATE decks SET binned = ? WHERE binned", Bin.EMPTIED)
    forget_unused(db)


def forget_unused(db: Database) -> None:
    """Those that neither a list nor a match shows."""
    sql = "DELETE FROM decks WHERE (hidden OR binned = ?) AND NOT EXISTS (SELECT 1 FROM matches WHERE deck = decks.id)"
    db.run(sql, Bin.EMPTIED)
