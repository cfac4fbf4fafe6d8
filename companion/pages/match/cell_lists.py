"""Cells and tiles in a page's address, so that trying things out needs no state and the back button undoes it."""

import re
from collections.abc import Callable

from flask import request

from companion.game.tiles import Cell, Tile, Tiles, without
from companion.pages.pictures import Link
from companion.pages.replies import here

_CELL = r"(-?\d{1,3})\.(-?\d{1,3})"


def cells_in(name: str) -> set[Cell]:
    found = (re.fullmatch(_CELL, part) for part in request.args.get(name, "").split("_"))
    return {(int(match[1]), int(match[2])) for match in found if match}


def tiles_in(name: str) -> dict[Cell, Tile]:
    found = (re.fullmatch(_CELL + r"\.([0-5])\.([0-5])", part) for part in request.args.get(name, "").split("_"))
    return {(int(match[1]), int(match[2])): Tile(int(match[3]), int(match[4])) for match in found if match}


def spelt(cells: set[Cell] | Tiles) -> str:
    parts = [cell if isinstance(cells, set) else (*cell, *cells[cell]) for cell in sorted(cells)]
    return "_".join(".".join(map(str, part)) for part in parts)


def toggling(name: str) -> Link:
    chosen = cells_in(name)
    return lambda cell: here(**{name: spelt(chosen ^ {cell})})


def choosing(cell: Cell, tiles: Tiles) -> Callable[[Tile | None], str]:
    """Gives the address with that tile in the cell, or with none."""
    return lambda tile: here(pick=None, tiles=spelt(without(tiles, [cell]) | ({cell: Tile(*tile)} if tile else {})))
