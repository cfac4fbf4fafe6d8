"""Matches on disk. Every change is one transaction: the log, what is pending and the results move together."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from companion.game.log import Event
from companion.game.moves import Setup
from companion.game.refusals import check_setup
from companion.game.results import results
from companion.problems import N_, Damaged, NotFound, Problem
from companion.scorekeeper.sheet import HandsFree, Pending, Sheet
from companion.store import decks, keys, people, photos
from companion.store.database import Database, new_id, now
from companion.store.lineage import plays_on

SETUP, EVENT, PENDING = TypeAdapter(Setup), TypeAdapter(Event), TypeAdapter(Pending)
HANDS_FREE = TypeAdapter(HandsFree)
MOST_EVENTS = 3000  # a long game has under 200
DAMAGED = N_("The record of this game is damaged. Import a backup that holds it, and it is mended.")


@dataclass(frozen=True)
class KeptMatch:
    id: str
    started: str
    deck: str | None
    sample: bool
    binned: bool
    key: str
    code: str
    revision: int
    sheet: Sheet
    names: dict[str, str]  # what each seat's player is called today
    people: dict[str, str]  # the person in each seat that is not a guest's
    logged: int = 0  # events, when it was loaded


def create(
    db: Database,
    setup: Setup,
    deck: str | None,
    guests: Collection[str] = (),
    sample: bool = False,
    started: str | None = None,
    match: str | None = None,
) -> str:
    check_setup(setup)
    match = match or new_id()
    with db.writing():
        db.run(
            "INSERT INTO matches (id, started, deck, sample, key, code, setup) VALUES (?, ?, ?, ?, ?, ?, ?)",
            match, started or now(), deck, sample, keys.new_key(), keys.new_match_code(db),
            SETUP.dump_json(setup).decode(),
        )  # fmt: skip
        db.run("UPDATE decks SET used = ? WHERE id = ?", now(), deck)
        save(db, match, Sheet(setup), guests)
    return match


def stamp(db: Database, match: str) -> str:
    """Changes whenever anything that the match's pages show does. It is asked for all the time, so it is one query."""
    row = db.one(
        "SELECT m.revision, d.revision FROM matches m LEFT JOIN decks d ON d.id = m.deck WHERE m.id = ?", match
    )
    return f"{row[0]}.{row[1]}" if row else ""


def load(db: Database, match: str) -> KeptMatch:
    with db.reading():
        row = db.one(
            "SELECT started, deck, sample, binned, key, code, revision, CAST(setup AS BLOB) AS setup,"
            " CAST(pending AS BLOB) AS pending FROM matches WHERE id = ?",
            match,
        )
        if not row:
            raise NotFound(N_("There is no such game."))
        events = db.run("SELECT CAST(event AS BLOB) FROM events WHERE match = ? ORDER BY number", match)
        seats = db.run(
            "SELECT s.name, p.name, p.id FROM seats s LEFT JOIN players p ON p.alias = s.person WHERE match = ?", match
        )
    pending = Pending()
    with suppress(ValidationError):
        pending = PENDING.validate_json(row["pending"])
    try:
        sheet = Sheet(SETUP.validate_json(row["setup"]), [EVENT.validate_json(event[0]) for event in events], pending)
    except ValidationError:
        raise Damaged(DAMAGED) from None
    return KeptMatch(
        match, row["started"], row["deck"], bool(row["sample"]), bool(row["binned"]),
        row["key"], row["code"], row["revision"], sheet,
        names={seat: today or seat for seat, today, _ in seats},
        people={seat: person for seat, _, person in seats if person},
        logged=len(events),
    )  # fmt: skip


def revision(db: Database, match: str) -> int | None:
    row = db.one("SELECT revision FROM matches WHERE id = ?", match)
    return row[0] if row else None


def is_current(db: Database, kept: KeptMatch) -> bool:
    logged = db.run("SELECT count(*) FROM events WHERE match = ?", kept.id)[0][0]
    return (revision(db, kept.id), logged) == (kept.revision, kept.logged)


def update(db: Database, match: str, change: Callable[[Sheet], None]) -> None:
    """For a change that is quick and needs no photo, since it holds the write lock."""
    with db.writing():
        change(sheet := load(db, match).sheet)
        unused = save(db, match, sheet)
    delete_files(unused)


