"""Random decks: six colours by six expressions, in one random design, on one kind of card."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from datasets.boxes import palettes
from datasets.boxes.canvas import Canvas
from datasets.boxes.design import STYLES, Design
from datasets.boxes.faces import Expression
from datasets.drawing import Array, any_colour, pick, rounded_square, to_bytes


@dataclass
class DrawnDeck:
    style: str
    colours: dict[str, Array]
    plates: Design | Array  # the RGB picture of each colour and expression
    outline: Array  # the card's edge
    is_round: bool
    thickness: float  # in tile sides
    wall: Array
    back: Array
    gloss: float
    _printed: dict[tuple[int, int], Array] = field(default_factory=dict, repr=False)

    def picture(self, colour: int, expression: int, size: int) -> Array:
        """One tile, as RGBA."""
        if (tile := (colour, expression)) not in self._printed:
            plate = self.plates[tile]
            shape = to_bytes(Canvas(plate).mask([self.outline]) * 255)
            self._printed[tile] = np.dstack([plate, cv2.resize(shape, plate.shape[:2], interpolation=cv2.INTER_AREA)])
        return cv2.resize(self._printed[tile], (size, size), interpolation=cv2.INTER_AREA)


def random_deck(rng: Generator, style: str | None = None, faces: list[Expression] | None = None) -> DrawnDeck:
    """With a `style`, the design is a plain one."""
    is_round = rng.random() < 0.1 and not style
    outline = rounded_square(1 if is_round else pick(rng, [0.02, rng.uniform(0.02, 0.15), rng.uniform(0.1, 0.4)]))
    design = Design(rng, chosen := style or pick(rng, STYLES), outline, bool(style), faces)
    kraft = palettes.kraft(rng)
    return DrawnDeck(
        style=chosen,
        colours=design.colours,
        plates=design,
        outline=outline,
        is_round=is_round,
        thickness=pick(rng, [rng.uniform(0.01, 0.09), rng.uniform(0.01, 0.09), rng.uniform(0.1, 0.38)]),
        wall=pick(rng, [design.card, design.card, kraft, palettes.light(rng)]) * rng.uniform(0.55, 0.95),
        back=pick(rng, [design.card, kraft, any_colour(rng)]),
        gloss=pick(rng, [0.0, rng.uniform(0, 0.3), rng.uniform(0.2, 1)]),
    )
