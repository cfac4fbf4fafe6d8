"""Tiles, and the cells that they lie in."""

from collections.abc import Container, Iterable, Mapping
from typing import Annotated, NamedTuple

from annotated_types import Interval

TRAITS = 6  # colours, and expressions
COPIES = 3
FULL_BOX = TRAITS * TRAITS * COPIES
HAND = 6

Cell = tuple[int, int]  # row and column; rows grow down and columns right, as seen from above
Trait = Annotated[int, Interval(ge=0, lt=TRAITS)]
Coordinate = Annotated[int, Interval(ge=-999, le=999)]


class Tile(NamedTuple):
    """A colour and an expression, each by its place in the deck."""

    colour: Trait
    expression: Trait


EVERY_TILE = tuple(Tile(colour, expression) for colour in range(TRAITS) for expression in range(TRAITS))
Tiles = Mapping[Cell, Tile]  # a board, or a play


class Placed(NamedTuple):
    """A tile in its cell, in the form that is stored and sent."""

    row: Coordinate
    col: Coordinate
    colour: Trait
    expression: Trait


def by_cell(placed: Iterable[Placed]) -> dict[Cell, Tile]:
    return {(row, col): Tile(colour, expression) for row, col, colour, expression in placed}


def as_placed(tiles: Tiles) -> tuple[Placed, ...]:
    return tuple(Placed(*cell, *tile) for cell, tile in sorted(tiles.items()))


def among(tiles: Tiles, cells: Container[Cell]) -> dict[Cell, Tile]:
    return {cell: tile for cell, tile in tiles.items() if cell in cells}


def without(tiles: Tiles, cells: Container[Cell]) -> dict[Cell, Tile]:
    return {cell: tile for cell, tile in tiles.items() if cell not in cells}
