"""How each player did in a match."""

from dataclasses import dataclass

from companion.game.match import Match


@dataclass(frozen=True)
class Result:
    name: str
    seat: int
    total: int
    rank: int | None  # ties share a rank; someone who left has none
    won: bool
    turns: int
    turn_points: int
    best_play: int
    extras: int  # FACE EXTRA POINTS made


def results(match: Match) -> list[Result]:
    """Best first."""
    totals, found = match.totals, []
    for seat, (name, total) in enumerate(totals.items()):
        turns = [entry for entry in match.entries if entry.is_turn and entry.player == name]
        points = [turn.points for turn in turns]
        rank = 1 + sum(totals[other] > total for other in match.seats) if name in match.seats else None
        extras = sum(bool(line.bonus) for turn in turns for line in turn.verdict.lines)
        won = name in match.winners
        found.append(Result(name, seat, total, rank, won, len(turns), sum(points), max(points, default=0), extras))
    return sorted(found, key=lambda result: (result.rank is None, -result.total))
