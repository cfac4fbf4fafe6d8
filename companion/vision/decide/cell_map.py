"""One grid of a photo: what lies in each cell, and how likely that is to be a tile."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS, Cell, Tile
from companion.vision.detection.outlines import LIKELY
from companion.vision.geometry.grid import REACH, within
from companion.vision.geometry.lattice import Lattice, as_points
from companion.vision.geometry.poses import sizes_of
from companion.vision.numerics import expit, squared_distances
from companion.vision.reading import OPTIONS, Corners, Outline
from companion.vision.sighting import Sighting, likeliest

PLAIN_TILE = 5.0, -7.0  # what the cover network would say of an old tile that reads well, so that it is not asked
NOTHING_FOUND = -2.0  # log odds of a tile where the squarer found no outline
MIDDLE = 0.2  # of a tile's width: the part that must be in the photo for a cell to be judged at all
SURELY_THERE, CONTRADICTED = 0.9, 0.02  # chances: of a tile, and left to its recorded face


@dataclass(frozen=True)
class CellMap:
    seen: Sighting
    rows: dict[Cell, int]  # the thing in each cell that may hold a tile
    lattice: Lattice
    askew: dict[Cell, int]  # flat tiles near the grid that are not square to it, by the cell that they seem meant for
    cover: dict[Cell, Array]  # (2,) log odds of a tile and of its being hidden, for all but old tiles that read well

    @cached_property
    def found(self) -> dict[Cell, int]:
        return self.askew | self.rows

    @cached_property
    def presence(self) -> dict[Cell, float]:
        """The chance of a tile in each cell that was looked at.

        The squarer and the cover network judge much the same pixels, so each has half a say beside the reader.
        """
        rows, bare = list(self.found.values()), [cell for cell in self.cover if cell not in self.found]
        tile, hidden = np.reshape([self.cover.get(cell, PLAIN_TILE) for cell in self.found], (-1, 2)).T
        # A face under a finger or a glint says less about whether a tile is there.
        found = self.seen.comparison.belongs[rows] * (1 - expit(hidden) / 2) + (self.seen.outline[rows] + tile) / 2
        tile, hidden = np.reshape([self.cover[cell] for cell in bare], (-1, 2)).T
        unseen = NOTHING_FOUND + tile / 2 + hidden.clip(None, 0)
        return dict(zip([*self.found, *bare], expit(np.concatenate([found, unseen])).tolist(), strict=True))

    def likely_cells(self) -> set[Cell]:
        return {cell for cell in self.rows if self.presence[cell] > LIKELY}

    def is_hidden(self, cell: Cell) -> bool:
        return cell in self.cover and bool(self.cover[cell][1] > 0)

    def odds(self, cell: Cell) -> Array:
        """(colours, expressions): the chance of each tile, by the deck's pictures."""
        return self.seen.odds[self.found[cell]] if cell in self.found else np.full((TRAITS, TRAITS), TRAITS**-2)

    def best(self, cell: Cell) -> Tile:
        return likeliest(self.odds(cell))[0]

    def options(self, cell: Cell, *first: Tile) -> tuple[Tile, ...]:
        return tuple(dict.fromkeys([*first, *likeliest(self.odds(cell), OPTIONS)]))[:OPTIONS]

    def contradicts(self, cell: Cell, tile: Tile) -> bool:
        return self.presence.get(cell, 0) > SURELY_THERE and self.odds(cell)[tile] < CONTRADICTED

    def poses_at(self, cells: Collection[Cell]) -> Array:
        """Where each cell's tile lies, or would lie."""
        poses = self.lattice.poses_at(as_points(list(cells)))
        for index, cell in enumerate(cells):
            if cell in self.found:
                poses[index] = self.seen.poses[self.found[cell]]
        return poses

    def out_of_sight(self, cells: Collection[Cell], part: float | None = None) -> set[Cell]:
        """Those whose faces do not show, or not even that `part` of their middles."""
        poses = self.lattice.poses_at(as_points(list(cells)))
        inside = self.seen.photo.shows(poses, part) if part else self.seen.photo.shows(poses)
        return {cell for cell, shows in zip(cells, inside, strict=True) if not shows and cell not in self.rows}

    def outlines_near(self, tiles: Collection[Cell]) -> tuple[Outline, ...]:
        cells = sorted(within(tiles, REACH))
        return tuple(map(Outline, cells, self.seen.corners(self.poses_at(cells))))

    def loose_beside(self, tiles: Collection[Cell]) -> tuple[Corners, ...]:
        """Racks, spares and other groups."""
        poses = self.seen.tiles().poses
        gaps = squared_distances(poses[..., 2], self.poses_at(tiles)[..., 2]).min(1, initial=np.inf)
        return tuple(self.seen.corners(poses[gaps > np.square(sizes_of(poses) / 2)]))
