"""Cut straightened squares out of a picture."""

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.vision.geometry.poses import rotations, sizes_of

CROP, FACE = 48, 64  # pixels along the side of what the other small networks look at, and of what the reader does
SURROUNDINGS = 1.6  # tile sides in a crop for the squarer
MOST_SHRINK = 1.6  # a warp that shrinks more than this breaks up thin lines


class Cropper:
    def __init__(self, pixels: Array) -> None:
        self._halvings = {0: pixels}

    def cut(self, poses: Array, span: float = 1, size: int = CROP) -> Array:
        """A crop for each pose, `span` tiles wide: (poses, size, size, 3)."""
        crops = np.empty((len(poses), size, size, 3), np.uint8)
        step = span / size
        warps = poses @ np.array([[step, 0, (step - span) / 2], [0, step, (step - span) / 2], [0, 0, 1]])
        levels = np.ceil(np.log2(np.maximum(sizes_of(warps) / MOST_SHRINK, 1))).astype(int)
        warps[..., 2] += 0.5
        warps /= 2.0 ** levels[:, None, None]
        warps[..., 2] -= 0.5
        for level in set(levels.tolist()):
            crops[levels == level] = imaging.warped(self.halved(level), warps[levels == level], size)
        return crops

    def halved(self, times: int) -> Array:
        if times not in self._halvings:
            last = self.halved(times - 1)
            if min(last.shape[:2]) >= 2:
                even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
                last = imaging.resized(even, even.shape[1] // 2, even.shape[0] // 2)
            self._halvings[times] = last
        return self._halvings[times]


def shrunk(crops: Array, side: int = CROP) -> Array:
    if not len(crops):
        return np.zeros((0, side, side, 3), np.uint8)
    return imaging.resized(crops.reshape(-1, *crops.shape[2:]), side, side * len(crops)).reshape(-1, side, side, 3)


def turned(crops: Array, angles: Array) -> Array:
    """Each crop turned anticlockwise by its own angle, in degrees."""
    result = np.empty_like(crops)
    for crop, warp, out in zip(crops, turning_warps(angles, crops.shape[1]), result, strict=True):
        out[:] = imaging.warped(crop, warp[None], len(crop))[0]
    return result


def each_way(crops: Array, angles: Array) -> Array:
    """Every crop at every angle: (crops, angles, side, side, 3)."""
    if not (angles % 90).any():
        return np.stack([np.rot90(crops, angle // 90, (1, 2)) for angle in angles], 1)
    warps = turning_warps(angles, crops.shape[1])
    ways = [imaging.warped(crop, warps, len(crop)) for crop in crops]
    return np.array(ways, crops.dtype).reshape(len(crops), len(angles), *crops.shape[1:])


def turning_warps(angles: Array, side: int) -> Array:
    """(angles, 2, 3) maps from the pixels of a turned crop to those that they come from."""
    turns, middle = rotations(np.radians(angles)), np.full((2, 1), (side - 1) / 2)
    return np.concatenate([turns, middle - turns @ middle], -1)
