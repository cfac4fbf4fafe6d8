"""Random expressions, drawn from eyes, brows, a mouth and an extra."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from datasets.drawing import Array, arc, fill, heart, pick, star, stroke

EYES = ("dot", "dot", "dot", "tall", "wide", "happy", "shut", "line", "cross", "squeezed", "heart", "star", "lidded",
        "rolled", "shades", "wink", "glaring")  # fmt: skip
BROWS = ("none", "none", "none", "angry", "sad", "raised", "quizzical", "flat")
MOUTHS = ("smile", "frown", "flat", "oh", "gape", "grin", "laugh", "wail", "wavy", "zigzag", "smirk", "tongue", "kiss",
          "teeth", "slant", "pout", "cat")  # fmt: skip
EXTRAS = ("none",) * 7 + ("tear", "tears", "sweat", "blush", "snore")

# The layers of a drawing, as one-hot colours: the deck decides what each is printed in.
INK, WHITE, ACCENT = np.eye(3) * 255


@dataclass(frozen=True)
class Expression:
    eyes: str
    brows: str
    mouth: str
    extra: str = "none"
    depth: float = 1  # of the mouth's bend, against the deck's usual one


def random_expressions(rng: Generator, count: int) -> list[Expression]:
    """Distinct expressions. In some decks they differ only in the mouth, in one part each, or in a smile's depth."""

    def fresh() -> Expression:
        return Expression(pick(rng, EYES), pick(rng, BROWS), pick(rng, MOUTHS), pick(rng, EXTRAS))

    kinship, found = pick(rng, ["free", "free", "one part", "one part", "mouth"]), [fresh()]
    if rng.random() < 0.12:
        smile = replace(found[0], mouth=pick(rng, ["smile", "smile", "frown"]))
        found = [replace(smile, depth=rng.uniform(0.5, 0.8)), replace(smile, depth=rng.uniform(1.25, 1.6))]
    while len(found) < count:
        other = fresh()
        if kinship != "free":
            part = "mouth" if kinship == "mouth" else pick(rng, ["eyes", "brows", "mouth", "mouth"])
            other = replace(pick(rng, found), **{part: getattr(other, part)})
        if all(replace(other, extra=known.extra, depth=known.depth) != known for known in found):
            found.append(other)
    return found


