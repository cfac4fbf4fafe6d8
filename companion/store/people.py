"""Players who are remembered from game to game. A guest is not.

A seat keeps its row of `people` for good. Which rows are one player is worked out from their merges and names, so a
merge can be undone, and devices that hold the same rows agree.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from companion.game.moves import LONGEST_NAME, Name
from companion.problems import N_, NotFound, Problem
from companion.store.database import Database, Id, new_id, now
from companion.store.edits import Edited, clock
from companion.text import clean_name, folded

ALIASES = "SELECT id FROM people WHERE same_as = (SELECT same_as FROM people WHERE id = ?)"
NAMESAKES = "same_as = ?1 AND casefold(name) = casefold(?2)"  # one player, as entered on several devices


@dataclass(frozen=True)
class Person:
    id: str
    name: str


@dataclass(frozen=True)
class PersonNote:
    """A row of `people`, as exports hold it."""

    id: Id
    name: Name
    named_at: Edited = 0
    merged_into: Id | None = None
    merged_at: Edited = 0


def everyone(db: Database) -> list[Person]:
    """Those with a game that is not in the bin. Those who played last come first."""
    rows = db.run(
        "SELECT p.id, p.name FROM players p JOIN people own ON own.id = p.alias WHERE EXISTS"
        " (SELECT 1 FROM seats s CROSS JOIN matches m ON m.id = s.match WHERE s.person = own.id AND NOT m.binned)"
        " GROUP BY p.id ORDER BY max(own.seen) DESC, min(own.rowid)"
    )
    return [Person(*row) for row in rows]


def load(db: Database, person: str) -> Person:
    """The player that this id stands for today."""
    if not (row := db.one("SELECT id, name FROM players WHERE alias = ?", person)):
        raise NotFound(N_("There is no such player."))
    return Person(*row)


def remember(db: Database, name: str) -> str:
    """The player of that name in any case, new if need be. Whether Jose is José is for the players to say."""
    row = db.one("SELECT id FROM people WHERE casefold(name) = casefold(?) AND same_as = id ORDER BY id", name)
    person: str = row["id"] if row else new_id()
    db.run(
        "INSERT INTO people (id, same_as, name, seen) VALUES (?1, ?1, ?2, ?3) ON CONFLICT DO UPDATE SET seen = ?3",
        person, name, now(),
    )  # fmt: skip
    return person


def faces(db: Database, players: Iterable[Person]) -> dict[str, int]:
    """By name, the face that each picked last. It is kept in a game's setup, so it travels with the games."""
    sql = (
        "SELECT iif(json_valid(setup), json_extract(setup, '$.faces[' || seat || ']'), NULL) AS face"
        f" FROM seats s CROSS JOIN matches m ON m.id = s.match WHERE person IN ({ALIASES}) AND NOT binned"
        " AND face IS NOT NULL ORDER BY started DESC LIMIT 1"
    )
    return {player.name: row["face"] for player in players if (row := db.one(sql, player.id))}


def lookalikes(db: Database, person: Person) -> list[Person]:
    alike = (other for other in everyone(db) if other != person and folded(other.name) == folded(person.name))
    return [other for other in alike if _matches_of(db, person.id).isdisjoint(_matches_of(db, other.id))]


def merged_into(db: Database, person: Person) -> list[Person]:
    """The merges that can be undone, each by its name before."""
    rows = db.run(
        "SELECT min(id), name FROM people WHERE same_as = ?1 AND id != ?1 AND merged_into IS NOT NULL"
        " GROUP BY name ORDER BY max(merged_at) DESC",
        person.id,
    )
    return [Person(*row) for row in rows]


def rename(db: Database, person: str, typed: str) -> None:
    name = clean_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Problem(N_("A name needs 1 to 40 characters."))
    with db.writing():
        who = load(db, person)
        sql = "SELECT id, name FROM people WHERE same_as = id AND id != ? AND casefold(name) = casefold(?)"
        for other in (Person(*row) for row in db.run(sql, who.id, name) if name.casefold() != who.name.casefold()):
            if other in everyone(db):
                raise Problem(N_("There is already a player called %(name)s. Merge the two instead."), name=other.name)
            if _matches_of(db, other.id):
                message = N_("A player called %(name)s has games in the bin. Restore one and merge, or empty the bin.")
                raise Problem(message, name=other.name)
        sql = f"UPDATE people SET name = ?3, named_at = max(named_at + 1, ?4) WHERE {NAMESAKES}"
        db.run(sql, who.id, who.name, name, clock())
        _refresh_pages(db, who.id)
        work_out_who_is_who(db)


