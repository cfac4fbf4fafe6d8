"""The ways to share out new tiles as turns, among turns that the sheet may already hold, the likeliest first.

A way's cost is minus the log of its odds, roughly. The search is a beam over the tiles laid so far.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product
from typing import Annotated, NamedTuple

from annotated_types import Ge

from companion.game.board import ACROSS, DOWN, run_through
from companion.game.referee import HouseRules, Rule, judge
from companion.game.tiles import HAND, TRAITS, Cell, Coordinate, Placed, Tiles, among, by_cell, without

Cells = frozenset[Cell]

PLAY = 0, 3.0, 3.0, 3.6, 4.5, 5.8, 6.5  # by its tiles. People lay all that they can, so fewer plays are likelier
POINT = -0.05  # people choose the place that scores more
OPEN_FIVE = 1.0  # and avoid leaving a line that the next player can complete
SKIPPED = 1.0  # a turn with no photo of its own
UNNOTICED = 2.0  # a turn that is missing before one on the sheet, whose name was then wrong
MISCOUNTED = 7.0  # typed points that their tiles do not make
AS_SEEN = -4.0  # a turn that ends where the table was seen to pause, or as the sheet has it
ROUND = -2.0  # one turn for each player
SPARE_TURNS = 3  # beyond the fewest that will do
STEPS = 60_000  # bounds the search, so that a slow phone does not wait
NARROWEST, WIDEST = 3, 40


@dataclass(frozen=True)
class Claim:
    """Something on the sheet that a way must keep: typed points, tiles that were tapped in, or a pass."""

    points: int | None = None
    cells: Cells = frozenset()
    is_turn: bool = True
    early: bool | None = None  # whether it came before the puzzle's `seen`, if that is known


class Said(NamedTuple):
    """The table's word on whether a tile is of a turn, counted from 0."""

    row: Coordinate
    col: Coordinate
    turn: Annotated[int, Ge(0)]
    is_of: bool


@dataclass(frozen=True)
class Puzzle:
    board: tuple[Placed, ...]
    tiles: tuple[Placed, ...]  # with those of the claims
    rules: HouseRules
    seats: int = 0
    claims: tuple[Claim, ...] = ()
    recorded: tuple[Cells, ...] = ()  # how the sheet shares the tiles now
    pauses: tuple[Cells, ...] = ()  # parts that may have lain there alone
    seen: Cells = frozenset()  # the part that an earlier photo shows
    said: tuple[Said, ...] = ()


class Step(NamedTuple):
    claim: int | None  # none for a turn that the sheet lacks
    cells: Cells
    points: int
    miscounted: bool = False


class Way(NamedTuple):
    cost: float = 0
    steps: tuple[Step, ...] = ()
    slips: int = 0  # turns that nothing bears witness to, and miscounts
    laid: Cells = frozenset()
    claimed: int = 0
    turns: int = 0

    @property
    def plays(self) -> list[Step]:
        return [step for step in self.steps if step.claim is None]


@lru_cache(maxsize=16)
def ways(puzzle: Puzzle) -> tuple[Way, ...]:
    """Those that need no slip come first."""
    return tuple(sorted(_Search(puzzle).finished(), key=lambda way: (way.slips > 0, way.cost)))


def credit(way: Way, seats: int) -> tuple[int, ...]:
    """The points for each seat, from the one that plays first."""
    return tuple(sum(step.points for step in way.steps[seat::seats]) for seat in range(seats))


def straight_part(board: Tiles, new: Tiles, rules: HouseRules) -> Tiles:
    """The most valuable legal play among the new tiles that turns no corner."""
    plays = (among(new, cells) for cells in _possible_plays({**board, **new}, new, replace(rules, forks=False)))
    legal = [play for play in plays if judge(board, play, rules).legal]
    return max(legal, key=lambda play: judge(board, play, rules).points, default={})


def _possible_plays(table: Tiles, new: Tiles, rules: HouseRules) -> list[Cells]:
    parts: list[set[Cells]] = [set(), set()]
    for found, step in zip(parts, (ACROSS, DOWN), strict=True):
        for run in {run_through(table, cell, step) for cell in new}:
            cells = [cell for cell in run if cell in new][:TRAITS]
            found.update(frozenset(some) for count in range(HAND) for some in combinations(cells, count + 1))
    forks = {row | column for row, column in product(*parts) if row & column} if rules.forks else set()
    return sorted(
        (play for play in parts[0] | parts[1] | forks if len(play) <= HAND), key=lambda p: (-len(p), sorted(p))
    )