class Illustrator:
    """Draws every expression of a deck in one manner. The head is the unit circle."""

    def __init__(self, rng: Generator) -> None:
        self.line = rng.uniform(0.055, 0.15)
        self.eye_x, self.eye_y, self.eye = rng.uniform(0.27, 0.43), rng.uniform(-0.3, -0.08), rng.uniform(0.09, 0.18)
        self.eye_stretch = rng.uniform(0.9, 1.45)
        self.mouth_y, self.mouth, self.bend = rng.uniform(0.33, 0.5), rng.uniform(0.28, 0.56), rng.uniform(0.13, 0.27)
        self.eye_whites, self.nose, self.glints = rng.random(3) < (0.25, 0.2, 0.25)

    def draw(self, expression: Expression, size: int, radius: float) -> Array:
        """The three layers, for a head whose radius is that share of half the picture."""
        self._layers, self._scale = np.zeros((size, size, 3), np.uint8), radius * size / 2
        for side in (-1, 1):
            self._draw_eye(expression.eyes, side)
            self._draw_brow(expression.brows, side)
        if self.nose:
            self._stroke(arc(0, (self.eye_y + self.mouth_y) / 2, 0.07, 0.05, 0, 180))
        self._draw_mouth(expression.mouth, expression.depth)
        self._draw_extra(expression.extra)
        return self._layers

    def _pixels(self, shape: Array) -> Array:
        return shape * self._scale + (len(self._layers) - 1) / 2

    def _fill(self, shape: Array, layer: Array = INK) -> None:
        fill(self._layers, self._pixels(shape), layer)

    def _stroke(self, shape: Array, weight: float = 1, closed: bool = False) -> None:
        stroke(self._layers, self._pixels(shape), INK, self.line * weight * self._scale, closed)

    def _outlined(self, shape: Array, layer: Array = WHITE) -> None:
        self._fill(shape, layer)
        self._stroke(shape, 0.5, closed=True)

    def _draw_eye(self, kind: str, side: int) -> None:
        x, y, r = side * self.eye_x, self.eye_y, self.eye
        at = np.array([x, y])
        if kind == "wink":
            kind = "dot" if side < 0 else "happy"
        match kind:
            case "dot" | "tall":
                height = r * self.eye_stretch * (1.55 if kind == "tall" else 1)
                if self.eye_whites:
                    self._outlined(arc(x, y, r * 1.35, height * 1.35))
                self._fill(arc(x, y, r * 0.85, height * 0.85))
                if self.glints:
                    self._fill(arc(x - r * 0.25, y - r * 0.3, r * 0.28, r * 0.28), WHITE)
            case "wide" | "rolled":
                self._outlined(arc(x, y, r * 1.6, r * 1.7))
                self._fill(arc(x, y - r * (kind == "rolled"), r * 0.6, r * 0.6))
            case "happy":
                self._stroke(arc(x, y + r / 2, r * 1.3, r * 1.1, 190, 350))
            case "shut":
                self._stroke(arc(x, y - r / 3, r * 1.3, r, 10, 170))
            case "line":
                self._stroke(at + r * np.array([[-1.3, 0], [1.3, 0]]))
            case "cross":
                self._stroke(at + r * np.array([[-1, -1], [1, 1], [0, 0], [1, -1], [-1, 1]]))
            case "squeezed":
                self._stroke(at + r * np.array([[side, -1], [-side, 0], [side, 1]]))
            case "heart":
                self._fill(at + heart() * r * 1.7, ACCENT)
            case "star":
                self._fill(at + star(5, 0.45) * r * 1.9)
            case "lidded":
                self._fill(arc(x, y, r, r, 0, 180))
                self._stroke(at + r * np.array([[-1.5, 0], [1.5, 0]]), 0.8)
            case "glaring":
                self._fill(arc(x, y, r * 1.3, r * 1.3, -side * 25, 180 - side * 25))
            case "shades":
                self._fill(arc(x, y - 0.1, self.eye_x * 0.9, 0.36, 0, 180))
                self._stroke(np.array([[0, y - 0.1], [side * 0.85, y - 0.1]]))

    def _draw_brow(self, kind: str, side: int) -> None:
        x, y = side * self.eye_x, self.eye_y - self.eye * self.eye_stretch - 0.13
        if kind == "quizzical":
            kind = "raised" if side < 0 else "flat"
        if kind == "raised":
            self._stroke(arc(x, y, 0.18, 0.12, 200, 340), 0.8)
        elif kind != "none":
            drop = {"angry": 0.1, "sad": -0.09, "flat": 0}[kind]
            self._stroke(np.array([[x - side * 0.18, y + drop], [x + side * 0.18, y - drop]]), 0.85)

    def _draw_mouth(self, kind: str, depth: float) -> None:
        y, w, h = self.mouth_y, self.mouth, self.bend * depth
        along = np.linspace(-1, 1, 25)
        curves = {
            "smile": 0.5 - along**2 * 1.1,
            "frown": along**2 * 1.1 - 0.4,
            "flat": along * 0,
            "wavy": np.sin(along * 6.3) * 0.3,
            "zigzag": np.abs((along * 3) % 2 - 1) * 0.9 - 0.45,
            "smirk": 0.3 - np.maximum(along + 0.3, 0) ** 2 * 0.7,
            "slant": along * 0.45,
            "cat": np.abs(np.sin(along * np.pi)) * 0.7 - 0.2,
        }
        match kind:
            case "oh":
                self._fill(arc(0, y + 0.03, 0.14, 0.16))
            case "gape":
                self._fill(arc(0, y + 0.05, w * 0.55, 0.3))
            case "grin":
                self._fill(arc(0, y - 0.16, w * 1.1, h + 0.24, 0, 180))
                self._fill(arc(0, y - 0.11, w * 0.9, 0.15, 0, 180), WHITE)
            case "laugh":
                self._fill(arc(0, y - 0.14, w, h + 0.24, 0, 180))
                self._fill(arc(0, y + h - 0.03, w * 0.4, 0.09), ACCENT)
            case "wail":
                self._fill(arc(0, y + 0.2, w * 0.9, h + 0.14, 180, 360))
            case "tongue":
                self._outlined(arc(0, y + h * 0.4, 0.15, 0.3, 0, 180), ACCENT)
                self._stroke(np.stack([along * w, y + curves["smile"] * h * 0.7], 1))
            case "kiss":
                self._stroke(np.concatenate([arc(0, y + lip, 0.16, 0.08, -90, 90) for lip in (-0.08, 0.08)]), 0.8)
            case "teeth":
                self._outlined(np.array([[-w, y - 0.13], [w, y - 0.13], [w, y + 0.13], [-w, y + 0.13]]))
                for x in (-w / 2, 0, w / 2):
                    self._stroke(np.array([[x, y - 0.13], [x, y + 0.13]]), 0.4)
            case "pout":
                self._stroke(arc(0, y + 0.1, w * 0.4, 0.13, 190, 350))
            case _:
                self._stroke(np.stack([along * w, y + curves[kind] * h], 1))

    def _draw_extra(self, kind: str) -> None:
        drop = np.concatenate([arc(0, 0, 0.12, 0.13, -20, 200), [[0, -0.26]]])
        cheek = np.array([self.eye_x + 0.18, self.eye_y + 0.42])
        for side in (-1, 1) if kind in ("tears", "blush") else (1,):
            if kind in ("tear", "tears"):
                self._fill(drop + cheek * (side, 1), ACCENT)
            elif kind == "blush":
                self._fill(arc(side * cheek[0], cheek[1] - 0.08, 0.16, 0.1), ACCENT)
        if kind == "sweat":
            self._fill(drop * 1.2 + (0.68, -0.48), ACCENT)
        elif kind == "snore":
            self._stroke(np.array([[0.5, -0.85], [0.8, -0.85], [0.5, -0.55], [0.8, -0.55]]), 0.7)
