"""The artwork: six faces, on six colours that colour-blind players can tell apart."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from companion.game.tiles import EVERY_TILE, TRAITS, Tile
from companion.printing.printed import EXPRESSIONS, FILE
from companion.vision.deck import PICTURE, Deck, Legend, Mood

Point = tuple[float, float]  # the tile runs from -1 to 1, with y down
INK, PAPER = (34, 30, 38), (255, 255, 255)
# They differ in lightness as well as hue, and each has its own number of pips, so colour never counts alone.
COLOURS = {
    "red": (205, 62, 30), "orange": (243, 152, 16), "yellow": (252, 243, 112),
    "green": (0, 158, 125), "blue": (120, 200, 250), "purple": (118, 92, 214),
}  # fmt: skip
HEAD = 0.8  # its radius
LINE = 0.085
SMOOTHING = 3  # times larger than it is wanted, since Pillow draws no soft edges


class Pen:
    def __init__(self, image: Image.Image) -> None:
        self._draw, self._half = ImageDraw.Draw(image), image.width / 2

    def fill(self, points: Sequence[Point], colour: tuple[int, int, int] = INK) -> None:
        self._draw.polygon([((x + 1) * self._half, (y + 1) * self._half) for x, y in points], colour)

    def dot(self, x: float, y: float, width: float, height: float = 0, colour: tuple[int, int, int] = INK) -> None:
        self.fill(arc(x, y, width, height or width), colour)

    def line(self, points: Sequence[Point], width: float = LINE) -> None:
        pixels = [((x + 1) * self._half, (y + 1) * self._half) for x, y in points]
        self._draw.line(pixels, INK, round(width * self._half))
        for pixel in pixels:
            self._draw.circle(pixel, width * self._half / 2 - 0.5, INK)


def arc(x: float, y: float, width: float, height: float, start: float = 0, stop: float = 360) -> list[Point]:
    """Degrees run clockwise from three o'clock."""
    angles = (math.radians(start + (stop - start) * step / 48) for step in range(49))
    return [(x + width * math.cos(angle), y + height * math.sin(angle)) for angle in angles]


def _bright_eye(pen: Pen, x: float, y: float) -> None:
    pen.dot(x, y, 0.115, 0.15)
    pen.dot(x - 0.035, y - 0.055, 0.042, colour=PAPER)


def _happy(pen: Pen) -> None:
    for side in (-1, 1):
        pen.line(arc(side * 0.3, -0.14, 0.15, 0.17, 185, 355))
    pen.fill(arc(0, 0.08, 0.45, 0.48, 0, 180))
    pen.fill(arc(0, 0.125, 0.36, 0.13, 0, 180), PAPER)


def _sad(pen: Pen) -> None:
    for side in (-1, 1):
        _bright_eye(pen, side * 0.28, -0.08)
        pen.line([(side * 0.16, -0.44), (side * 0.3, -0.35), (side * 0.46, -0.31)])
    pen.line(arc(0, 0.53, 0.27, 0.22, 200, 340))
    tear = [*arc(0.48, 0.27, 0.09, 0.1, -25, 205), (0.47, 0.07)]
    pen.fill(tear, PAPER)
    pen.line([*tear, tear[0]], LINE / 3)


def _cross(pen: Pen) -> None:
    for side in (-1, 1):
        pen.dot(side * 0.27, -0.08, 0.1)
        pen.line([(side * 0.1, -0.17), (side * 0.48, -0.38)], LINE * 1.4)
    pen.fill([*arc(0.27, 0.37, 0.16, 0.16, -90, 90), *arc(-0.27, 0.37, 0.16, 0.16, 90, 270)])
    for tooth in range(4):
        left = -0.335 + tooth * 0.175
        pen.fill([(left, 0.28), (left + 0.145, 0.28), (left + 0.145, 0.46), (left, 0.46)], PAPER)


def _amazed(pen: Pen) -> None:
    for side in (-1, 1):
        pen.dot(side * 0.28, -0.2, 0.235, 0.265)
        pen.dot(side * 0.28, -0.2, 0.19, 0.22, PAPER)
        pen.dot(side * 0.25, -0.18, 0.085)
    pen.dot(0, 0.41, 0.16, 0.22)


def _sleepy(pen: Pen) -> None:
    for side in (-1, 1):
        pen.line(arc(side * 0.31, 0.02, 0.18, 0.14, 10, 170))
    pen.dot(0, 0.45, 0.075)
    pen.line([(-0.06, -0.56), (0.24, -0.56), (-0.06, -0.26), (0.24, -0.26)], LINE * 0.9)


def _cheeky(pen: Pen) -> None:
    _bright_eye(pen, -0.29, -0.2)
    pen.line([(0.43, -0.33), (0.18, -0.2), (0.44, -0.1)])
    tongue = [(0.29, 0.25), *arc(0.11, 0.44, 0.18, 0.19, 0, 180), (-0.07, 0.29)]
    pen.fill(tongue, PAPER)
    pen.line(tongue, LINE * 0.7)
    pen.line([(0.11, 0.3), (0.11, 0.45)], LINE / 2)
    pen.line(arc(0, 0.02, 0.46, 0.27, 20, 160))


DRAWINGS = _happy, _sad, _cross, _amazed, _sleepy, _cheeky
MOODS: tuple[Mood, ...] = "happy", "sad", "angry", "surprised", "sleepy", "cheeky"
PIPS = [(side * x, -y) for side in (-1, 1) for x, y in ((0.83, 0.83), (0.68, 0.83), (0.83, 0.68))]


def picture(tile: Tile, size: int) -> Image.Image:
    image = Image.new("RGB", (size * SMOOTHING,) * 2, PAPER)
    pen = Pen(image)
    pen.dot(0, 0, HEAD + LINE / 2)
    pen.dot(0, 0, HEAD, colour=list(COLOURS.values())[tile.colour])
    DRAWINGS[tile.expression](pen)
    for x, y in PIPS[: tile.colour + 1]:
        pen.dot(x, y, 0.045)
    return image.reduce(SMOOTHING)


def drawn_deck() -> Deck:
    pictures = np.array([picture(tile, PICTURE) for tile in EVERY_TILE])
    return Deck(Legend(tuple(COLOURS), EXPRESSIONS, moods=MOODS), pictures.reshape(TRAITS, TRAITS, *pictures.shape[1:]))


if __name__ == "__main__":
    FILE.write_bytes(drawn_deck().to_bytes())
