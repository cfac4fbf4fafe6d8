"""Players' figures and the house's records, from finished games. Worked out afresh, they follow corrections."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from companion.store import people
from companion.store.database import Database
from companion.store.ratings import FIRST_RATING, Skill, rate

FEWEST_TURNS = 5  # for a game's points per turn to be a record
FEWEST_RATED = 5  # games, before a rating means enough to be shown
COUNTED = "m.binned = 0 AND NOT m.aside AND NOT m.sample AND m.ending != 'abandoned'"
SEATS = f"matches m CROSS JOIN seats s ON s.match = m.id WHERE {COUNTED}"
RIVALS_BEST = "(SELECT max(total) FROM seats WHERE match = s.match AND name != s.name AND rank)"
RECORDS = {
    "total": "total",
    "best_play": "best_play",
    "extras": "extras",
    "per_turn": f"iif(turns >= {FEWEST_TURNS}, 1.0 * turn_points / turns, 0)",
    "margin": f"iif(won, total - {RIVALS_BEST}, 0)",
}


@dataclass
class Ranking:
    """A line of the league table."""

    name: str
    games: int = 0
    wins: int = 0
    rating: int = FIRST_RATING

    @property
    def is_rated(self) -> bool:
        return self.games >= FEWEST_RATED


@dataclass(frozen=True)
class Moment:
    """A player's rating after one of their games."""

    started: str
    rating: int


@dataclass
class Career(Ranking):
    turns: int = 0
    points: int = 0
    best_play: int = 0
    extras: int = 0
    against: defaultdict[people.Person, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    trend: list[Moment] = field(default_factory=list)

    @property
    def points_per_turn(self) -> float | None:
        """None if all their games were added from totals."""
        return self.points / self.turns if self.turns else None


@dataclass(frozen=True)
class Record:
    value: float
    name: str
    match: str
    started: str


def _rated(db: Database, skills: defaultdict[str, Skill]) -> Iterator[tuple[str, list[tuple[int, bool, str | None]]]]:
    """Rates each game in order of play, and then gives its start, and each seat's rank (or 0), win and player."""
    today = dict(map(tuple, db.run("SELECT id, same_as FROM people")))
    # One row a game, and each kind of seat parsed once, take half the time of a row for each seat.
    rows = db.run(
        "SELECT started, (SELECT group_concat(coalesce(rank, 0) || ' ' || won || ' ' || coalesce(person, ''))"
        f" FROM seats WHERE match = m.id) FROM matches m WHERE {COUNTED} ORDER BY started, id"
    )
    games = [(started, seats.split(",")) for started, seats in rows]
    parsed = {}
    for seat in {seat for _, seats in games for seat in seats}:
        rank, won, person = seat.split(" ")
        parsed[seat] = int(rank), won == "1", today.get(person)
    for started, texts in games:
        seats = [parsed[seat] for seat in sorted(texts)]  # by rank, which has one digit
        places: dict[int, list[Skill]] = {}
        for place, _, player in seats:
            if place:
                # A guest counts as a newcomer each time.
                places.setdefault(place, []).append(skills[player] if player else Skill())
        rate(list(places.values()))
        yield started, seats


def rankings(db: Database) -> dict[str, Ranking]:
    """By player, the highest rated first."""
    skills: defaultdict[str, Skill] = defaultdict(Skill)
    with db.reading():
        found = {person.id: Ranking(person.name) for person in people.everyone(db)}
        tally = Counter(seat for _, seats in _rated(db, skills) for seat in seats)
    for (_, won, player), games in tally.items():
        if player:
            found[player].games += games
            found[player].wins += games * won
            found[player].rating = skills[player].rating
    return dict(sorted(found.items(), key=lambda pair: (not pair[1].games, -pair[1].rating, pair[1].name)))


def career(db: Database, who: people.Person) -> Career:
    found = Career(who.name)
    skills: defaultdict[str, Skill] = defaultdict(Skill)
    with db.reading():
        others = {person.id: person for person in people.everyone(db) if person != who}
        for started, seats in _rated(db, skills):
            for rank, won, player in seats:
                if player == who.id:
                    found.games, found.wins, found.rating = found.games + 1, found.wins + won, skills[who.id].rating
                    found.trend.append(Moment(started, found.rating))
                    for theirs, _, other in seats:
                        if rank and theirs and other in others:
                            outcome = "ahead" if rank < theirs else "behind" if rank > theirs else "level"
                            found.against[others[other]][outcome] += 1
        sums = db.run(
            "SELECT sum(turns), sum(turn_points), max(best_play), sum(extras)"
            f" FROM seats s CROSS JOIN matches m ON m.id = s.match WHERE person IN ({people.ALIASES}) AND {COUNTED}",
            who.id,
        )
    found.turns, found.points, found.best_play, found.extras = (value or 0 for value in sums[0])
    return found


def wins(db: Database, person: str) -> int:
    sql = f"SELECT count(*) FROM seats s CROSS JOIN matches m ON m.id = s.match WHERE person IN ({people.ALIASES})"
    return int(db.run(f"{sql} AND won AND {COUNTED}", person)[0][0])


def records(db: Database) -> dict[str, Record]:
    """The first to set a record holds it. Guests hold none."""
    found = {}
    with db.reading():
        bests = db.run(
            f"SELECT {', '.join(f'max({value})' for value in RECORDS.values())} FROM {SEATS} AND person > ''"
        )
        for (kind, value), best in zip(RECORDS.items(), bests[0], strict=True):
            if best and best > 0:
                holder = db.run(
                    f"SELECT (SELECT name FROM players WHERE alias = person), match, started FROM {SEATS}"
                    f" AND person > '' AND {value} = ? ORDER BY started, m.id, seat LIMIT 1",
                    best,
                )
                found[kind] = Record(best, *holder[0])
    return found
