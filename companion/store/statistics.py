"""Players' figures and the house's records, from finished games. Worked out afresh, they follow corrections."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, permutations

from openskill.models import PlackettLuce

from companion.store.database import Database

FIRST_RATING, RATING_STEP = 1000, 20  # so that ratings read like chess ones
FEWEST_TURNS = 5  # for a game's points per turn to be a record


@dataclass
class Career:
    name: str
    games: int = 0
    wins: int = 0
    turns: int = 0
    points: int = 0
    best_play: int = 0
    extras: int = 0
    rating: int = FIRST_RATING
    against: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def points_per_turn(self) -> float:
        return self.points / self.turns if self.turns else 0


@dataclass(frozen=True)
class Record:
    value: float
    name: str
    match: str
    started: str


def _games(db: Database) -> Iterator[list[sqlite3.Row]]:
    rows = db.run(
        "SELECT s.*, m.started, coalesce(p.name, s.name) AS today FROM matches m JOIN seats s ON s.match = m.id"
        " LEFT JOIN people p ON p.id = s.person WHERE binned = 0 AND NOT sample AND ending != 'abandoned'"
        " ORDER BY started, m.id"
    )
    return (list(seats) for _, seats in groupby(rows, lambda row: row["match"]))


def careers(db: Database) -> dict[str, Career]:
    """By person, the highest rated first. A guest counts as a newcomer each time."""
    found = {row["id"]: Career(row["name"]) for row in db.run("SELECT id, name FROM people ORDER BY name")}
    model = PlackettLuce()
    skills = {person: model.rating() for person in found}
    for seats in _games(db):
        for seat in seats:
            if career := found.get(seat["person"]):
                career.games, career.wins = career.games + 1, career.wins + seat["won"]
                career.turns, career.points = career.turns + seat["turns"], career.points + seat["turn_points"]
                career.best_play, career.extras = (
                    max(career.best_play, seat["best_play"]),
                    career.extras + seat["extras"],
                )
        ranked = [(seat["person"], seat["rank"]) for seat in seats if seat["rank"]]
        for (one, rank), (other, their_rank) in permutations(ranked, 2):
            if one in found and other in found:
                found[one].against[other][
                    "ahead" if rank < their_rank else "behind" if rank > their_rank else "level"
                ] += 1
        rated = model.rate(
            [[skills.get(person) or model.rating()] for person, _ in ranked], [rank for _, rank in ranked]
        )
        skills |= {person: team[0] for (person, _), team in zip(ranked, rated, strict=True) if person in found}
    for person, career in found.items():
        career.rating = round(FIRST_RATING + RATING_STEP * (skills[person].mu - model.mu))
    return dict(sorted(found.items(), key=lambda pair: (not pair[1].games, -pair[1].rating)))


def records(db: Database) -> dict[str, Record]:
    """The first to set a record holds it. Guests hold none."""
    best: dict[str, Record] = {}
    for seats in _games(db):
        for seat in seats:
            rivals = [other["total"] for other in seats if other is not seat and other["rank"]]
            values = {
                "total": seat["total"],
                "best_play": seat["best_play"],
                "extras": seat["extras"],
                "per_turn": seat["turn_points"] / seat["turns"] if seat["turns"] >= FEWEST_TURNS else 0,
                "margin": seat["total"] - max(rivals) if seat["won"] else 0,
            }
            for kind, value in values.items():
                if seat["person"] and value > (best[kind].value if kind in best else 0):
                    best[kind] = Record(value, seat["today"], seat["match"], seat["started"])
    return best
