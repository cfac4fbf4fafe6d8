"""A *frame* says where a face lies: the 2 x 3 affine map from the tile to the photo's pixels.

On the tile, x and y run from -0.5 to 0.5, so a frame's columns are one tile right, one tile down, and the centre.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TILE_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def frames_of(corners: Array) -> Array:
    """The frames nearest to quadrilaterals whose corners go clockwise."""
    return np.concatenate([corners.swapaxes(-1, -2) @ TILE_CORNERS, corners.mean(-2)[..., None]], -1)


def corners_of(frames: Array) -> Array:
    return np.asarray(TILE_CORNERS @ frames[..., :2].swapaxes(-1, -2) + frames[..., None, :, 2])


def sizes_of(frames: Array) -> Array:
    """The side, in pixels, of a square as large as each face."""
    return np.asarray(np.sqrt(np.abs(np.linalg.det(frames[..., :2]))))


def rotations(angles: Array | float) -> Array:
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([np.stack([cos, -sin], -1), np.stack([sin, cos], -1)], -2)


def moved(frames: Array, warp: Array, shift: Array | None = None) -> Array:
    """Frames after a change that is given in each tile's own units."""
    centres = frames[..., 2:] if shift is None else frames[..., 2:] + frames[..., :2] @ shift[..., None]
    return np.concatenate([frames[..., :2] @ warp, centres], -1)


def offsets(frames: Array, points: Array) -> Array:
    """Where each point lies as seen from each tile, in tile sides: an array of frames x points x 2."""
    return np.asarray((points[None] - frames[:, None, :, 2]) @ np.linalg.inv(frames[..., :2]).swapaxes(-1, -2))


def steps_between(frames: Array, points: Array) -> Array:
    """As `offsets`, but only the longer of the two steps. Under 0.5, the point is on the tile."""
    return np.asarray(np.maximum(*np.abs(offsets(frames, points)).transpose(2, 0, 1)))


def turn_and_stretch(warps: Array) -> tuple[Array, Array]:
    """Split each 2 x 2 map into an angle, and the symmetric stretch that follows that turn."""
    angles = np.arctan2(warps[..., 1, 0] - warps[..., 0, 1], warps[..., 0, 0] + warps[..., 1, 1])
    return angles, warps @ rotations(-angles)
