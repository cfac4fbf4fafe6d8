"""What a real room, and a phone that is left to film in it, do to each frame."""

from dataclasses import dataclass, fields

import cv2
import numpy as np
from numpy.random import Generator

from datasets.drawing import Array, arc, fill, turned

FIELD = 96  # pixels along each side of the map of the light


@dataclass(frozen=True)
class Room:
    """Each trouble is off at 0. All follow from the seed and the time, so frames can be drawn in any order."""

    seed: int = 0
    tilt: float = 20  # degrees from straight down
    flicker: float = 0  # the share by which a lamp's rolling bands are lighter and darker
    television: float = 0  # the most that its light adds or takes, in each colour
    exposure: float = 0  # the share by which it hunts
    focus: float = 0  # the worst blur while it hunts, as a share of the picture's width
    shadows: float = 0  # the share of the picture's brightness that a passer-by takes
    shake: float = 0  # the share of the picture's width by which a knock moves it
    elbow: float = 0  # the share of the time that one rests by the board
    drops: float = 0  # the share of the frames that are lost, or come late

    @property
    def troubles(self) -> list[str]:
        return [field.name for field in fields(self)[2:] if getattr(self, field.name)]

    def spell(self, name: str, time: float, every: float, lasts: float) -> tuple[Generator, float | None]:
        """Something happens once in `every` seconds. Gives its own dice, and how far on it is, from 0 to 1."""
        rng = np.random.default_rng([self.seed, *name.encode(), int(time // every)])
        progress = (time % every - rng.uniform(0, every - lasts)) / lasts
        return rng, progress if 0 <= progress < 1 else None

    def drops_frame(self, time: float) -> bool:
        is_lost = self.spell("frame", time, 0.1, 0.1)[0].random() < self.drops
        return is_lost or bool(self.drops and self.spell("freeze", time, 30, 10 * self.drops)[1])

    def delay(self, time: float) -> float:
        """Seconds until a frame arrives, since the Wi-Fi stalls now and then."""
        progress = self.spell("stall", time, 90, stall := 40 * self.drops)[1] if self.drops else None
        return 0 if progress is None else stall * (1 - progress)

    def filmed(self, picture: Array, time: float) -> Array:
        height, width = picture.shape[:2]
        if self.flicker or self.television or self.exposure or self.shadows:
            light = cv2.resize((128 * self._light(time)).clip(0, 255).astype(np.uint8), (width, height))
            picture = cv2.multiply(picture, light, scale=1 / 128)
        if self.shake:
            rng, knock = self.spell("knock", time, 7, 1.2)
            swing = 0.1 if knock is None else 1 - knock
            shift = self.shake * width * swing * np.sin(time * np.array([23, 31]) + rng.uniform(0, 6.3, 2))
            warp = np.column_stack([np.eye(2), shift])
            picture = cv2.warpAffine(picture, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
        if self.focus and (hunt := self.spell("focus", time, 8, 1.2)[1]):
            picture = cv2.GaussianBlur(picture, (0, 0), self.focus * width * np.sin(np.pi * hunt) + 0.01)
        return picture

    def _light(self, time: float) -> Array:
        """(FIELD, FIELD, 3) gains."""
        rng, (down, across) = np.random.default_rng(self.seed), np.mgrid[:FIELD, :FIELD, :1][:2] / FIELD
        bands, roll, hunt, cut, side = rng.uniform((2, 0.3, 0.2, 0.4, 0), (9, 3, 0.8, 2.5, 6.3))
        light = 1 + self.flicker * np.sin(2 * np.pi * (bands * down + roll * time))
        light = light * (1 + self.exposure * np.sin(2 * np.pi * hunt * time))
        nearness = 0.7 + 0.6 * ((across - 0.5) * np.cos(side) + (down - 0.5) * np.sin(side))
        light = light * (1 + self.television * nearness * self.spell("scene", time, cut, cut)[0].uniform(-1, 1, 3))
        rng, progress = self.spell("passer-by", time, 12, 4)
        if self.shadows and progress:
            cast, way = np.zeros((FIELD, FIELD), np.uint8), rng.uniform(0, 6.3)
            body = turned(arc(3 * progress - 1.5, rng.uniform(-0.6, 0.6), rng.uniform(0.15, 0.3), 0.7), way)
            fill(cast, (body + 0.5) * FIELD, 255)
            light = light * (1 - self.shadows / 255 * cv2.GaussianBlur(cast, (0, 0), rng.uniform(0.7, 5)))[..., None]
        return np.asarray(light)


def random_room(rng: Generator) -> Room:
    """With about half of the troubles."""
    ranges = {
        "flicker": (0.04, 0.1), "television": (0.08, 0.25), "exposure": (0.05, 0.2), "focus": (0.001, 0.003),
        "shadows": (0.15, 0.35), "shake": (0.001, 0.005), "elbow": (0.3, 0.8), "drops": (0.05, 0.25),
    }  # fmt: skip
    troubles = {name: rng.uniform(*limits) * (rng.random() < 0.5) for name, limits in ranges.items()}
    return Room(int(rng.integers(2**31)), rng.uniform(10, 55), **troubles)
