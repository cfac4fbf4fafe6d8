"""Draws eyes, brows, mouths and extras, each time in other proportions. The head is the unit circle, with y down."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from datasets.boxes.recipes import Features
from datasets.drawing import Array, arc, fill, heart, log_uniform, pick, rounded_square, star, stroke, turned

ALONG = np.linspace(-1, 1, 21)
CIRCLE, HEART = arc(0, 0, 1, 1), heart()
DROP = np.concatenate([arc(0, 0, 1, 1, -30, 210), [[0, -2]]])
PILL = rounded_square(0.75)


class Paints(NamedTuple):
    ink: Array
    skin: Array
    white: Array
    red: Array
    blue: Array


class Cartoonist:
    def __init__(self, rng: Generator, image: Array, centre: Array, radius: Array, paints: Paints) -> None:
        self._rng, self._image, self._centre, self._radius, self._paints = rng, image, centre, radius, paints
        self._line = log_uniform(rng, 0.045, 0.19)
        self._eye_x, self._eye_y = rng.uniform(0.24, 0.45), rng.uniform(-0.36, 0.02)
        self._eye = rng.uniform(0.075, 0.17)
        self._tall = pick(rng, [1, rng.uniform(1, 1.5), rng.uniform(1.2, 1.8)])
        self._mouth_y = max(rng.uniform(0.3, 0.56), self._eye_y + 0.45)
        self._pointed, self._lined, self._hollow = rng.random(3) < (0.3, 0.45, 0.15)

    def draw(self, features: Features) -> None:
        rng = self._rng
        if features.mouth in ("grin", "gape", "tongue", "beam", "wail"):
            self._eye_y = min(self._eye_y, rng.uniform(-0.25, -0.1))
        self._under(features.extra)
        if rng.random() < 0.12:
            nose = arc(
                0, (self._eye_y + self._mouth_y) / 2 - 0.03, rng.uniform(0.03, 0.08), rng.uniform(0.03, 0.08), 0, 180
            )
            self._stroke(nose, 0.6)
        self._mouth(features.mouth)
        kinds = [features.eyes] * 2
        if features.eyes == "wink":
            kinds = [pick(rng, ["dot"] * 5 + ["ball"]), pick(rng, ["arch", "arch", "line", "line", "squeezed", "shut"])]
        # Both sides take the same random numbers, so that they match.
        seed = rng.integers(2**31)
        for side, kind in zip((-1, 1), kinds, strict=True):
            top = self._draw_eye(np.random.default_rng(seed), kind, side)
            self._brow(np.random.default_rng(seed + 1), features.brows, side, top)
        if features.eyes in ("dot", "arch") and rng.random() < 0.03:
            for side in (-1, 1):
                self._stroke(arc(side * self._eye_x, self._eye_y, self._eye_x * 0.9, 0.27), 0.5)
        self._over(features.extra)

    def _fill(self, shape: Array, paint: Array | None = None) -> None:
        fill(self._image, shape * self._radius + self._centre, self._paints.ink if paint is None else paint)

    def _stroke(self, shape: Array, weight: float = 1, closed: bool = False, paint: Array | None = None) -> None:
        paint, width = self._paints.ink if paint is None else paint, self._line * weight * self._radius[0]
        stroke(self._image, shape * self._radius + self._centre, paint, width - 0.7, closed)

    def _patch(self, shape: Array, paint: Array) -> None:
        """A shape in another paint than ink. It needs an outline if that paint would not show."""
        self._fill(shape, paint)
        if self._lined or np.abs(paint - self._paints.skin).max() < 45:
            self._stroke(shape, min(1, 0.07 / self._line), closed=True)

    def _curve(self, points: Array, weight: float = 1) -> None:
        """A pen's even line, or a brush's, which swells in the middle."""
        if self._pointed and len(points) > 5 and np.ptp(points[:, 1]) > 0.06:
            swell = np.outer(np.sqrt(1.02 - np.linspace(-1, 1, len(points)) ** 2), (0, self._line * weight * 0.7))
            self._fill(np.concatenate([points - swell, (points + swell)[::-1]]))
        else:
            self._stroke(points, weight)

    def _draw_eye(self, rng: Generator, kind: str, side: int) -> float:
        """Returns the height of its top."""
        paints, r, tall = self._paints, self._eye, self._tall
        at, half, rise = np.array([side * self._eye_x, self._eye_y]), rng.uniform(0.12, 0.23), rng.uniform(0.06, 0.16)

        def placed(shape: Array) -> Array:
            return np.asarray(shape * (side, 1) + at)

        match kind:
            case "dot":
                self._fill(placed(pick(rng, [CIRCLE] * 5 + [PILL, PILL * (0.7, 1)]) * (r, r * tall)))
                if rng.random() < 0.22:
                    self._fill(CIRCLE * r * rng.uniform(0.2, 0.45) + at - r * 0.3, paints.white)
                return float(at[1] - r * tall)
            case "ball" | "wide" | "blank":
                size = rng.uniform(0.13, 0.22) if kind == "ball" else rng.uniform(0.16, 0.27)
                ball = CIRCLE * min(size, self._eye_x * 0.9) * (1, rng.uniform(1, 1.35))
                self._patch(placed(ball), paints.white)
                if kind != "blank":
                    pupil = rng.uniform(0.5, 0.75) if kind == "ball" else rng.uniform(0.2, 0.5)
                    self._fill(CIRCLE * size * pupil + at + rng.normal(0, size * (1 - pupil) / 3, 2))
                return float(at[1] + ball[:, 1].min())
            case "arch" | "shut":
                bow = pick(rng, [ALONG**2, ALONG**2, 1 - np.sqrt(1 - ALONG**2 * 0.97), np.abs(ALONG) ** 1.3]) - 0.5
                bow = np.stack([ALONG * half, bow * rise * (1.15 if kind == "arch" else -0.85)], 1)
                self._curve(placed(turned(bow, rng.normal(0, 0.1))), 0.9)
            case "line":
                self._stroke(placed(turned(np.array([[-half, 0], [half, 0]]), rng.normal(0, 0.07))))
            case "squeezed":
                reach = rng.uniform(0.08, 0.17)
                points = np.array([[half, -reach], [-half, rng.uniform(0, reach * 0.6)], [half, reach]]) * (0.85, 1)
                self._stroke(placed(points), 0.85)
            case "cross":
                self._stroke(placed(np.array([[-1, -1], [1, 1], [0, 0], [1, -1], [-1, 1]]) * half * 0.85), 0.85)
            case "spiral":
                turns = np.linspace(0.05, 1, 40)
                coil = turns * np.exp(1j * (turns * rng.uniform(9, 15) + rng.uniform(0, 6))) * rng.uniform(0.2, 0.3)
                self._stroke(placed(np.stack([coil.real, coil.imag], 1)), min(1, 0.06 / self._line))
                return float(at[1] - 0.25)
            case "heart" | "star":
                shape = HEART * (1, rng.uniform(0.85, 1.1)) if kind == "heart" else star(5, 0.5)
                size = rng.uniform(0.17, 0.37)
                at[0] = side * max(self._eye_x, size * 1.15)
                self._patch(
                    placed(turned(shape, rng.uniform(-0.1, 0.45)) * size), pick(rng, [paints.red] * 4 + [paints.ink])
                )
                return float(at[1] - size)
            case "lidded" | "glaring" | "droopy":
                slope = {"lidded": 0, "glaring": -rng.uniform(0.3, 0.7), "droopy": rng.uniform(0.3, 0.6)}[kind]
                size, past = rng.uniform(0.11, 0.22), rng.uniform(0, 30)
                ball = turned(arc(0, 0, size, size * rng.uniform(0.7, 1.2), -past, 180 + past), slope)
                if rng.random() < 0.35:
                    self._patch(placed(ball), paints.white)
                    self._fill(placed(CIRCLE * size * 0.45 + (0, size * 0.15)))
                else:
                    self._fill(placed(ball))
                if kind == "lidded" or rng.random() < 0.5:
                    self._stroke(placed(ball[[0, -1]] + (ball[[0, -1]] - ball[[-1, 0]]) * rng.uniform(0, 0.3)), 0.7)
            case "shades":
                wide, deep = rng.uniform(0.26, 0.42), rng.uniform(0.16, 0.27)
                at[0] = side * (wide + rng.uniform(0.02, 0.1))
                cup = arc(0, -1, 1, 2, 0, 180)
                boxy = rounded_square(rng.uniform(0.3, 0.8))
                lens = placed(
                    pick(rng, [cup, cup, CIRCLE, boxy, boxy * (1 - 0.12 * boxy[:, 1:] * (1, 0))]) * (wide, deep)
                )
                self._fill(lens, pick(rng, [paints.ink, paints.ink * 0.6 + paints.skin * 0.1]))
                bar = at[1] - deep * rng.uniform(0.4, 0.9)
                self._stroke(np.array([[0, bar], [side * pick(rng, [0.3, 0.95, 0.95]), bar]]), 0.8)
                if rng.random() < 0.4:
                    glint = np.array([[-0.5, 0.1], [-0.1, -0.5]]) * (wide, deep) + at
                    self._stroke(glint, 0.04 / self._line, paint=paints.white)
                return float(at[1] - deep)
        return float(at[1] - 0.1)

    def _brow(self, rng: Generator, kind: str, side: int, top: float) -> None:
        if kind == "-":
            return
        if kind == "uneven":
            kind = "raised" if side < 0 else pick(rng, ["flat", "raised", "sad"])
            top += 0.07 * (side > 0)
        half, gap, out = rng.uniform(0.11, 0.23), rng.uniform(0.1, 0.22), rng.uniform(0, 0.1)
        slope, bow = rng.normal(0.08, 0.1), rng.uniform(0.04, 0.11)
        match kind:
            case "angry":
                slope, bow = -rng.uniform(0.28, 0.75), pick(rng, [0, 0, rng.uniform(-0.06, 0.05)])
                gap, out = rng.uniform(-0.05, 0.14), rng.uniform(-0.07, 0.04)
            case "sad":
                slope, bow, gap = rng.uniform(0.28, 0.7), pick(rng, [0, rng.uniform(-0.07, 0.03)]), gap - 0.02
            case "flat":
                slope, bow = 0, 0
        brow = turned(np.stack([ALONG * half, (ALONG**2 - 0.5) * bow], 1), slope)
        self._curve((brow + np.array([self._eye_x + out, max(top - gap, -0.75)])) * (side, 1), rng.uniform(0.55, 1.1))

    def _mouth(self, kind: str) -> None:
        rng, paints, y = self._rng, self._paints, self._mouth_y
        half = rng.uniform(0.2, 0.62 if kind == "smile" else 0.5)
        bow = pick(rng, [ALONG**2, 1 - np.sqrt(1 - ALONG**2 * 0.9) * 1.4 + 0.4]) - 0.5
        depth = max(half * rng.uniform(0.22, 0.7), 0.08)
        heights = {
            "smile": -bow * depth,
            "frown": bow * depth * 0.85 + 0.03,
            "pout": bow * 0.09,
            "flat": ALONG * 0,
            "slant": ALONG * rng.uniform(0.05, 0.13) + bow * rng.uniform(0, 0.05),
            "smirk": 0.05 - np.maximum(ALONG + 0.4, 0) ** 2 * rng.uniform(0.06, 0.12),
            "wavy": np.sin(ALONG * rng.uniform(4.5, 9) + rng.uniform(0, 6)) * rng.uniform(0.035, 0.07),
            "zigzag": (np.abs((ALONG * 2.5) % 1 - 0.5) - 0.25) * 0.3,
            "cat": np.abs(np.sin(ALONG * np.pi)) * 0.12 - 0.05,
        }
        if kind in heights:
            half = {"pout": rng.uniform(0.13, 0.22), "zigzag": 0.45, "wavy": max(half, 0.3)}.get(kind, half)
            line = np.stack([ALONG * half, y + heights[kind]], 1)
            self._curve(line, rng.uniform(0.85, 1.15))
            if kind == "smile" and rng.random() < 0.15:
                for end in line[[0, -1]]:
                    self._stroke(end + np.array([[-0.06, -0.04], [0.06, 0.04]]) * (np.sign(end[0]), 1), 0.7)
            return
        match kind:
            case "oh":
                size = rng.uniform(0.08, 0.21)
                self._opening(arc(0, y + 0.03, size, size * rng.uniform(0.85, 1.35)), bare=True)
            case "gape":
                shape = pick(rng, [CIRCLE, CIRCLE, PILL]) * (rng.uniform(0.16, 0.32), rng.uniform(0.22, 0.35))
                self._opening(shape + np.array([0, min(y + 0.04, 0.52)]), bare=rng.random() < 0.55)
            case "grin" | "beam":
                self._opening(self._grin(), gritted=kind == "beam")
            case "wail":
                shape = self._grin() * (rng.uniform(0.6, 0.9), -rng.uniform(0.6, 0.9))
                self._opening(shape + np.array([0, min(y, 0.5) + 0.04 - shape[:, 1].mean()]), bare=rng.random() < 0.5)
            case "teeth":
                self._opening(PILL * (rng.uniform(0.32, 0.58), rng.uniform(0.11, 0.2)) + (0, y), gritted=True)
            case "kiss":
                size, x = rng.uniform(0.07, 0.12), rng.uniform(-0.05, 0.15)
                lips = [arc(x, y + lip, size * rng.uniform(1.2, 1.9), size, -110, 100) for lip in (-size, size)]
                self._stroke(np.concatenate(lips), min(0.9, 0.09 / self._line))
            case "lips":
                wide = rng.uniform(0.15, 0.25)
                for x, down, size in ((-0.4, -0.05, 0.6), (0.4, -0.05, 0.6), (0, 0.07, 0.85)):
                    self._fill(arc(x * wide, y + down, wide * size, 0.1), paints.red)
                self._stroke(np.array([[-wide, y], [wide, y]]) * (0.6, 1), 0.03 / self._line, paint=paints.ink * 0.7)
            case "tongue":
                self._tongue()

    def _grin(self) -> Array:
        rng = self._rng
        half, top = rng.uniform(0.32, 0.68), max(self._mouth_y - rng.uniform(0.14, 0.34), self._eye_y + 0.28)
        chin = arc(0, top, half, min(half * rng.uniform(0.6, 1.1), 0.82 - top), 0, 180)
        sag = (1 - ALONG**2) * pick(rng, [0, rng.uniform(-0.03, 0.1)])
        return np.concatenate([chin, np.stack([ALONG * half, top + sag], 1)])

    def _opening(self, shape: Array, bare: bool = False, gritted: bool = False) -> None:
        """An open mouth, perhaps with teeth and a tongue inside."""
        rng, paints = self._rng, self._paints
        (left, top), (right, bottom) = shape.min(0), shape.max(0)
        middle, height = np.array([0, (top + bottom) / 2]), bottom - top
        if gritted or self._hollow:
            self._fill(shape, paints.white if gritted else pick(rng, [paints.white, paints.skin, paints.red]))
            self._stroke(shape, min(1, 0.09 / self._line), closed=True)
            if gritted and rng.random() < 0.8:
                self._stroke(middle + np.array([[left, 0], [right, 0]]) * 0.85, 0.035 / self._line)
            for x in np.linspace(left, right, rng.integers(4, 7))[1:-1] if gritted and rng.random() < 0.7 else ():
                self._stroke(np.array([[x, top + 0.03], [x, bottom - height * x**2]]), 0.035 / self._line)
            return
        self._fill(shape, pick(rng, [paints.ink] * 3 + [paints.ink * 0.7 + paints.red * 0.3]))
        if self._lined:
            self._stroke(shape, 0.5, closed=True)
        inner = middle + (shape - middle) * rng.uniform(0.75, 0.92)
        if not bare and rng.random() < 0.45:
            self._fill(arc(0, bottom - height * 0.23, right * rng.uniform(0.35, 0.6), height * 0.17), paints.red)
        if not bare and rng.random() < 0.65:
            self._fill(np.minimum(inner, (9, top + height * rng.uniform(0.25, 0.5))), paints.white)

    def _tongue(self) -> None:
        rng, y = self._rng, min(self._mouth_y, self._rng.uniform(0.25, 0.42))
        half, wide, long = rng.uniform(0.3, 0.6), rng.uniform(0.14, 0.28), rng.uniform(0.26, 0.5)
        lip = np.stack([ALONG * half, y - ALONG**2 * pick(rng, [0, rng.uniform(0.05, 0.25)])], 1)
        is_open, aside = rng.random() < 0.4, rng.uniform(0.1, 0.25) * (rng.random() < 0.2)
        if is_open:
            self._fill(arc(0, y - rng.uniform(0.05, 0.16), half, rng.uniform(0.25, 0.42), 0, 180))
            y += rng.uniform(0, 0.08)
        tongue = np.concatenate([[[wide, 0]], arc(0, long - wide, wide, wide, 0, 180), [[-wide, 0]]])
        root = np.array([aside, y - aside**2])
        self._patch(turned(tongue, -aside * 1.5) + root, pick(rng, [self._paints.red] * 5 + [self._paints.white]))
        if rng.random() < 0.6:
            crease = pick(rng, [self._paints.ink, self._paints.red * 0.7])
            self._stroke(root + np.array([[0, 0.03], [aside / 2, long * 0.55]]), 0.04 / self._line, paint=crease)
        if not is_open:
            self._stroke(lip)

    def _under(self, kind: str) -> None:
        rng, paints = self._rng, self._paints
        x, y, wide, low = self._eye_x, self._eye_y, rng.uniform(0.07, 0.16), rng.uniform(0.55, 0.95)
        if kind == "chill":
            for edge in (0, 12, 24, 36):
                share = edge / 50 + 0.2
                self._fill(
                    arc(0, 0, 0.96, 0.96, 185 + edge, 355 - edge), paints.blue * share + paints.skin * (1 - share)
                )
        for side in (-1, 1):
            if kind == "blush":
                self._fill(arc(side * (x + 0.22), y + 0.36, wide + 0.06, wide), (paints.red + paints.skin) / 2)
            elif kind == "streams":
                out = x + max(0, 0.42 - x) + wide / 2
                stream = np.array([[x - wide, y], [x + wide, y], [out + wide, low - 0.12], [out - wide, low]])
                self._patch(stream * (side, 1), paints.blue)

    def _over(self, kind: str) -> None:
        rng, paints, x, y = self._rng, self._paints, self._eye_x, self._eye_y
        size = rng.uniform(0.09, 0.19)
        match kind:
            case "tear":
                at = np.array([x + rng.uniform(0, 0.27), y + 0.1 + size * 2 + rng.uniform(0, 0.22)])
                for side in pick(rng, [(1,), (1,), (1,), (-1, 1)]):
                    self._patch((DROP * size + at) * (side, 1), paints.blue)
            case "joy":
                drop = turned(DROP, -rng.uniform(0.5, 1.1)) * size * 1.15 + (x + 0.42, y + rng.uniform(0.2, 0.35))
                for side in (-1, 1):
                    self._patch(drop * (side, 1), paints.blue)
            case "sweat":
                self._patch(DROP * size + (rng.uniform(0.6, 0.8), y - rng.uniform(0.05, 0.4)), paints.blue)
            case "bubble":
                self._patch(turned(DROP, -1.1) * size * 1.2 + (0.38, (y + self._mouth_y) / 2 + 0.1), paints.blue)
            case "snore":
                at, paint = rng.uniform((0.1, -0.6), (0.55, -0.35)), pick(rng, [paints.ink, paints.blue])
                size, step = rng.uniform(0.06, 0.13), rng.uniform((0.2, -0.25), (0.34, -0.08))
                for n in range(rng.integers(1, 4)):
                    zed = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]]) * size * 1.25**n + at + step * n
                    self._stroke(zed, rng.uniform(0.04, 0.09) / self._line, paint=paint)
            case "heart":
                self._patch(turned(HEART, rng.normal(0.3, 0.3)) * size * 1.6 + (0.62, self._mouth_y - 0.05), paints.red)
            case "hearts":
                for angle in rng.uniform(0, 6.3) + np.arange(3) * rng.uniform(1.4, 2.1):
                    self._patch(HEART * (size + 0.09) + np.array([np.cos(angle), np.sin(angle)]) * 0.85, paints.red)
            case "vein":
                for quarter in range(4):
                    tick = turned(arc(0.16, 0.16, 0.12, 0.12, 180, 270), quarter * np.pi / 2)
                    self._stroke(tick + np.array([0.55, -0.62]), 0.05 / self._line, paint=paints.red)
            case "hands":
                hand = turned(CIRCLE * rng.uniform((0.13, 0.3), (0.22, 0.48)), rng.uniform(0, 0.45))
                hand = hand + rng.uniform((0.55, 0.45), (0.75, 0.7))
                paint = paints.skin * 0.75 + pick(rng, [paints.white, paints.ink]) * 0.25
                for side in (-1, 1):
                    self._patch(hand * (side, 1), paint)
