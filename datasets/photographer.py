"""A family's table, photographed by hand: once to teach the deck, then after each turn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from companion.game.tiles import EVERY_TILE, Cell, Tile, Tiles
from datasets import layouts
from datasets.camera import Camera
from datasets.decks import DrawnDeck
from datasets.drawing import SQUARE, Array, turned
from datasets.light import Light
from datasets.scenes import Piece, Scene, Table, render

DAYLIGHT = Light()


class Photographer:
    def __init__(self, rng: Generator, deck: DrawnDeck, surface: Array, size: tuple[int, int] = (1600, 1200)) -> None:
        self._rng, self._deck, self._surface, self._size = rng, deck, surface, size
        self._laying, self._surface_angle = layouts.Laying(rng, deck), rng.uniform(0, 6.3)
        self._laid: dict[tuple[Cell, Tile], Piece] = {}

    def piece(self, cell: Cell, tile: Tile) -> Piece:
        if (cell, tile) not in self._laid:
            self._laid[cell, tile] = self._laying.piece(*cell, tile)
        return self._laid[cell, tile]

    def teaching_photo(self, tiles: Sequence[Tile] = EVERY_TILE, light: Light = DAYLIGHT, tilt: float = 10) -> Scene:
        pieces = layouts.spread(self._rng, list(tiles))
        camera = self.aimed(pieces, tilt, self._rng.normal(0, 8), margin=0.6)
        return render(self._rng, Table(self._deck, self._surface, pieces, self._surface_angle), camera, light)

    def photo(
        self,
        tiles: Tiles,
        light: Light = DAYLIGHT,
        tilt: float = 20,
        side: float = 0,
        clutter: bool = False,
        margin: float = 1.5,
        hand: Cell | None = None,
        extra: tuple[Piece, ...] = (),
        camera: Camera | None = None,
    ) -> Scene:
        """`margin` is the table shown round the tiles, in tile sides; below zero, the board is cut off."""
        pieces = [*(self.piece(cell, tile) for cell, tile in tiles.items()), *extra]
        camera = camera or self.aimed(pieces, tilt, side, margin)
        table = Table(self._deck, self._surface, pieces, self._surface_angle)
        if hand:
            table.hand = np.array(hand[::-1]) * self._laying.pitch
        return render(self._rng, self.cluttered(table) if clutter else table, camera, light)

    def aimed(self, pieces: list[Piece], tilt: float, side: float, margin: float) -> Camera:
        """The nearest view that shows every piece, through a phone's usual lens."""
        centres = np.array([(piece.x, piece.y) for piece in pieces] or [(0, 0)])
        middle = (centres.min(0) + centres.max(0)) / 2
        wanted = (centres[:, None] + SQUARE * (0.5 + margin)).reshape(-1, 2)
        size, roll, distance = np.array(self._size), self._rng.normal(0, 4), 7.0
        while True:
            camera = Camera(*self._size, 0.78 * size.max() / distance, distance, tuple(middle), tilt, side, roll)
            if (np.abs(camera.project(wanted) - size / 2) < size / 2).all():
                return camera
            distance *= 1.04

    def cluttered(self, table: Table) -> Table:
        """With two racks, some spare tiles and a cup, all clear of the board."""
        rng, centres = self._rng, np.array([(piece.x, piece.y) for piece in table.pieces])
        first = rng.uniform(0, 6.3)

        def outside(angle: float, clearance: float) -> Array:
            way = turned(np.array([0.0, 1.0]), angle)
            return np.asarray(centres.mean(0) + way * (((centres - centres.mean(0)) @ way).max() + clearance))

        pieces = list(table.pieces)
        for angle in (first, first + np.pi):
            pieces += layouts.rack(rng, outside(angle, rng.uniform(2.6, 4)), angle)
        pieces += layouts.spares(rng, outside(first + np.pi / 2, 5), int(rng.integers(1, 5)), table.pieces, room=3.6)
        return replace(table, pieces=pieces, things=[(int(rng.integers(2**31)), outside(first - np.pi / 2, 5))])
