"""Who played last, and how: a new game starts from that."""

from contextlib import suppress
from dataclasses import dataclass, field

from companion.game.moves import LOWEST_TARGET
from companion.game.referee import RULEBOOK, HouseRules
from companion.pages.match.table_view import TableView
from companion.problems import Problem
from companion.store import history, matches, statistics
from companion.store.database import Database


@dataclass(frozen=True)
class LastTable:
    players: list[str] = field(default_factory=list)  # as they are called today
    guests: list[str] = field(default_factory=list)
    head_start: dict[str, int] = field(default_factory=dict)
    faces: dict[str, int] = field(default_factory=dict)  # of the guests, whom nothing else remembers
    target: int = LOWEST_TARGET
    rules: HouseRules = RULEBOOK
    deck: str | None = None
    typed: bool = False  # it was played with no camera


@dataclass(frozen=True)
class LastResult:
    game: TableView
    wins: dict[str, int]  # of each seat's player, in all their games


def last_result(db: Database) -> LastResult | None:
    """Only while it is the latest game."""
    with suppress(Problem):
        for game in history.listed(db, history.Wanted(), 1):
            if (t := TableView(game.id)).match.winners:
                return LastResult(t, {seat: statistics.wins(db, person) for seat, person in t.kept.people.items()})
    return None


def last_table(db: Database) -> LastTable:
    try:
        kept = next((matches.load(db, game.id) for game in history.listed(db, history.Wanted(), 1)), None)
    except Problem:
        kept = None
    if not kept:
        return LastTable()
    match, names = kept.sheet.match, kept.names
    return LastTable(
        players=[names[seat] for seat in match.seats],
        guests=[names[seat] for seat in match.seats if seat not in kept.people],
        head_start={names[seat]: points for seat, points in match.setup.head_start.items() if seat in match.seats},
        faces={names[seat]: match.faces[seat] for seat in match.seats if seat not in kept.people},
        target=match.setup.target,
        rules=match.rules,
        deck=kept.deck,
        typed=not kept.deck and any(entry.is_turn for entry in match.entries),
    )
