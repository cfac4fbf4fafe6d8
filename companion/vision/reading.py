"""What a photo says about a turn, as plain data that can be stored and shown."""

from dataclasses import dataclass, replace
from typing import Literal

from companion.game.tiles import Cell, Placed, Tile
from companion.vision.geometry.grid import mirrored

Corners = list[list[float]]  # four points, in pixels of the upright original
Advice = Literal["dark", "far", "blurred", "cut_off", "covered", "bleached", "askew"]
About = Literal[
    "face", "old_face", "presence", "missing", "moved", "cut_off", "same_colour", "same_expression", "whose"
]
OPTIONS = 3  # tiles offered in a question
ABOUT_FACES = ("face", "old_face", "same_colour", "same_expression")


@dataclass(frozen=True)
class Question:
    about: About
    cells: tuple[Cell, ...]
    options: tuple[Tile, ...] = ()  # likeliest first
    otherwise: tuple[Placed, ...] = ()  # the whole table, if the guess about a pair is wrong


@dataclass(frozen=True)
class Outline:
    cell: Cell
    corners: Corners


@dataclass(frozen=True)
class Reading:
    play: tuple[Placed, ...] = ()  # the best guess at the new tiles
    fixes: tuple[Placed, ...] = ()  # old tiles that seem to have been recorded wrongly
    regrouped: tuple[Placed, ...] = ()  # old tiles whose provisional names have changed
    questions: tuple[Question, ...] = ()
    outlines: tuple[Outline, ...] = ()  # of every cell on or near the board, full or empty
    loose: tuple[Corners, ...] = ()
    contradicted: tuple[Cell, ...] = ()  # old tiles that this photo reads otherwise
    rivals: tuple["Reading", ...] = ()  # other groups that could be the opening, or other fits to the board
    advice: Advice | None = None
    risk: float = 0  # the stated chance that the play is wrong

    @property
    def sure(self) -> bool:
        return not self.questions and not self.rivals

    @property
    def gone(self) -> frozenset[Cell]:
        """Old tiles that should show and do not."""
        return frozenset(cell for q in self.questions if q.about in ("missing", "moved") for cell in q.cells)

    def mirrored(self) -> "Reading":
        """With its columns the other way round."""
        return replace(
            self,
            play=_mirrored(self.play),
            fixes=_mirrored(self.fixes),
            regrouped=_mirrored(self.regrouped),
            questions=tuple(
                replace(question, cells=tuple(map(mirrored, question.cells)), otherwise=_mirrored(question.otherwise))
                for question in self.questions
            ),
            outlines=tuple(Outline(mirrored(each.cell), each.corners) for each in self.outlines),
            contradicted=tuple(map(mirrored, self.contradicted)),
            rivals=tuple(rival.mirrored() for rival in self.rivals),
        )

    def corners(self, cell: Cell) -> Corners:
        return next((outline.corners for outline in self.outlines if outline.cell == cell), [])


def _mirrored(tiles: tuple[Placed, ...]) -> tuple[Placed, ...]:
    return tuple(sorted(tile._replace(col=-tile.col) for tile in tiles))
