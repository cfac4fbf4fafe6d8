"""The end of a game: who is near it, the ways to play on, each player's award, and the moments that decided it."""

from dataclasses import dataclass, replace
from typing import Literal

from companion.game import moves
from companion.game.match import Ending, Entry, Match
from companion.game.results import results

NEAR = 15  # points from the target; a good turn or two
FURTHER = 25  # a higher target is a multiple of this, and at least this far off
MOMENTS = 3
AwardKind = Literal["best_play", "extras", "most_tiles", "most_lines", "per_turn", "own_best"]
MomentKind = Literal["best", "lead", "last", "good"]


@dataclass(frozen=True)
class Award:
    kind: AwardKind
    value: float


def needs(match: Match) -> dict[str, int]:
    """The points that each player who is near the target still lacks."""
    if match.rules.no_target or match.ending or match.last_round:
        return {}
    lacking = {name: match.target - match.totals[name] for name in match.seats}
    return {name: points for name, points in lacking.items() if points <= min(NEAR, match.target // 2)}


def finishing_the_round(match: Match) -> moves.ChangeRules | None:
    if match.ending != Ending.TARGET or match.player == match.opener:
        return None
    return moves.ChangeRules(replace(match.rules, finish_round=True))


def playing_on(match: Match) -> moves.ChangeRules | None:
    target = -(-(max(match.totals.values()) + FURTHER) // FURTHER) * FURTHER
    if match.ending != Ending.TARGET or target > moves.HIGHEST_TARGET or not _scoring(match):
        return None
    return moves.ChangeRules(match.rules, target)


def awards(match: Match) -> dict[str, Award]:
    """Something that nobody did better, or else a player's own best play. One who never scored has none."""
    feats: dict[str, dict[AwardKind, float]] = {}
    for result in results(match):
        if turns := [turn for turn in _scoring(match) if turn.player == result.name]:
            feats[result.name] = {
                "best_play": result.best_play,
                "extras": result.extras,
                "most_tiles": _beyond_one(max(len(getattr(turn.move, "tiles", ())) for turn in turns)),
                "most_lines": _beyond_one(max(len(turn.verdict.lines) for turn in turns)),
                "per_turn": result.turn_points / result.turns,
            }
    given: dict[str, Award] = {}
    # The winner has the win, so the others choose first.
    for name, own in reversed(feats.items()):
        taken = {award.kind for award in given.values()}
        best = (kind for kind, value in own.items() if value and value == max(each[kind] for each in feats.values()))
        kind = next((kind for kind in best if kind not in taken), None)
        given[name] = Award(kind, own[kind]) if kind else Award("own_best", own["best_play"])
    return {name: given[name] for name in feats}


def moments(match: Match) -> list[tuple[MomentKind, Entry]]:
    """In the order of play."""
    turns = _scoring(match)
    by_points = sorted(turns, key=lambda turn: -turn.points)
    candidates: list[tuple[MomentKind, list[Entry]]] = [
        ("best", by_points[:1]),
        ("lead", _lasting_lead(match)),
        ("last", turns[-1:] if match.ending else []),
        ("good", by_points),
    ]
    found: dict[str, tuple[MomentKind, Entry]] = {}
    for kind, entries in candidates:
        for entry in entries:
            found.setdefault(entry.id, (kind, entry))
    return sorted(list(found.values())[:MOMENTS], key=lambda moment: turns.index(moment[1]))


def _lasting_lead(match: Match) -> list[Entry]:
    """The turn since which the winner has been ahead, if it was a turn that put them there."""
    if len(match.winners) != 1:
        return []
    (winner,), since = match.winners, None
    for entry in reversed(match.entries):
        if any(total >= entry.totals.get(winner, 0) for name, total in entry.totals.items() if name != winner):
            return [since] if since and since in _scoring(match) else []
        since = entry
    return []


def _scoring(match: Match) -> list[Entry]:
    return [entry for entry in match.entries if entry.is_turn and entry.points]


def _beyond_one(count: int) -> int:
    return count if count > 1 else 0
