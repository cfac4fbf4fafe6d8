"""Players who are remembered from game to game. A guest is not."""

from dataclasses import dataclass

from companion.game.moves import LONGEST_NAME
from companion.problems import N_, NotFound, Problem
from companion.store.database import Database, new_id, now
from companion.text import clean_name, folded


@dataclass(frozen=True)
class Person:
    id: str
    name: str


def everyone(db: Database) -> list[Person]:
    """Those who played last come first."""
    return [Person(*row) for row in db.run("SELECT id, name FROM people ORDER BY seen DESC, rowid")]


def load(db: Database, person: str) -> Person:
    if not (row := db.one("SELECT id, name FROM people WHERE id = ?", person)):
        raise NotFound(N_("There is no such player."))
    return Person(*row)


def remember(db: Database, name: str, known_as: str | None = None) -> str:
    """The person of that id or exact name, new if need be. Whether Jose is José is for the players to say."""
    row = db.one("SELECT id FROM people WHERE id = ?", known_as) or db.one("SELECT id FROM people WHERE name = ?", name)
    person = row["id"] if row else known_as or new_id()
    db.run("INSERT INTO people VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET seen = excluded.seen", person, name, now())
    return str(person)


def lookalikes(db: Database, person: Person) -> list[Person]:
    return [other for other in everyone(db) if other != person and folded(other.name) == folded(person.name)]


def rename(db: Database, person: str, typed: str) -> None:
    name = clean_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Problem(N_("A name needs 1 to 40 characters."))
    with db.writing():
        if db.one("SELECT 1 FROM people WHERE name = ? AND id != ?", name, load(db, person).id):
            raise Problem(N_("There is already a player called %(name)s. Merge the two instead."), name=name)
        db.run("UPDATE people SET name = ? WHERE id = ?", name, person)
        _refresh_pages(db, person)


def merge(db: Database, person: str, into: str) -> None:
    with db.writing():
        one, other = load(db, person), load(db, into)
        met = db.one(
            "SELECT 1 FROM seats a JOIN seats b USING (match) WHERE a.person = ? AND b.person = ?", person, into
        )
        if met or one == other:
            message = N_("%(one)s and %(other)s played in the same game, so they cannot be one person.")
            raise Problem(message, one=one.name, other=other.name)
        _refresh_pages(db, person)
        db.run("UPDATE seats SET person = ? WHERE person = ?", into, person)
        db.run("DELETE FROM people WHERE id = ?", person)


def _refresh_pages(db: Database, person: str) -> None:
    db.run("UPDATE matches SET revision = revision + 1 WHERE id IN (SELECT match FROM seats WHERE person = ?)", person)
