"""Who played last, and how: a new game starts from that."""

from dataclasses import dataclass, field

from companion.game.moves import LOWEST_TARGET
from companion.game.referee import RULEBOOK, HouseRules
from companion.problems import Problem
from companion.store import history, matches
from companion.store.database import Database


@dataclass(frozen=True)
class LastTable:
    players: list[str] = field(default_factory=list)  # as they are called today
    guests: list[str] = field(default_factory=list)
    head_start: dict[str, int] = field(default_factory=dict)
    target: int = LOWEST_TARGET
    rules: HouseRules = RULEBOOK
    deck: str | None = None
    typed: bool = False  # it was played with no camera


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
        target=match.setup.target,
        rules=match.rules,
        deck=kept.deck,
        typed=not kept.deck and any(entry.is_turn for entry in match.entries),
    )
