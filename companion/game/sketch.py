"""Small boards written as text: a letter for the colour and a digit for the expression, in capitals if new.

r0 r1 R2
.. g1 ..
"""

from companion.game.tiles import Cell, Tile

COLOURS = "roygbp"


def sketch(drawing: str) -> tuple[dict[Cell, Tile], dict[Cell, Tile]]:
    """The board, and the play."""
    board: dict[Cell, Tile] = {}
    play: dict[Cell, Tile] = {}
    for row, line in enumerate(drawing.strip().splitlines()):
        for col, mark in enumerate(line.split()):
            if mark != "..":
                (play if mark[0].isupper() else board)[row, col] = Tile(COLOURS.index(mark[0].lower()), int(mark[1]))
    return board, play