def check_merge(db: Database, person: str, into: str) -> tuple[Person, Person]:
    one, other = load(db, person), load(db, into)
    if one == other or _matches_of(db, one.id) & _matches_of(db, other.id):
        message = N_("%(one)s and %(other)s played in the same game, so they cannot be one person.")
        raise Problem(message, one=one.name, other=other.name)
    return one, other


def merge(db: Database, person: str, into: str) -> None:
    with db.writing():
        one, other = check_merge(db, person, into)
        sql = f"UPDATE people SET merged_into = ?3, merged_at = max(merged_at + 1, ?4) WHERE {NAMESAKES}"
        db.run(sql, one.id, one.name, other.id, clock())
        work_out_who_is_who(db)


def unmerge(db: Database, person: str) -> None:
    """The player gets back their name, and the games that they had before the merge."""
    with db.writing():
        today = load(db, person)
        # If two devices merged a pair in opposite ways, both merges must go.
        db.run(
            "UPDATE people SET merged_into = NULL, merged_at = max(merged_at + 1, ?3)"
            f" WHERE merged_into IS NOT NULL AND ({NAMESAKES} OR id = ?1)",
            today.id, db.run("SELECT name FROM people WHERE id = ?", person)[0][0], clock(),
        )  # fmt: skip
        work_out_who_is_who(db)


def notes(db: Database, match: str | None = None) -> list[PersonNote]:
    """Everyone, or the players of one match with all their rows."""
    seated = "same_as IN (SELECT p.id FROM seats s JOIN players p ON p.alias = s.person WHERE match = ?1)"
    sql = f"SELECT id, name, named_at, merged_into, merged_at FROM people WHERE ?1 IS NULL OR {seated} ORDER BY id"
    return [PersonNote(*row) for row in db.run(sql, match)]


def take_in(db: Database, others: Iterable[PersonNote]) -> None:
    """Keeps the later name and the later merge of each. Call `work_out_who_is_who` once their games are in too."""
    for note in others:
        db.run(
            "INSERT OR IGNORE INTO people (id, name, named_at, merged_into, merged_at, same_as, seen)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?1, '')",
            *astuple(note),
        )
        sql = "UPDATE people SET named_at = ?2, name = ?3 WHERE id = ?1 AND (named_at, name) < (?2, ?3) RETURNING name"
        if db.run(sql, note.id, note.named_at, note.name):
            _refresh_pages(db, note.id)
        db.run(
            "UPDATE people SET merged_at = ?2, merged_into = ?3"
            " WHERE id = ?1 AND (merged_at, coalesce(merged_into, '')) < (?2, coalesce(?3, ''))",
            note.id, note.merged_at, note.merged_into,
        )  # fmt: skip


def work_out_who_is_who(db: Database) -> None:
    """Merges hold, the latest first, and then names in any case; but never between two who met in a game."""
    rows = notes(db)
    same_as = {note.id: note.id for note in rows}

    def played(player: str) -> set[str]:
        aliases = [alias for alias, other in same_as.items() if other == player]
        # Not in the bin, whose games another device may have deleted.
        sql = "SELECT match FROM seats s CROSS JOIN matches m ON m.id = s.match WHERE person = ? AND NOT binned"
        return {row[0] for alias in aliases for row in db.run(sql, alias)}

    def join(one: str, other: str) -> None:
        one, other = same_as[one], same_as[other]
        if one != other and played(one).isdisjoint(played(other)):
            same_as.update({alias: other for alias, player in same_as.items() if player == one})

    for note in sorted(rows, key=lambda note: note.merged_at, reverse=True):
        if note.merged_into in same_as:
            join(note.id, note.merged_into)
    first_called: dict[str, str] = {}
    for note in rows:
        if same_as[note.id] == note.id:
            join(note.id, first_called.setdefault(note.name.casefold(), note.id))
    for alias, player in same_as.items():
        if db.run("UPDATE people SET same_as = ?1 WHERE id = ?2 AND same_as != ?1 RETURNING id", player, alias):
            _refresh_pages(db, player)


def forget_unseated(db: Database) -> None:
    db.run("DELETE FROM people WHERE same_as NOT IN (SELECT p.id FROM players p JOIN seats s ON s.person = p.alias)")
    work_out_who_is_who(db)


def _matches_of(db: Database, player: str) -> set[str]:
    return {row[0] for row in db.run(f"SELECT match FROM seats WHERE person IN ({ALIASES})", player)}


def _refresh_pages(db: Database, player: str) -> None:
    seated = f"SELECT match FROM seats WHERE person IN ({ALIASES})"
    db.run(f"UPDATE matches SET revision = revision + 1 WHERE id IN ({seated})", player)
