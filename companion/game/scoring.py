"""What a play is worth, line by line."""

from collections.abc import Collection
from dataclasses import dataclass

from companion.game.board import lines_through, older_runs
from companion.game.tiles import TRAITS, Cell

FACE_EXTRA_POINTS = 6
LAST_TILE_BONUS = 6


@dataclass(frozen=True)
class ScoredLine:
    cells: tuple[Cell, ...]
    bonus: int = 0

    @property
    def points(self) -> int:
        return len(self.cells) + self.bonus


def score(board: Collection[Cell], play: Collection[Cell]) -> tuple[ScoredLine, ...]:
    """Points depend only on where tiles lie, so an overruled play is scored like any other."""
    if not board and len(play) == 1:
        return (ScoredLine(tuple(play)),)
    scored = []
    for line in lines_through({*board, *play}, play):
        completed = len(line) >= TRAITS and all(len(run) < TRAITS for run in older_runs(line, play))
        scored.append(ScoredLine(line, FACE_EXTRA_POINTS if completed else 0))
    return tuple(scored)
