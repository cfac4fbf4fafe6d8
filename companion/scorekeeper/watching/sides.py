"""Who laid a tile, by the side that the arm came from. It only ever leads to a question.

A bearing is a direction on the board, as a complex number of length 1: across, and down. Each player's side follows
from the turns on the sheet, so a correction teaches it too, and moving the camera changes nothing.
"""

from cmath import phase
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle
from math import degrees

from companion.game.match import Match
from companion.game.referee import judge
from companion.game.tiles import Cell, Tiles, among, without
from companion.scorekeeper.sheet import Hands, Sheet, tiles_of

NEAR, FAR = 35, 60  # degrees from a player's side: surely from there, and surely not
TURNS_KEPT = 6  # for each player, so that a change of chairs is soon forgotten
STEADY = 0.75  # the share of later turns that must have come from their players' own sides


@dataclass(frozen=True)
class OtherHand:
    seat: str
    own: Tiles  # the first of the tiles, if the player whose turn it is laid those


def hands(match: Match, bearings: Mapping[Cell, complex], cells: Iterable[Cell]) -> Hands:
    """The players who could have laid each cell, where its arm came from a side that is known."""
    sides, found = _sides(match, bearings), []
    for cell in filter(bearings.get, cells):
        off = {seat: _apart(side, bearings[cell]) for seat, side in sides.items()}
        if min(off.values(), default=FAR) < NEAR:
            found.append((cell, tuple(seat for seat in match.seats if off.get(seat, 0) < FAR)))
    return tuple(found)


def rules_out(known: Hands, seat: str | None) -> bool:
    return bool(known) and all(seat not in seats for _, seats in known)


def agree(known: Hands, match: Match, turns: Iterable[Collection[Cell]]) -> bool:
    """Whether those turns' tiles could have come from the players who are next."""
    could, seated = dict(known), zip(turns, cycle(match.order), strict=False)
    return all(seat in could.get(cell, match.seats) for cells, seat in seated for cell in cells)


def other_hand(sheet: Sheet) -> OtherHand | None:
    """If the draft is one legal play, and some or all of it came from another's side."""
    draft, match = sheet.draft, sheet.match
    known = {cell: seats for cell, seats in draft.hands if cell in draft.play}
    others = [cell for cell, seats in known.items() if match.player not in seats]
    if not others or draft.by_hand or draft.gap or draft.turns or match.behind or not sheet.verdict.legal:
        return None
    seat = max(match.order, key=lambda seat: sum(seat in known[at] for at in others))
    for own in (among(draft.play, pause) for pause in draft.pauses if known.keys() & pause):
        is_first = all((cell in own) == (cell not in others) for cell in known)
        rest = without(draft.play, own)
        if (
            is_first
            and judge(match.board, own, match.rules).legal
            and judge(match.board | own, rest, match.rules).legal
        ):
            return OtherHand(seat, own)
    return OtherHand(seat, {}) if 2 * len(others) > len(known) else None


def _sides(match: Match, bearings: Mapping[Cell, complex]) -> dict[str, complex]:
    turns = defaultdict[str, list[complex]](list)
    for entry in match.entries:
        if entry.is_turn and entry.player and (way := sum(bearings.get(cell, 0) for cell in tiles_of(entry))):
            turns[entry.player] = [*turns[entry.player], way / abs(way)][-TURNS_KEPT:]
    usual = {
        seat: max(([way for way in ways if _apart(way, one) < NEAR] for one in reversed(ways)), key=len)
        for seat, ways in turns.items()
    }
    repeats, chances = (sum(len(ways) - 1 for ways in each.values()) for each in (usual, turns))
    return {seat: sum(ways) for seat, ways in usual.items()} if repeats >= STEADY * chances else {}


def _apart(one: complex, other: complex) -> float:
    return abs(degrees(phase(one / other)))
