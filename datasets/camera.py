"""A hand-held pinhole camera over the table. Lengths are in tile sides: x right, y down, z into the table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from datasets.drawing import Array


@dataclass(frozen=True)
class Camera:
    width: int
    height: int
    tile_pixels: float  # a tile's width at the middle of the picture
    distance: float
    target: tuple[float, float] = (0, 0)
    tilt: float = 0  # degrees from straight down
    side: float = 0  # degrees round the table
    roll: float = 0

    @cached_property
    def _rotation(self) -> Array:
        return np.asarray(Rotation.from_euler("zxz", [self.side, -self.tilt, self.roll], degrees=True).as_matrix())

    @cached_property
    def position(self) -> Array:
        return np.asarray(np.array([*self.target, 0]) - self._rotation[2] * self.distance)

    @cached_property
    def matrix(self) -> Array:
        focal = self.tile_pixels * self.distance
        lens = np.array([[focal, 0, self.width / 2], [0, focal, self.height / 2], [0, 0, 1]])
        return np.asarray(lens @ self._rotation @ np.column_stack([np.eye(3), -self.position]))

    def project(self, points: Array, height: float | Array = 0) -> Array:
        """Pixels of points at a height above the table."""
        seen = points @ self.matrix[:, :2].T + self.matrix[:, 3] - np.multiply.outer(height, self.matrix[:, 2])
        return np.asarray(seen[..., :2] / np.maximum(seen[..., 2:], 0.05))
