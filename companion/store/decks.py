"""The decks that the house has taught."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from companion.problems import N_, NotFound
from companion.store.database import Database, new_id, now
from companion.vision.deck import Deck

SAMPLE = "sample"  # the id of the deck of the sample game


@dataclass(frozen=True)
class KeptDeck:
    id: str
    name: str
    revision: int
    deck: Deck


def add(db: Database, deck: Deck, name: str, deck_id: str | None = None) -> str:
    """A deck that is already kept is not kept twice."""
    file = deck.to_bytes()
    with db.writing():
        if deck_id:
            twin = db.one("SELECT id FROM decks WHERE id = ?", deck_id)
        else:
            twin = db.one("SELECT id FROM decks WHERE file = ? AND id != ?", file, SAMPLE)
        if twin:
            db.run("UPDATE decks SET hidden = 0 WHERE id = ?", twin["id"])
            return str(twin["id"])
        deck_id = deck_id or new_id()
        db.run("INSERT INTO decks (id, name, used, file) VALUES (?, ?, ?, ?)", deck_id, name, now(), file)
    return deck_id


def exists(db: Database, deck_id: str) -> bool:
    return bool(db.one("SELECT 1 FROM decks WHERE id = ?", deck_id))


def load(db: Database, deck_id: str) -> KeptDeck:
    row = db.one("SELECT name, revision FROM decks WHERE id = ?", deck_id)
    if not row:
        raise NotFound(N_("There is no such deck."))
    return KeptDeck(deck_id, row["name"], row["revision"], _unpacked(db, deck_id, row["revision"]))


@lru_cache(maxsize=32)
def _unpacked(db: Database, deck_id: str, _revision: int) -> Deck:
    return Deck.from_bytes(db.run("SELECT file FROM decks WHERE id = ?", deck_id)[0]["file"])


def listed(db: Database) -> list[KeptDeck]:
    """The last used first."""
    rows = db.run("SELECT id FROM decks WHERE NOT hidden AND id != ? ORDER BY used DESC", SAMPLE)
    return [load(db, row["id"]) for row in rows]


def change(db: Database, deck_id: str, edit: Callable[[Deck], Deck], name: str | None = None) -> None:
    with db.writing():
        kept = load(db, deck_id)
        file = edit(kept.deck).to_bytes()
        db.run(
            "UPDATE decks SET file = ?, name = ?, revision = revision + 1 WHERE id = ?",
            file,
            name or kept.name,
            deck_id,
        )


def hide(db: Database, deck_id: str) -> None:
    """Past matches still show its tiles."""
    with db.writing():
        db.run("UPDATE decks SET hidden = 1 WHERE id = ?", deck_id)
