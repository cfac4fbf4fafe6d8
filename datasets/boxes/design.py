"""One box's design, which prints any of its 36 tiles."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from datasets.boxes import expressions, ornaments, palettes
from datasets.boxes.canvas import SIZE, Canvas
from datasets.boxes.characters import draw_character, random_manner
from datasets.boxes.faces import Expression
from datasets.drawing import Array, any_colour, clouds, hsv, pick, turned

# Where the tile's colour is.
STYLES = ("head",) * 7 + ("full-bleed", "ground", "symbol") * 2 + (
    "cut-out", "line art", "frame", "halo", "clothes", "symbol on colour",
)  # fmt: skip
WHITE = np.full(3, 248.0)


class Design:
    def __init__(self, rng: Generator, style: str, outline: Array, plain: bool, faces: list[Expression] | None) -> None:
        """A `plain` design has a bare head or symbol in bright colours, and nothing else."""

        def sometimes(chance: float) -> bool:
            return rng.random() < chance and not plain

        self._style, self._outline, self._seed = style, outline, int(rng.integers(2**31))
        self._is_symbol, one_ink = style.startswith("symbol"), style in ("cut-out", "line art")
        self._light, self._dark = palettes.light(rng), palettes.dark(rng)
        darks = [self._dark] * (6 if style == "symbol" else 2)
        self.card = pick(rng, [*[self._light] * 6, *darks, palettes.kraft(rng)])
        if sometimes(0.08):
            self.card = any_colour(rng) * 0.45 + pick(rng, [0, 140])
        is_outlined = style == "line art" or self.card is self._light
        self.colours = palettes.random_colours(rng, style in ("head", "symbol") and not is_outlined, plain)
        has_head = not self._is_symbol and style != "full-bleed"
        dressed = style == "clothes" or (has_head and not one_ink and sometimes(0.42))
        self._manner = random_manner(rng, style in ("line art", "frame"), dressed)
        # Which trait chooses the character, if either does.
        self._cast = pick(rng, [0, 0, 1]) if has_head and sometimes(0.55 if dressed else 0.12) else None
        self._pattern, self._frame = sometimes(0.25), style == "frame" or rng.random() < 0.3
        self._caption = pick(rng, [None, 0, 1, 1, 1]) if sometimes(0.22) else -1
        self._marks = pick(rng, [None, 0, 0, 1]) if sometimes(0.14) else -1
        radius = rng.uniform(0.9, 1.2) if style == "full-bleed" else rng.uniform(0.66, 0.98)
        radius *= 0.8 ** (dressed + (self._caption != -1) + (style in ("frame", "halo") or sometimes(0.12)))
        self._radius, self._turned_head = max(radius, 0.45), rng.uniform(0.1, 0.25) * (dressed and sometimes(0.5))
        self._middle = rng.normal(0, 0.3, 2) * max(0.9 - radius, 0.1) * sometimes(0.4)
        self._middle[1] += 0.08 * dressed - 0.14 * (self._caption != -1)
        self._features = rng.uniform(0.68, 0.95) if dressed else rng.uniform(0.88, 1.05)
        self._tilts = rng.normal(0, 0.2, 6) * sometimes(0.08)
        self._drifts = rng.normal(0, 0.035, (6, 2)) * (self._cast == 0 and sometimes(0.6))
        if self._is_symbol:
            self._layers = expressions.symbols(rng)
        else:
            self._layers = expressions.cartooned(rng) if sometimes(0.5) else expressions.illustrated(rng, faces)
            self._layers = expressions.in_a_medium(rng, self._layers) if sometimes(0.2) else self._layers
        self._accents = [hsv(pick(rng, [350, 350, 205]), rng.uniform(0.4, 0.8), 0.92) for _ in range(6)]
        self._wear = 1 + clouds(rng, (SIZE, SIZE), 24, int(rng.integers(3, 24)))[..., None].repeat(3, 2) * rng.uniform(
            0, 0.03
        )
        self._backdrop, self._placed = cache(self._draw_backdrop), cache(self._place)

    def __getitem__(self, tile: tuple[int, int]) -> Array:
        """(SIZE, SIZE, 3) of RGB."""
        colour, expression = tile
        by_expression = 1 in (self._cast, self._caption, self._marks)
        backdrop, (ink, white, accent) = self._backdrop(colour, expression * by_expression)
        layers, bare = self._placed(expression, *self._drifts[colour])
        paints = np.column_stack([ink, white, self._accents[expression] if accent is None else accent])
        return np.asarray(cv2.convertScaleAbs(backdrop * bare + cv2.transform(layers, paints)))

    def _place(self, expression: int, right: float, down: float) -> tuple[Array, Array]:
        """The expression's layers where they lie on the tile, and how much of the backdrop they leave bare."""
        scale = self._radius * self._features * expressions.REACH
        axes = turned(np.eye(2), self._tilts[expression]).T * scale * (1 - self._turned_head / 2, 1)
        middle = self._middle + np.array([right + self._turned_head, down]) * self._radius
        warp = np.column_stack([axes, expressions.MIDDLE + middle * SIZE / 2 - axes.sum(1) * expressions.MIDDLE])
        layers = cv2.GaussianBlur(self._layers[expression], (0, 0), 0.4 / scale)
        layers = cv2.warpAffine(layers, warp, (SIZE, SIZE)) / np.float32(255)
        return layers, cv2.transform(layers, np.array([[-1.0, -1, -1, 1]] * 3)).clip(0) * self._wear

    def _draw_backdrop(self, colour: int, expression: int) -> tuple[Array, tuple[Array, Array, Array | None]]:
        """All but the expression, and the paints for that. Every tile of the box draws the same random numbers."""
        rng, own, style, card = default_rng(self._seed), list(self.colours.values())[colour], self._style, self.card

        def number(trait: int | None) -> int:
            return 0 if trait is None else (colour, expression)[trait]

        ink = pick(rng, [self._dark] * 4 + [hsv(30, 0.9, 0.38), own * 0.3])
        skin = pick(rng, [WHITE, hsv(48, 0.75, 1), hsv(27, 0.3, 0.95)])
        ground, skin, ink = {
            "head": (pick(rng, [card] * 7 + [WHITE * 0.65 + own * 0.35]), own, ink),
            "cut-out": (card, own, card),
            "full-bleed": (own, own, pick(rng, [ink, ink, ink, WHITE * (own.max() < 225) + ink * (own.max() >= 225)])),
            "ground": (own, skin, ink),
            "line art": (card, card, own),
            "symbol": (card, card, own),
            "symbol on colour": (own, own, card),
        }.get(style, (card, skin, ink))
        tile, trim = Canvas.of(ground), pick(rng, [self._light, self._dark, any_colour(rng), own])
        if self._pattern:
            ornaments.draw_pattern(rng, tile, pick(rng, [self._light, ground * 0.7, (ground + any_colour(rng)) / 2]))
        if style == "halo":
            ornaments.draw_halo(rng, tile, own)
        if not self._is_symbol and style != "full-bleed":
            head, actor = (
                tile.part(self._middle[0], self._middle[1], self._radius),
                default_rng([self._seed, 1, number(self._cast)]),
            )
            draw_character(actor, head, self._manner, skin, ink, own if style == "clothes" else None)
        if self._frame:
            ornaments.draw_frame(rng, tile, self._outline, own if style == "frame" else trim, style == "frame")
        legible = self._dark if self.card.mean() > 110 else self._light
        if self._caption != -1:
            text = ornaments.word(default_rng([self._seed, 2, number(self._caption)]))
            banner = pick(rng, [None, trim])
            letters = legible if banner is None else self._dark if banner.mean() > 150 else self._light
            for side in pick(rng, [(1,), (1,), (1,), (1, -1)]):
                ornaments.draw_caption(rng, tile, text, side, letters, banner)
        if self._marks != -1:
            ornaments.draw_corner_marks(rng, tile, number(self._marks), pick(rng, [legible, legible, own]))
        return tile.pixels, (ink, skin, ink) if style in ("cut-out", "line art") else (ink, WHITE, None)
