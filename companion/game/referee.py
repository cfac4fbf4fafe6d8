"""Whether a play is legal, and if not, every rule that it breaks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from companion.game.board import ACROSS, DOWN, Line, lines_through, neighbours, older_runs, run_through
from companion.game.scoring import ScoredLine, score
from companion.game.tiles import COPIES, EVERY_TILE, HAND, TRAITS, Cell, Tile, Tiles


class Rule(StrEnum):
    NOT_ONE_LINE = "not_one_line"
    GAP = "gap"
    NOT_CONNECTED = "not_connected"
    MISMATCH = "mismatch"
    DUPLICATE = "duplicate"
    TOO_LONG = "too_long"
    OCCUPIED = "occupied"
    FOURTH_COPY = "fourth_copy"


FACE_RULES = frozenset({Rule.MISMATCH, Rule.DUPLICATE, Rule.FOURTH_COPY})


@dataclass(frozen=True)
class HouseRules:
    forks: bool = False  # a play may turn a corner
    finish_round: bool = False
    no_target: bool = False
    points_only: bool = False  # faces are not judged
    show_unseen: bool = False  # anyone may see which tiles are still to come, and which lines are dead


RULEBOOK = HouseRules()


@dataclass(frozen=True)
class Fault:
    rule: Rule
    cells: tuple[Cell, ...]
    line: Line = ()


@dataclass(frozen=True)
class Verdict:
    faults: tuple[Fault, ...] = ()
    lines: tuple[ScoredLine, ...] = ()

    @property
    def legal(self) -> bool:
        return not self.faults

    @property
    def points(self) -> int:
        """What the play is worth as it lies, legal or not."""
        return sum(line.points for line in self.lines)

    @property
    def rules(self) -> list[Rule]:
        return list(dict.fromkeys(fault.rule for fault in self.faults))


def judge(board: Tiles, play: Tiles, rules: HouseRules = RULEBOOK) -> Verdict:
    """A play answers only for the faults that it adds: the board may hold overruled ones."""
    if taken := sorted(board.keys() & play.keys()):
        return Verdict((Fault(Rule.OCCUPIED, tuple(taken)),), score(board.keys() - play.keys(), play))
    table = {**board, **play}
    faults = [*_placing_faults(board, play, table, rules), *_line_faults(table, play), *_extra_copies(table, play)]
    return Verdict(tuple(f for f in faults if not (rules.points_only and f.rule in FACE_RULES)), score(board, play))


def board_faults(board: Tiles) -> list[Fault]:
    """Every faulty line of a board whose history is not known."""
    return [*_line_faults(board, board), *_extra_copies(board, board)]


def fitting(board: Tiles, cell: Cell, rules: HouseRules = RULEBOOK) -> list[Tile]:
    """The tiles that break no line in that cell. Whether the whole play is well placed is for `judge` to say."""
    table = {at: tile for at, tile in board.items() if at != cell}
    return [tile for tile in EVERY_TILE if not {*judge(table, {cell: tile}, rules).rules} - {Rule.NOT_CONNECTED}]


def may_join(before: Sequence[Tile], tile: Tile, after: Sequence[Tile]) -> bool:
    """Whether a new tile adds no fault to the line that it makes between two runs of older ones."""
    line = {(0, col): each for col, each in enumerate((*before, tile, *after))}
    return not any(_faults_in(line, tuple(line), {(0, len(before)): tile}))


def shared_trait(tiles: Tiles, line: Line) -> int | None:
    """0 for a legal line of one colour, 1 for one of one expression, and None for an illegal line."""
    counts = [len({tiles[cell][trait] for cell in line}) for trait in (0, 1)]
    return counts.index(1) if sorted(counts) == [1, len(line)] else None


def _placing_faults(board: Tiles, play: Tiles, table: Tiles, rules: HouseRules) -> Iterator[Fault]:
    cells = tuple(sorted(play))
    rows, cols = {row for row, _ in cells}, {col for _, col in cells}
    if len(rows) == 1 or len(cols) == 1:
        span = [(row, col) for row in range(min(rows), max(rows) + 1) for col in range(min(cols), max(cols) + 1)]
        if empty := tuple(cell for cell in span if cell not in table):
            yield Fault(Rule.GAP, empty, tuple(span))
    elif cells and not (rules.forks and _is_fork(table, play, rules)):
        yield Fault(Rule.NOT_ONE_LINE, cells)
    if board and cells and not any(beside in board for cell in cells for beside in neighbours(cell)):
        yield Fault(Rule.NOT_CONNECTED, cells)


def _is_fork(table: Tiles, play: Tiles, rules: HouseRules) -> bool:
    if len(play) > HAND or (_odd_ones(play, list(play), play) and not rules.points_only):
        return False
    return any(play.keys() <= {*run_through(table, at, ACROSS), *run_through(table, at, DOWN)} for at in play)


def _line_faults(table: Tiles, play: Tiles) -> Iterator[Fault]:
    for line in lines_through(table, play):
        yield from _faults_in(table, line, play)


def _faults_in(table: Tiles, line: Line, play: Tiles) -> Iterator[Fault]:
    before = older_runs(line, play)
    odd = _odd_ones(table, line, play)
    if odd and len(odd) > sum(len(_odd_ones(table, run, play)) for run in before):
        yield Fault(Rule.MISMATCH, odd, line)
    twins = [
        pair
        for pair in combinations(line, 2)
        if table[pair[0]] == table[pair[1]] and not any(set(pair) <= set(run) for run in before)
    ]
    if twins:
        yield Fault(Rule.DUPLICATE, tuple(sorted({cell for pair in twins for cell in pair})), line)
    if len(line) > TRAITS:
        yield Fault(Rule.TOO_LONG, tuple(cell for cell in line if cell in play), line)


def _odd_ones(table: Tiles, cells: Sequence[Cell], play: Tiles) -> tuple[Cell, ...]:
    """The fewest tiles without which the rest would share a trait. New tiles take the blame in a tie."""
    if any(len({table[cell][trait] for cell in cells}) == 1 for trait in (0, 1)):
        return ()
    choices = [
        tuple(cell for cell in cells if table[cell][trait] != table[model][trait])
        for model in cells
        for trait in (0, 1)
    ]
    return min(choices, key=lambda odd: (len(odd), sum(cell not in play for cell in odd)))


def _extra_copies(table: Tiles, play: Tiles) -> Iterator[Fault]:
    copies = Counter(table.values())
    for tile in sorted(set(play.values())):
        if copies[tile] > COPIES:
            yield Fault(Rule.FOURTH_COPY, tuple(sorted(cell for cell in table if table[cell] == tile)))
