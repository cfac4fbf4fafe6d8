"""What the templates need to draw a board, or the cells of a photo."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from flask import url_for

from companion.game.board import neighbours
from companion.game.referee import Fault, HouseRules, Rule, Verdict, judge
from companion.game.scoring import ScoredLine
from companion.game.tiles import Cell, Tile, Tiles, among, without
from companion.pages import words
from companion.pages.language import _
from companion.problems import N_
from companion.scorekeeper.kept_photos import Layout
from companion.store.decks import KeptDeck
from companion.vision.deck import Legend
from companion.vision.teaching.portraits import described

Link = Callable[[Cell], str | None]
CLOSE_UP = 7.3  # cells across
TALLY_GAP = 0.95  # cells from a line's last tile to its points
MARKS = {"asked": N_("in doubt"), "fault": N_("at fault"), "new": N_("new")}
SMALLEST_VIEW = 4.5  # cells across, so that an opening is not drawn huge


@dataclass(frozen=True)
class Art:
    """The players' own tiles."""

    kept: KeptDeck

    @cached_property
    def legend(self) -> Legend:
        return described(self.kept.deck)

    # A board shows each tile up to three times, and a page may show the board again.
    @cached_property
    def url(self) -> Callable[[Tile], str]:
        deck, revision = self.kept.id, self.kept.revision
        return cache(lambda tile: url_for("decks.tile", deck=deck, colour=tile[0], expression=tile[1], v=revision))

    @cached_property
    def name(self) -> Callable[[Tile], str]:
        legend = self.legend
        return cache(lambda tile: words.tile(legend, Tile(*tile)))

    def initial(self, tile: Tile) -> str:
        """The mark of its colour, for players who cannot tell the colours apart."""
        return self._initials[tile[0]]

    @cached_property
    def _initials(self) -> list[str]:
        return words.initials([words.colour(name) for name in self.legend.colours])


@dataclass(frozen=True)
class Spot:
    cell: Cell
    tile: Tile | None
    mark: str  # "new", "fault", "asked", or nothing
    label: str
    link: str | None
    number: int | None = None  # of its turn, where tiles are being shared out


@dataclass(frozen=True)
class Tally:
    """A line that scored, and the cell beyond its end where its points are written."""

    line: ScoredLine
    end: tuple[float, float]

    @classmethod
    def of(cls, line: ScoredLine) -> "Tally":
        (top, _left), (row, col) = line.cells[0], line.cells[-1]
        return cls(line, (row, col + TALLY_GAP) if top == row else (row + TALLY_GAP, col))


class BoardPicture:
    def __init__(
        self,
        art: Art,
        tiles: Tiles,
        new: Collection[Cell] = (),
        verdict: Verdict | None = None,
        asked: Collection[Cell] = (),
        link: Link | None = None,
        owners: Mapping[Cell, tuple[str, int, str]] | None = None,
    ) -> None:
        """`owners` has a colour's class, a turn's number and some words for each tile that is being shared out."""
        self._owners, link = owners or {}, link and cache(link)
        self.crops: dict[Cell, str] = {}  # JPEGs in base 64, for tiles of which the deck has no picture
        self.art, self.tiles, self._new, self._asked, self._link = art, tiles, new, asked, link
        self.faults = verdict.faults if verdict else ()
        self._at_fault = {cell for fault in self.faults for cell in fault.cells}
        self.lines = [fault.line for fault in self.faults if fault.line]
        self.scored = verdict.lines if verdict and verdict.legal else ()
        self.lines += [line.cells for line in self.scored]
        free = ({beside for cell in tiles for beside in neighbours(cell)} or {(0, 0)}) if link else set()
        cells = {*tiles, *asked, *self._at_fault, *(cell for cell in free if link and link(cell))}
        self.spots = [self.spot(cell) for cell in sorted(cells)]
        self.tallies = [Tally.of(line) for line in self.scored]
        rows, cols = zip(*([*cells, *(tally.end for tally in self.tallies)] or [(0, 0)]), strict=True)
        self.middle = (min(cols) + max(cols)) / 2, (min(rows) + max(rows)) / 2
        least = SMALLEST_VIEW if link else 0
        margin = 1.9 if any(line.bonus for line in self.scored) else 1.3
        self.size = max(max(cols) - min(cols) + margin, least), max(max(rows) - min(rows) + margin, least * 0.6)

    def close_up(self) -> "BoardPicture":
        """About the cell that is asked for, since a whole game's board is too small at a glance."""
        near = copy(self)
        near.size = min(self.size[0], CLOSE_UP), min(self.size[1], CLOSE_UP)
        (row, col), (x, y) = next(iter(self._asked)), self.middle
        across, down = ((whole - part) / 2 for whole, part in zip(self.size, near.size, strict=True))
        near.middle = min(max(col, x - across), x + across), min(max(row, y - down), y + down)
        return near

    def diagram(self, fault: Fault) -> "BoardPicture":
        """Only the tiles that this fault is about."""
        cells = self.tiles if fault.rule is Rule.NOT_CONNECTED else {*fault.line, *fault.cells}
        return BoardPicture(self.art, among(self.tiles, cells), self._new, Verdict((fault,)))

    def is_fork(self, fault: Fault) -> bool:
        """Whether the house rule for corners would do away with this fault."""
        before, play = without(self.tiles, fault.cells), among(self.tiles, fault.cells)
        return fault.rule is Rule.NOT_ONE_LINE and fault.rule not in judge(before, play, HouseRules(forks=True)).rules

    def spot(self, cell: Cell) -> Spot:
        tile = self.tiles.get(cell)
        marks = (("asked", self._asked), ("fault", self._at_fault), ("new", self._new))
        mark = next((name for name, cells in marks if cell in cells), "")
        said, number = mark and _(MARKS[mark]), None
        if cell in self._owners:
            colour, number, said = self._owners[cell]
            mark = f"owned {colour}"
        elif self._owners:
            mark = "older"
        place = _("row %(row)s, column %(col)s", row=cell[0], col=cell[1])
        label = ", ".join(filter(None, [self.art.name(tile) if tile else _("empty"), said, place]))
        return Spot(cell, tile, mark, label, self._link(cell) if self._link else None, number)


@dataclass(frozen=True)
class PhotoPicture:
    url: str
    layout: Layout
    board: BoardPicture

    def spots(self) -> Iterable[tuple[Spot, str]]:
        """Each cell, with its outline as SVG points."""
        for outline in self.layout.outlines:
            yield self.board.spot(outline.cell), " ".join(f"{x},{y}" for x, y in outline.corners)

    def initials(self) -> Iterable[tuple[Tile, str]]:
        """Each tile, with the SVG transform from a unit square to its place."""
        for outline in self.layout.outlines:
            if tile := self.board.tiles.get(outline.cell):
                (x, y), side = np.mean(outline.corners, 0), math.dist(*outline.corners[:2])
                yield tile, f"translate({x:.1f} {y:.1f}) scale({side:.1f})"

    def shows(self, cell: Cell) -> bool:
        return any(outline.cell == cell for outline in self.layout.outlines)

    def view(self, cell: Cell | None = None) -> str:
        """The SVG view box of the whole picture, or of one cell."""
        box = self.layout.box
        for outline in self.layout.outlines:
            if outline.cell == cell:
                middle, side = np.mean(outline.corners, 0), np.ptp(outline.corners, axis=0).max() * 1.35
                box = middle[0] - side / 2, middle[1] - side / 2, side, side
        return " ".join(f"{value:.1f}" for value in box)
