"""Random decks: six colours by six expressions, in one random style of print and card."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from datasets.drawing import Array, any_colour, clouds, fill, hsv, pick, rounded_square, stroke, to_bytes
from datasets.faces import Expression, Illustrator, random_expressions
from datasets.symbols import random_head, random_symbols

SIZE = 128  # pixels along a tile's side
STYLES = ("head", "head", "head", "cut-out", "full-bleed", "full-bleed", "ground", "line art", "frame", "symbol",
          "symbol", "symbol on colour")  # fmt: skip
# Hue, saturation and value of the inks that box games use.
INKS = {
    "red": (357, 0.85, 0.85), "orange": (27, 0.88, 0.95), "yellow": (52, 0.85, 0.96), "lime": (85, 0.75, 0.8),
    "green": (135, 0.75, 0.62), "cyan": (188, 0.75, 0.85), "blue": (215, 0.82, 0.8), "purple": (278, 0.62, 0.66),
    "pink": (328, 0.5, 0.96), "brown": (24, 0.62, 0.48), "white": (50, 0.03, 0.95), "grey": (220, 0.04, 0.55),
}  # fmt: skip
INK_ODDS = np.array([9, 7, 9, 2, 8, 2, 9, 6, 4, 1, 1.5, 0.5])
# A paint is a fixed RGB colour plus a share of the tile's own colour.
OWN_COLOUR = np.array([0, 0, 0, 1], np.float32)


@dataclass
class DrawnDeck:
    style: str
    colours: dict[str, Array]
    plates: Array  # for each expression, a picture of paints
    outline: Array  # the card's edge
    is_round: bool
    thickness: float  # in tile sides
    wall: Array
    back: Array
    gloss: float
    _printed: dict[tuple[int, int, int], Array] = field(default_factory=dict, repr=False)

    def picture(self, colour: int, expression: int, size: int = SIZE) -> Array:
        """One tile, as RGBA."""
        key = colour, expression, size
        if key not in self._printed:
            plate = cv2.resize(self.plates[expression], (size, size), interpolation=cv2.INTER_AREA)
            printed = plate[..., :3] + plate[..., 3:] * list(self.colours.values())[colour]
            self._printed[key] = np.dstack([to_bytes(printed), self.shape(size)])
        return self._printed[key]

    def shape(self, size: int) -> Array:
        return cv2.resize(to_bytes(_mask([self.outline], 1) * 255), (size, size), interpolation=cv2.INTER_AREA)


def random_deck(
    rng: Generator, expressions: int = 6, style: str | None = None, faces: list[Expression] | None = None
) -> DrawnDeck:
    style = style or pick(rng, STYLES)
    light = hsv(rng.uniform(25, 60), rng.uniform(0, 0.18), rng.uniform(0.86, 1))
    dark = hsv(rng.uniform(0, 360), rng.uniform(0, 0.35), rng.uniform(0.03, 0.2))
    kraft = hsv(rng.uniform(25, 40), rng.uniform(0.2, 0.5), rng.uniform(0.55, 0.85))
    ground = pick(rng, [light] * 5 + [dark] * 3 + [kraft])
    if style == "symbol" and rng.random() < 0.4:
        ground = dark
    is_round = rng.random() < 0.1
    outline = rounded_square(1 if is_round else pick(rng, [0.02, rng.uniform(0.02, 0.15), rng.uniform(0.1, 0.4)]))
    if style.startswith("symbol"):
        plates = _symbol_plates(rng, style, expressions, ground)
    else:
        plates = _face_plates(rng, style, faces or random_expressions(rng, expressions), ground, outline)
    if rng.random() < 0.35:
        rim = pick(rng, [_fixed(light), _fixed(dark), _fixed(ground * 0.75), OWN_COLOUR])
        edge = _mask([outline], rng.uniform(0.88, 1), rng.uniform(0.02, 0.08))
        plates = [_paint(plate, edge, rim) for plate in plates]
    wear = 1 + clouds(rng, (SIZE, SIZE), 24, int(rng.integers(3, 24)))[..., None] * rng.uniform(0, 0.035)
    return DrawnDeck(
        style=style,
        colours=_random_colours(rng, white_shows=ground is dark and style in ("head", "symbol", "cut-out")),
        plates=np.stack(plates) * wear,
        outline=outline,
        is_round=is_round,
        thickness=pick(rng, [rng.uniform(0.01, 0.09), rng.uniform(0.01, 0.09), rng.uniform(0.1, 0.38)]),
        wall=pick(rng, [ground, ground, kraft, light]) * rng.uniform(0.55, 0.95),
        back=pick(rng, [ground, kraft, any_colour(rng)]),
        gloss=pick(rng, [0.0, rng.uniform(0, 0.3), rng.uniform(0.2, 1)]),
    )


def _random_colours(rng: Generator, white_shows: bool) -> dict[str, Array]:
    odds = INK_ODDS * [(3 if white_shows else 0) if name == "white" else 1 for name in INKS]
    names = rng.choice(list(INKS), 6, replace=False, p=odds / odds.sum())
    pastel, depth = pick(rng, [1, 1, rng.uniform(0.55, 1.15)]), rng.uniform(0.85, 1.08)
    drift = rng.normal(0, (3, 0.04, 0.04), (6, 3))
    return {str(name): hsv(*(INKS[name] + off) * (1, pastel, depth)) for name, off in zip(names, drift, strict=True)}


def _fixed(colour: Array) -> Array:
    return np.append(colour, 0).astype(np.float32)


def _mask(shapes: list[Array], scale: float, line: float = 0) -> Array:
    mask = np.zeros((SIZE, SIZE), np.uint8)
    for shape in shapes:
        pixels = (shape * scale + 1) * SIZE / 2 - 0.5
        if line:
            stroke(mask, pixels, 255, line * SIZE / 2, closed=True)
        else:
            fill(mask, pixels, 255)
    return mask.astype(np.float32) / 255


def _paint(plate: Array, mask: Array, paint: Array) -> Array:
    return np.asarray(plate + mask[..., None] * (paint - plate), np.float32)


def _blank(paint: Array) -> Array:
    return np.broadcast_to(paint, (SIZE, SIZE, 4))


def _symbol_plates(rng: Generator, style: str, count: int, ground: Array) -> list[Array]:
    below, above = (_fixed(ground), OWN_COLOUR) if style == "symbol" else (OWN_COLOUR, _fixed(ground))
    scale, line = rng.uniform(0.6, 0.97), rng.uniform(0.08, 0.18) * (rng.random() < 0.12)
    return [_paint(_blank(below), _mask([symbol], scale, line), above) for symbol in random_symbols(rng, count)]


def _face_plates(rng: Generator, style: str, faces: list[Expression], ground: Array, outline: Array) -> list[Array]:
    card, white = _fixed(ground), _fixed(np.full(3, 248))
    ink = pick(rng, [_fixed(np.full(3, rng.uniform(5, 45)))] * 3 + [_fixed(hsv(30, 0.9, 0.38)), OWN_COLOUR * 0.3])
    skin = pick(rng, [white, _fixed(hsv(48, 0.75, 1)), _fixed(hsv(27, 0.3, 0.95))])
    below, head, ink = {
        "head": (pick(rng, [card] * 5 + [white * 0.65 + OWN_COLOUR * 0.35]), OWN_COLOUR, ink),
        "cut-out": (card, OWN_COLOUR, card),
        "full-bleed": (OWN_COLOUR, OWN_COLOUR, pick(rng, [ink, ink, white])),
        "ground": (OWN_COLOUR, skin, ink),
        "line art": (card, card, OWN_COLOUR),
        "frame": (OWN_COLOUR, skin, ink),
    }[style]
    radius = rng.uniform(0.62, 0.8) if style in ("frame", "ground") else rng.uniform(0.68, 1)
    shapes, plate = random_head(rng), _blank(below)
    if style == "frame":
        plate = _paint(plate, _mask([outline], rng.uniform(0.72, 0.85)), white)
    elif rng.random() < 0.12:
        stripes = np.sin(np.add.outer(np.arange(SIZE), np.arange(SIZE) * pick(rng, [0, 1])) * rng.uniform(0.25, 0.7))
        plate = _paint(plate, (stripes > 0) * rng.uniform(0.08, 0.25), ink)
    if rng.random() < (0.8 if style in ("line art", "frame") else 0.35):
        plate = _paint(plate, _mask(shapes, radius, rng.uniform(0.07, 0.2)), ink)
    plate = _paint(plate, _mask(shapes, radius), head)
    if rng.random() < 0.3:
        slope = np.linspace(0, 1, SIZE)[:, None] ** 2 * _mask(shapes, radius)
        plate = _paint(plate, slope * rng.uniform(0.15, 0.4), head * 0.3)
    if rng.random() < 0.12:
        fringe = np.arange(SIZE)[:, None] < SIZE / 2 * (1 - radius * 0.66) + 3 * np.sin(np.arange(SIZE) / 3)
        plate = _paint(plate, fringe * _mask(shapes, radius), pick(rng, [ink, _fixed(any_colour(rng))]))
    one_ink = style in ("cut-out", "line art")
    paints = [ink, head, ink] if one_ink else [ink, white, _fixed(hsv(pick(rng, [350, 205]), 0.65, 0.92))]
    illustrator, plates = Illustrator(rng), []
    for face in faces:
        layers = illustrator.draw(face, SIZE, radius * (1.1 if style == "full-bleed" else 1)).astype(np.float32) / 255
        plates.append(plate * (1 - layers.sum(2, keepdims=True)).clip(0) + layers @ np.stack(paints))
    return plates
