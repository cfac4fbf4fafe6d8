"""Who starts: how many tiles each player can lay, kept in memory until all have shown theirs."""

from dataclasses import dataclass, field
from random import SystemRandom
from secrets import token_hex

from cachetools import TTLCache
from flask import current_app

from companion.game.starter import Start, who_starts
from companion.pages.services import HOUR, services

MOST_TABLES = 64


@dataclass
class Showing:
    seats: tuple[str, ...]
    can_lay: dict[str, int] = field(default_factory=dict)  # only the starter's is ever told
    start: Start | None = None
    id: str = field(default_factory=lambda: token_hex(4))

    @property
    def stamp(self) -> str:
        return f"{self.id}.{len(self.can_lay)}"


def showing_at(match: str, seats: list[str], afresh: bool = False) -> Showing:
    with services().memory:
        tables: TTLCache[str, Showing] = current_app.extensions.setdefault("starts", TTLCache(MOST_TABLES, HOUR))
        if afresh or match not in tables or set(tables[match].seats) != set(seats):
            tables[match] = Showing(tuple(seats))
        return tables[match]


def note_shown(match: str, seats: list[str], player: str, can_lay: int) -> None:
    """The lots are drawn once, so that showing again cannot draw them again."""
    with services().memory:
        showing = showing_at(match, seats)
        if not showing.start:
            showing.can_lay[player] = can_lay
            if len(showing.can_lay) == len(seats):
                showing.start = who_starts({seat: showing.can_lay[seat] for seat in seats}, SystemRandom())
