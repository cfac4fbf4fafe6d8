"""A tile's face while it is drawn. Shapes run from -1 to 1 within the part of it that a canvas stands for."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from datasets.drawing import Array, fill, stroke, to_bytes

SIZE = 128  # pixels along a tile's side
DOWN, ACROSS = (np.indices((SIZE, SIZE), np.float32) + 0.5) * 2 / SIZE - 1


@dataclass(frozen=True)
class Canvas:
    pixels: Array  # (SIZE, SIZE, 3)
    middle: tuple[float, float] = (0, 0)
    radius: float = 1

    @classmethod
    def of(cls, colour: Array) -> "Canvas":
        return cls(cv2.repeat(to_bytes(colour).reshape(1, 1, 3), SIZE, SIZE))

    def part(self, x: float, y: float, radius: float) -> "Canvas":
        middle = self.middle[0] + x * self.radius, self.middle[1] + y * self.radius
        return replace(self, middle=middle, radius=self.radius * radius)

    def at(self, shape: Array) -> Array:
        return np.asarray((shape * self.radius + self.middle + 1) * SIZE / 2 - 0.5)

    def fill(self, shape: Array, colour: Array) -> None:
        fill(self.pixels, self.at(shape), colour)

    def stroke(self, shape: Array, colour: Array, width: float, closed: bool = True) -> None:
        stroke(self.pixels, self.at(shape), colour, width * self.radius * SIZE / 2, closed)

    def mask(self, shapes: list[Array]) -> Array:
        mask = np.zeros((SIZE, SIZE), np.uint8)
        for shape in shapes:
            fill(mask, self.at(shape), 255)
        return mask / np.float32(255)

    def wash(self, shares: Array, colour: Array) -> None:
        shares = shares.clip(0, 1).astype(np.float32)
        self.pixels[:] = cv2.blendLinear(Canvas.of(colour).pixels, self.pixels, shares, 1 - shares)

    def write(self, text: str, font: int, colour: Array) -> None:
        """Centred, two radii high at most, and no wider than the tile."""
        (width, height), _ = cv2.getTextSize(text, font, 1, 2)
        scale = min(self.radius * SIZE / height, 0.85 * SIZE / width)
        x, y = self.at(np.zeros(2)) + np.array([-width, height]) * scale / 2
        weight = max(1, round(scale * 2.6))
        cv2.putText(self.pixels, text, (round(x), round(y)), font, scale, colour.tolist(), weight, cv2.LINE_AA)