class _Search:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.board, self.tiles = puzzle, by_cell(puzzle.board), by_cell(puzzle.tiles)
        table, self.free = self.board | self.tiles, without(self.tiles, {at for c in puzzle.claims for at in c.cells})
        faults = set(judge(without(table, self.free), self.free, puzzle.rules).rules)
        self.plays = _possible_plays(table, self.free, puzzle.rules) if faults <= {Rule.NOT_ONE_LINE, Rule.GAP} else []
        lines = {at: {*run_through(table, at, ACROSS), *run_through(table, at, DOWN)} for at in self.free}
        self.near = {play: frozenset().union(*(lines[at] for at in play)) for play in self.plays}
        self.worths: dict[object, tuple[int, float] | None] = {}
        self.as_recorded = {
            (frozenset().union(*puzzle.recorded[:place]), play) for place, play in enumerate(puzzle.recorded)
        }

    def finished(self) -> Iterator[Way]:
        claims, count = len(self.puzzle.claims), len(self.tiles)
        width = min(max(STEPS // (count * len(self.plays) * SPARE_TURNS + 1), NARROWEST), WIDEST)
        levels: dict[int, list[Way]] = defaultdict(list, {0: [Way()]})
        for level in range(count + 1):
            found = levels.pop(level, [])
            for way in found if level == count else self._beam(found, width):
                for reached in self._with_idle_claims(way):
                    if level == count and reached.claimed == claims:
                        is_round = reached.turns == self.puzzle.seats
                        yield reached._replace(cost=reached.cost + ROUND * is_round)
                    for following in self._next(reached) if level < count else ():
                        levels[len(following.laid)].append(following)

    def _beam(self, found: list[Way], width: int) -> list[Way]:
        """The best few for each count of plays. Of those that lead on alike, two show whether there is a choice."""
        kept: dict[int, list[Way]] = defaultdict(list)
        alike: dict[object, int] = defaultdict(int)
        for way in sorted(found, key=lambda way: way.cost):
            alike[key := (way.laid, way.claimed, way.turns)] += 1
            if alike[key] <= 2 and len(same := kept[way.turns - way.claimed]) < width:
                same.append(way)
        return [way for plays in sorted(kept)[: SPARE_TURNS + 1] for way in kept[plays]]

    def _with_idle_claims(self, way: Way) -> Iterator[Way]:
        """The way, and then with each next claim that can do without tiles. Typed points seldom can."""
        yield way
        tiles_are_left = len(way.laid) < len(self.tiles)
        for claim in self.puzzle.claims[way.claimed :]:
            if claim.points and tiles_are_left and way.slips:
                return
            if claim.cells or (claim.early is False and not self.puzzle.seen <= way.laid):
                return
            yield (way := self._then(way, claim, frozenset(), 0))

    def _next(self, way: Way) -> Iterator[Way]:
        puzzle, claim = self.puzzle, next(iter(self.puzzle.claims[way.claimed :]), None)
        is_early = not puzzle.seen <= way.laid
        if claim and claim.cells:
            yield self._then(way, claim, claim.cells, 0)
        if not is_early and claim and claim.early:
            return
        barred = way.laid.union(said[:2] for said in puzzle.said if (said.turn == way.turns) != said.is_of)
        needed = {said[:2] for said in puzzle.said if said.is_of and said.turn == way.turns}
        for play in self.plays:
            is_open = play.isdisjoint(barred) and needed <= play and (not is_early or play <= puzzle.seen)
            if is_open and (worth := self._worth(way, play)):
                points, cost = worth
                yield self._unclaimed(way, play, points, cost, claim)
                if claim and claim.points and claim.early is not (not is_early):
                    cost += AS_SEEN * self._is_recorded(way, play) + SKIPPED * self._is_last(way, play)
                    yield self._then(way, claim, play, points, cost)

    def _then(self, way: Way, claim: Claim, cells: Cells, points: int, cost: float = 0) -> Way:
        is_miscounted = bool(claim.points) and claim.points != points
        steps = (*way.steps, Step(way.claimed, cells, claim.points or 0, is_miscounted))
        cost += way.cost + is_miscounted * (MISCOUNTED if cells else MISCOUNTED + max(PLAY))
        return Way(cost, steps, way.slips + is_miscounted, way.laid | cells, way.claimed + 1, way.turns + claim.is_turn)

    def _unclaimed(self, way: Way, play: Cells, points: int, cost: float, ahead: Claim | None) -> Way:
        puzzle, laid = self.puzzle, way.laid | play
        is_last = self._is_last(way, play)
        has_photo = not ahead if is_last else laid == puzzle.seen and not (ahead and ahead.early)
        is_recorded = self._is_recorded(way, play)
        is_slip = not has_photo and not (is_recorded and not self.free.keys() <= laid)
        cost += (
            way.cost + AS_SEEN * (is_recorded or laid in puzzle.pauses) + is_slip * (SKIPPED + UNNOTICED * bool(ahead))
        )
        return Way(cost, (*way.steps, Step(None, play, points)), way.slips + is_slip, laid, way.claimed, way.turns + 1)

    def _is_last(self, way: Way, play: Cells) -> bool:
        return len(way.laid) + len(play) == len(self.tiles)

    def _is_recorded(self, way: Way, play: Cells) -> bool:
        return (way.laid.intersection(self.free), play) in self.as_recorded

    def _worth(self, way: Way, play: Cells) -> tuple[int, float] | None:
        """The points and the cost of a legal play. Only the tiles in its lines bear on them."""
        if (key := (play, way.laid & self.near[play], bool(way.laid))) not in self.worths:
            verdict = judge(self.board | among(self.tiles, way.laid), among(self.tiles, play), self.puzzle.rules)
            leaves_five = any(len(line.cells) == TRAITS - 1 for line in verdict.lines)
            cost = PLAY[len(play)] + POINT * verdict.points + OPEN_FIVE * leaves_five
            self.worths[key] = (verdict.points, cost) if verdict.legal else None
        return self.worths[key]
