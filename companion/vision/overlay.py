"""Draw what was seen on the photo, for finding out why a reading went wrong."""

import cv2
import numpy as np

from companion.game.tiles import Tiles, by_cell
from companion.vision.deck import Legend
from companion.vision.frames import Array
from companion.vision.photo import Photo
from companion.vision.reading import Corners, Reading

OLD, NEW, UNSURE, LOOSE = (255, 255, 255), (0, 230, 90), (255, 170, 0), (150, 150, 150)


def overlay(photo: Photo, reading: Reading, board: Tiles, legend: Legend, caption: str) -> Array:
    """Old tiles are white, new ones green, doubts amber and loose tiles grey."""
    picture, play = photo.pixels.copy(), by_cell(reading.play)
    unsure = {cell for question in reading.questions for cell in question.cells}

    def outline(corners: Corners, colour: tuple[int, int, int], label: str = "") -> None:
        points = np.round(np.array(corners) / photo.scale).astype(np.int32)
        side = float(np.linalg.norm(points[0] - points[1]))
        cv2.polylines(picture, [points], True, colour, max(1, round(side / (40 if colour == OLD else 20))), cv2.LINE_AA)
        _write(picture, label, points.mean(0) + np.array([-0.42, 0.4]) * side, max(side / 130, 0.4), colour)

    for corners in reading.loose:
        outline(corners, LOOSE)
    table = {**board, **play}
    for shown in sorted(reading.outlines, key=lambda shown: (shown.cell in unsure, shown.cell in play)):
        if shown.cell in table or shown.cell in unsure:
            tile = table.get(shown.cell)
            label = f"{legend.colours[tile.colour][:3]} {legend.expressions[tile.expression][:3]}" if tile else "?"
            outline(shown.corners, UNSURE if shown.cell in unsure else NEW if shown.cell in play else OLD, label)
    _write(picture, caption, np.array([0.02, 0.05]) * photo.size, photo.size[0] / 1600, OLD)
    return picture


def _write(picture: Array, text: str, at: Array, scale: float, colour: tuple[int, int, int]) -> None:
    x, y = int(at[0]), int(at[1])
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    if text:
        cv2.rectangle(picture, (x, y - height), (x + width, y + below // 2), (0, 0, 0), cv2.FILLED)
        cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 1, cv2.LINE_AA)