def note_unread(db: Database, kept: KeptMatch) -> None:
    """No page shows that a photo was unread, so the revision stays."""
    with db.writing():
        if is_current(db, kept) and len(kept.sheet.events) > kept.logged:
            save(db, kept.id, kept.sheet)
            db.run("UPDATE matches SET revision = ? WHERE id = ?", kept.revision, kept.id)


def delete_files(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def save(db: Database, match: str, sheet: Sheet, guests: Collection[str] = ()) -> list[Path]:
    """Call inside a transaction. Gives the photos that nothing needs now, to delete once that is committed."""
    if len(sheet.events) > MOST_EVENTS:
        raise Problem(N_("This game's record is full. Start a new game from its totals."))
    stored = db.run("SELECT count(*) FROM events WHERE match = ?", match)[0][0]
    for number, event in enumerate(sheet.events[stored:], stored + 1):
        db.run("INSERT INTO events VALUES (?, ?, ?, ?, NULL)", match, number, now(), EVENT.dump_json(event).decode())
    # Playing on takes a game out of the bin, as it will on every other device.
    if any(map(plays_on, sheet.events[stored:])):
        for (game,) in db.run(
            "UPDATE matches SET binned = 0 WHERE id = ? AND binned RETURNING coalesce(origin, id)", match
        ):
            count_one(db, game)
            people.work_out_who_is_who(db)
    # The log only grows, so only a photo that was waiting can fall out of use.
    sql = "SELECT p.id FROM matches m JOIN photos p ON p.match = m.id WHERE m.id = ? AND instr(m.pending, p.id)"
    unused = {row[0] for row in db.run(sql, match)} - sheet.photos
    ending = None if sheet.match.needs_confirming else sheet.match.ending
    pending = PENDING.dump_json(sheet.pending).decode()
    sql = "UPDATE matches SET revision = revision + 1, ending = ?, pending = ?, setup = ? WHERE id = ?"
    db.run(sql, ending, pending, SETUP.dump_json(sheet.setup).decode(), match)
    seated = {row["name"]: row["person"] for row in db.run("SELECT name, person FROM seats WHERE match = ?", match)}
    db.run("DELETE FROM seats WHERE match = ?", match)
    for result in sorted(results(sheet.match), key=lambda result: result.seat):
        name = result.name
        if name not in seated:
            person = None if name in guests else people.remember(db, name)
            # Someone may join under the new name of a player who is already here.
            seated[name] = None if person in seated.values() else person
        db.run(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            match,
            name,
            seated[name],
            *astuple(result)[1:],
        )
    for photo in unused:
        db.run("DELETE FROM photos WHERE match = ? AND id = ?", match, photo)
    return [photos.path(db, match, photo) for photo in unused]


def count_one(db: Database, game: str) -> None:
    """Sets aside all but one of a game's versions that are not in the bin."""
    listed = db.run("SELECT id FROM matches WHERE (id = ?1 OR origin = ?1) AND NOT binned ORDER BY id != ?1, id", game)
    sql = "UPDATE matches SET aside = NOT binned AND id != ?2 WHERE id = ?1 OR origin = ?1"
    db.run(sql, game, listed[0][0] if listed else "")


def under_way(db: Database, most: int) -> list[str]:
    """The newest first."""
    sql = "SELECT id FROM matches INDEXED BY open_matches WHERE ending IS NULL AND binned = 0 AND NOT sample"
    return [row["id"] for row in db.run(f"{sql} ORDER BY started DESC LIMIT ?", most)]


def change_deck(db: Database, match: str, deck: str) -> None:
    with db.writing():
        db.run("UPDATE matches SET deck = ?, revision = revision + 1 WHERE id = ?", deck, match)
        db.run("UPDATE decks SET used = ? WHERE id = ?", now(), deck)
        decks.forget_unused(db)


def hands_free(db: Database, match: str) -> HandsFree:
    """Asked for each frame, so it replays nothing. A game that is over has no camera."""
    row = db.one(
        "SELECT json_extract(pending, '$.hands_free') FROM matches"
        " WHERE id = ? AND ending IS NULL AND NOT binned AND json_valid(pending)",
        match,
    )
    return HANDS_FREE.validate_json(row[0]) if row and row[0] else HandsFree()


def watched_by(db: Database, camera: str) -> list[str]:
    return [match for match in under_way(db, -1) if hands_free(db, match).camera == camera]


def deck_of(db: Database, match: str) -> str | None:
    row = db.one("SELECT deck FROM matches WHERE id = ?", match)
    return row["deck"] if row else None
