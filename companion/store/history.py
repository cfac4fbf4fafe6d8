"""The list of matches, and their dates."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from companion.problems import N_, NotFound, Problem
from companion.store import people
from companion.store.database import FILE, Database
from companion.store.edits import clock

PAGE = 30
YEARS = range(1971, 3000)  # Windows has no local time outside them
LONGEST_SITTING = timedelta(hours=12)  # what is logged later is a correction


@dataclass(frozen=True)
class Score:
    name: str
    total: int
    won: bool


@dataclass(frozen=True)
class Summary:
    id: str
    started: str
    ending: str | None
    players: list[Score]  # best first

    @property
    def day(self) -> date:
        return datetime.fromisoformat(self.started).astimezone().date()


@dataclass(frozen=True)
class Wanted:
    person: str | None = None
    since: date | None = None
    until: date | None = None
    after: str | None = None  # the last match of the page before
    binned: bool = False


def stored(when: datetime) -> str:
    return when.astimezone(UTC).isoformat(timespec="milliseconds")


def moment(day: date, hour: time) -> str:
    """A time on this device's clock, as it is stored."""
    return stored(datetime.combine(day, hour))


def next_on(db: Database, day: date) -> str:
    """A start for a game that is added to a past day: at noon, or just after that day's last game."""
    noon, midnight = moment(day, time(12)), moment(day, time.max)
    sql = "SELECT max(started) FROM matches WHERE binned IN (0, 1) AND started BETWEEN ? AND ?"
    last = db.run(sql, noon, midnight)[0][0]
    return min(stored(datetime.fromisoformat(last) + timedelta(seconds=1)), midnight) if last else noon


def set_day(db: Database, match: str, day: date) -> None:
    """Every version of the game moves, to the end of that day's games."""
    if day.year not in YEARS or day > date.today():
        raise Problem(N_("That is not a day on which the game can have been played. Choose today or an earlier one."))
    with db.writing():
        if not (row := db.one("SELECT coalesce(origin, id), started, dated_at FROM matches WHERE id = ?", match)):
            raise NotFound(N_("There is no such game."))
        origin, started, dated_at = row
        if datetime.fromisoformat(started).astimezone().date() != day:
            db.run(
                "UPDATE matches SET started = ?2, dated_at = ?3, revision = revision + 1 WHERE id = ?1 OR origin = ?1",
                origin, next_on(db, day), max(dated_at + 1, clock()),
            )  # fmt: skip


def time_taken(db: Database, match: str) -> timedelta:
    """Nothing for a game that was added afterwards."""
    started = datetime.fromisoformat(db.run("SELECT started FROM matches WHERE id = ?", match)[0][0])
    spans = [datetime.fromisoformat(at) - started for (at,) in db.run("SELECT at FROM events WHERE match = ?", match)]
    return max((span for span in spans if timedelta() < span < LONGEST_SITTING), default=timedelta())


def other_versions(db: Database, match: str) -> list[Summary]:
    """The same game, as other devices went on with it."""
    rows = db.run(
        "SELECT m.id, m.started, m.ending FROM (SELECT coalesce(origin, id) AS origin FROM matches WHERE id = ?1) own"
        " JOIN matches m ON m.id = own.origin OR m.origin = own.origin WHERE m.id != ?1 AND NOT +binned ORDER BY m.id",
        match,
    )
    return [_summary(db, *row) for row in rows]


def listed(db: Database, wanted: Wanted, most: int = PAGE) -> list[Summary]:
    """The newest first, each game once, with no samples. A page costs the same however long the history is."""
    filters = {
        "binned = ? AND NOT sample AND NOT aside": wanted.binned,
        f"EXISTS (SELECT 1 FROM seats WHERE match = m.id AND +person IN ({people.ALIASES}))": wanted.person,
        "started >= ?": moment(wanted.since, time.min) if wanted.since else None,
        "started <= ?": moment(wanted.until, time.max) if wanted.until else None,
        "(started, id) < (SELECT started, id FROM matches WHERE id = ?)": wanted.after,
    }
    used = {clause: value for clause, value in filters.items() if value is not None}
    sql = f"SELECT id, started, ending FROM matches m WHERE {' AND '.join(used)} ORDER BY started DESC, id DESC LIMIT ?"
    return [_summary(db, *row) for row in db.run(sql, *used.values(), most)]


def summary(db: Database, match: str) -> Summary:
    """It replays nothing, so a damaged game has one too."""
    if not (row := db.one("SELECT id, started, ending FROM matches WHERE id = ?", match)):
        raise NotFound(N_("There is no such game."))
    return _summary(db, *row)


def _summary(db: Database, match: str, started: str, ending: str | None) -> Summary:
    rows = db.run(
        "SELECT coalesce(p.name, s.name), total, won FROM seats s LEFT JOIN players p ON p.alias = s.person"
        " WHERE match = ? ORDER BY rank IS NULL, total DESC, seat",
        match,
    )
    return Summary(match, started, ending, [Score(name, total, bool(won and ending)) for name, total, won in rows])


def undecided(db: Database) -> list[str]:
    """The version that counts, of each game that has several outside the bin."""
    games = db.run("SELECT DISTINCT origin FROM matches WHERE origin IS NOT NULL AND aside")
    sql = "SELECT id FROM matches WHERE (id = ?1 OR origin = ?1) AND NOT binned AND NOT aside"
    return [match for (game,) in games for (match,) in db.run(sql, game)]


def bytes_in_use(db: Database) -> int:
    photos: int = db.run("SELECT coalesce(sum(bytes), 0) FROM photos")[0][0]
    return photos + sum(path.stat().st_size for path in db.folder.glob(f"{FILE}*"))
