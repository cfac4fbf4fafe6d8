"""Take a television's passing colour out of a frame."""

import numpy as np

from companion.arrays import Array

MEMORY = 8.0  # seconds over which the room's usual light is taken
NOTICEABLE = 0.03  # as a log; a smaller cast is not worth the time


class WhiteBalance:
    def __init__(self) -> None:
        self._usual = self._latest = np.zeros(3)
        self._time, self._seconds = 0.0, 0.0

    def follow(self, time: float, glimpse: Array) -> None:
        """The median, since an arm has a colour too."""
        levels = np.log(np.median(glimpse[::8, ::8].reshape(-1, 3), 0) + 8)
        step = min(max(time - self._time, 0.01), 1)
        self._latest, self._time, self._seconds = levels - levels.mean(), time, min(self._seconds + step, MEMORY)
        self._usual = self._usual + (self._latest - self._usual) * step / self._seconds

    def applied(self, pixels: Array) -> Array:
        """To the latest frame."""
        if np.abs(cast := self._latest - self._usual).max() < NOTICEABLE:
            return pixels
        tables = (np.arange(256) * np.exp(-cast)[:, None]).clip(0, 255).round().astype(np.uint8)
        return np.stack([table.take(pixels[..., channel]) for channel, table in enumerate(tables)], -1)
