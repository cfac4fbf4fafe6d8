"""Every likely way to name the tiles of a play and of its lines, with how the rules would judge each."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.board import Line, lines_through, older_runs
from companion.game.referee import shared_trait
from companion.game.tiles import TRAITS, Cell, Tile
from companion.vision.decide.cell_map import CellMap
from companion.vision.detection.outlines import LIKELY
from companion.vision.faces.grouping import bundled, grouped, renumbered
from companion.vision.faces.naming import Namings, fits, namings
from companion.vision.known import Known

MISRECORDED, MISGUESSED = 0.01, 0.3  # odds that an old tile's name is wrong: usually, and if nobody confirmed it
EARLIER_VIEW = 0.5  # the weight of a tile's picture from an earlier photo, beside this one's
VOUCHED = 20.0  # log odds for a name that a player gave, or that no picture can dispute
MISMATCH, DUPLICATE = 1, 2

Way = tuple[int, int]  # a naming of the colours, and one of the expressions


class Ways(NamedTuple):
    colours: Namings
    expressions: Namings
    lines: list[list[int]]  # the rows of each line whose faces are judged
    faults: Array  # (colour namings, expression namings): MISMATCH and DUPLICATE, as bits
    broken: Array  # the same shape: how many lines have a fault


class Namer:
    """A whole deck's names are fixed by its pictures. While it is learned, they hold until the next photo."""

    def __init__(self, cell_map: CellMap, known: Known, candidates: Collection[Cell]) -> None:
        self.cells, self._known, seen = [*sorted(known.board), *sorted(candidates)], known, cell_map.seen
        self.row = {cell: row for row, cell in enumerate(self.cells)}
        self.is_provisional = seen.deck.legend.learning
        self._recorded = np.array([known.board.get(cell, (-1, -1)) for cell in self.cells], int).reshape(-1, 2).T
        views = np.zeros((len(self.cells), seen.comparison.odds.shape[1]))
        for row, cell in enumerate(self.cells):
            if cell in candidates or (cell_map.presence.get(cell, 0) > LIKELY and cell in cell_map.rows):
                views[row, cell_map.found[cell]] = cell in candidates or not cell_map.is_hidden(cell)
        self._shows: Array = views.sum(1) > 0
        if self.is_provisional:
            is_its_own = (self._recorded.T[:, None] == seen.reader.names).all(2)
            is_trusted = ~self._shows | np.array([cell not in known.guessed for cell in self.cells], bool)
            views[:, len(seen) :] = EARLIER_VIEW * is_its_own * is_trusted[:, None]
        else:
            views = np.vstack([views, np.eye(views.shape[1])[len(seen) :]])
        views /= views.sum(1, keepdims=True).clip(1e-9)
        self._odds = views @ seen.comparison.odds @ views.T
        if self.is_provisional:
            self._regroup(views.sum(1) > 0)
        else:
            self._values = np.hstack([np.where(self._shows, self._recorded, -1), seen.reader.names.T])

    def ways(self, new: Collection[Cell]) -> Ways:
        board = self._known.board
        # A line that is too long, or that the table overruled, implies nothing.
        lines = [
            [self.row[cell] for cell in line]
            for line in lines_through({*board, *new}, new)
            if len(line) <= TRAITS and all(self._is_accepted(tuple(run)) for run in older_runs(line, new))
        ] * (not self._known.rules.points_only)
        rows = [self.row[cell] for cell in sorted(new)]
        old = sorted({row for line in lines for row in line}.difference(rows))
        name = self._regrouped if self.is_provisional else self._by_the_deck
        colours, expressions = (name(trait, old, rows) for trait in (0, 1))
        faults = np.zeros((len(colours.chances), len(expressions.chances)), int)
        broken = faults.copy()
        for first, second in (np.transpose(list(combinations(line, 2))) for line in lines):
            one_colour, one_face = (each.values[:, first] == each.values[:, second] for each in (colours, expressions))
            own = MISMATCH * ~(one_colour.all(1)[:, None] | one_face.all(1)) + DUPLICATE * (one_colour @ one_face.T)
            faults, broken = faults | own, broken + (own > 0)
        return Ways(colours, expressions, lines, faults, broken)

    def table(self, ways: Ways, way: Way, new: Collection[Cell]) -> dict[Cell, Tile]:
        rows = [self.row[cell] for cell in [*self._known.board, *new]]
        names = np.array([ways.colours.values[way[0], rows], ways.expressions.values[way[1], rows]])
        if self.is_provisional and rows:
            names = np.array([renumbered(*pair) for pair in zip(names, self._recorded[:, rows], strict=True)])
        return {self.cells[row]: Tile(*name) for row, name in zip(rows, names.T.tolist(), strict=True)}

    def _is_accepted(self, run: Line) -> bool:
        return len(run) < 2 or shared_trait(self._known.board, run) is not None

    def _by_the_deck(self, trait: int, old: list[int], new: list[int]) -> Namings:
        """An old tile's name changes only if it was a guess, or if that alters the verdict."""
        known, odds, recorded, values = (
            self._known,
            self._odds[trait],
            self._recorded[trait],
            self._values[trait].copy(),
        )
        guessed = [self.row[cell] for cell in sorted(known.guessed) if cell in known.board]
        old = [
            row
            for row in dict.fromkeys([*old, *guessed])
            if self._shows[row] and self.cells[row] not in known.vouched_for
        ]
        looks = fits(odds[: len(self.cells), len(self.cells) :], values[len(self.cells) :])
        gains = looks - np.take_along_axis(looks, recorded[:, None], 1)
        # The board shows what the deck looks like in this light, where its names are not in dispute.
        values[: len(self.cells)][gains.max(1) > 0] = -1
        old = [row for row in old if gains[row].max() > 0]
        priors = np.zeros((len(old) + len(new), TRAITS))
        for prior, row in zip(priors, old, strict=False):
            prior[:] = np.log(MISGUESSED) if row in guessed else np.minimum(np.log(MISRECORDED), -1 - gains[row])
            prior[recorded[row]] = 0
        found = namings(odds, values, [np.array([row]) for row in [*old, *new]], priors)
        named = found.values[:, : len(self.cells)]
        return Namings(np.where(named < 0, recorded, named), found.chances)

    def _regroup(self, has_a_view: Array) -> None:
        """An accepted line ties its tiles together in one trait, and keeps them apart in the other."""
        known, count = self._known, len(self._known.board)
        lines = list(lines_through(known.board, known.board))
        members = np.zeros((2, len(lines), len(self.cells)), np.float32)
        for number, line in enumerate(lines):
            if (trait := shared_trait(known.board, line)) is not None:
                members[trait, number, [self.row[cell] for cell in line]] = 1
        tied = members.swapaxes(1, 2) @ members > 0
        self._apart = tied[::-1] & ~np.eye(len(self.cells), dtype=bool)
        is_fixed = ~has_a_view[:count] | np.array([cell in known.vouched_for for cell in self.cells[:count]], bool)
        agreement = np.where(self._recorded[:, :count, None] == self._recorded[:, None, :count], VOUCHED, -VOUCHED)
        self._odds[:, :count, :count] += agreement * (is_fixed[:, None] | is_fixed)
        self._values, self._bundles = self._recorded.copy(), [bundled(each) for each in tied]
        for trait in (0, 1) if count else ():
            odds, apart = self._odds[trait, :count, :count], self._apart[trait, :count, :count]
            groups = grouped(odds, self._bundles[trait][:count], apart)
            if not (apart & (groups[:, None] == groups)).any():
                self._values[trait, :count] = groups

    def _regrouped(self, trait: int, old: list[int], new: list[int]) -> Namings:
        """The old tiles of the play's lines may be regrouped too, each with whatever is tied to it."""
        numbers = self._bundles[trait]
        bundles = [np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers[old].tolist())]
        bundles = [*sorted(bundles, key=len, reverse=True), *(np.array([row]) for row in new)]
        return namings(self._odds[trait], self._values[trait], bundles, apart=self._apart[trait])
