"""Draw what was seen on the photo, for finding out why a reading went wrong."""

import numpy as np

from companion.arrays import Array
from companion.game.tiles import Tiles, by_cell
from companion.vision.deck import Legend
from companion.vision.photo import Photo
from companion.vision.reading import Corners, Reading

OLD, NEW, UNSURE, LOOSE = (255, 255, 255), (0, 230, 90), (255, 170, 0), (150, 150, 150)


def overlay(photo: Photo, reading: Reading, board: Tiles, legend: Legend, caption: str) -> Array:
    """Old tiles are white, new ones green, doubts amber and loose tiles grey."""
    from companion.backends.native import drawing  # only a laptop's commands draw

    picture, play = photo.pixels.copy(), by_cell(reading.play)
    unsure = {cell for question in reading.questions for cell in question.cells}

    def outline(corners: Corners, colour: tuple[int, int, int], label: str = "") -> None:
        points = np.array(corners) / photo.scale
        side = float(np.linalg.norm(points[0] - points[1]))
        drawing.outline(picture, points[None], colour, max(1, round(side / (40 if colour == OLD else 20))))
        drawing.write(picture, label, points.mean(0) + np.array([-0.42, 0.4]) * side, max(side / 130, 0.4), colour)

    for corners in reading.loose:
        outline(corners, LOOSE)
    table = {**board, **play}
    for shown in sorted(reading.outlines, key=lambda shown: (shown.cell in unsure, shown.cell in play)):
        if shown.cell in table or shown.cell in unsure:
            tile = table.get(shown.cell)
            label = f"{legend.colours[tile.colour][:3]} {legend.expressions[tile.expression][:3]}" if tile else "?"
            outline(shown.corners, UNSURE if shown.cell in unsure else NEW if shown.cell in play else OLD, label)
    drawing.write(picture, caption, np.array([0.02, 0.05]) * photo.size, photo.size[0] / 1600, OLD)
    return picture
