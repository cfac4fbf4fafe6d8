"""A match or a player at a glance: charts, the result card, and the link to BG Stats."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

from companion.game import finale
from companion.game.match import Entry, Match
from companion.pages import words
from companion.pages.language import _
from companion.pages.match.table_view import TableView
from companion.pages.pictures import BoardPicture
from companion.scorekeeper.sheet import tiles_of
from companion.store.ratings import FIRST_RATING
from companion.store.statistics import Career

BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="
WIDTH, HEIGHT = 280, 150  # of the chart's plot
MOST_POINTS = 140  # on a line


@dataclass(frozen=True)
class Chart:
    lines: list[tuple[str, int, str]]  # each one's name, face and SVG points
    levels: list[tuple[int, float]]  # the values that get a rule, and their heights
    first: str  # the labels of the two ends
    last: str


def _chart(series: Sequence[tuple[str, int, Sequence[int]]], spanning: tuple[int, int], first: str, last: str) -> Chart:
    values = [*spanning, *(value for *_, line in series for value in line)]
    low, high = min(values), max(values)
    step = next(step for step in (5, 10, 25, 50, 100, 250, 1000, 10**4, 10**7) if (high - low) / step <= 5)

    def height(value: int) -> float:
        return round(HEIGHT * (high - value) / (high - low), 1)

    def points(line: Sequence[int]) -> str:
        return " ".join(f"{WIDTH * index / (len(line) - 1):.1f},{height(value)}" for index, value in enumerate(line))

    levels = [(level, height(level)) for level in range(-(-low // step) * step, high + 1, step)]
    return Chart([(name, face, points(line)) for name, face, line in series], levels, first, last)


def running_totals(t: TableView) -> Chart | None:
    totals = [Match(t.match.setup).totals]
    for entry in t.match.entries:
        # An adjustment or a recount belongs to the turn before it.
        totals[len(totals) - (not entry.is_turn) :] = [entry.totals]
    if len(totals) < 2:
        return None
    series = [(t.who(each.name), t.face(each.name), [now.get(each.name, 0) for now in totals]) for each in t.results]
    return _chart(series, (0, 10), "", _("Turn %(number)s", number=len(totals) - 1))


def trend(career: Career, face: int) -> Chart | None:
    """A player's rating, game by game."""
    if not career.is_rated:
        return None
    every = -(-len(career.trend) // MOST_POINTS)
    ratings = [FIRST_RATING, *(moment.rating for moment in career.trend[::-every][::-1])]
    days = words.day(career.trend[0].started), words.day(career.trend[-1].started)
    return _chart([(career.name, face, ratings)], (FIRST_RATING - 25, FIRST_RATING + 25), *days)


def final_board(t: TableView) -> BoardPicture:
    """With the game's key moments numbered on it, each in its player's colour."""
    owners = {
        cell: (
            f"seat-{t.face(entry.player or '')}",
            0 if place else number,
            _("laid by %(name)s", name=t.who(entry.player)),
        )
        for number, (_kind, entry) in enumerate(finale.moments(t.match), 1)
        for place, cell in enumerate(tiles_of(entry))
    }
    return BoardPicture(t.art, t.match.board, owners=owners)


def best_play(t: TableView) -> Entry | None:
    return max(
        (entry for entry in t.match.entries if entry.is_turn and entry.points), key=lambda e: e.points, default=None
    )


def card(t: TableView) -> dict[str, Any]:
    """The browser draws the card, since it has fonts for every name."""
    best = best_play(t)
    laid = {tile[:2] for tile in getattr(best.move, "tiles", ())} if best else set()
    return {
        "day": words.day(t.kept.started),
        "scores": [{"name": t.who(result.name), "total": result.total, "won": result.won} for result in t.results],
        "best": _("Best play: %(name)s, %(points)s points", name=t.who(best.player), points=best.points)
        if best
        else "",
        "tiles": [{"cell": cell, "url": t.art.url(tile), "best": cell in laid} for cell, tile in t.match.board.items()],
    }


def bg_stats_link(t: TableView, taken: timedelta) -> str:
    """Their `playDate` is the end of the game, in UTC. The app shows it in the phone's time zone."""
    play = {
        "sourceName": "FACEGRAM companion",
        "sourcePlayId": t.id,
        "playDate": (datetime.fromisoformat(t.kept.started) + taken).astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S"),
        "durationMin": taken // timedelta(minutes=1),
        "game": {"name": "FACEGRAM", "sourceGameId": "facegram", "highestWins": True, "noPoints": False},
        "players": [
            {
                "name": t.who(result.name),
                "sourcePlayerId": t.kept.people.get(result.name, f"guest-{t.id}-{result.seat}"),
                "score": result.total,
                "rank": result.rank or len(t.results),
                "winner": result.won,
                "startPlayer": result.name == t.match.starter,
            }
            for result in t.results
        ],
    }
    return BG_STATS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe="")
