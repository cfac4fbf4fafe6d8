"""Cut straightened squares out of a picture."""

import cv2
import numpy as np

from companion.vision.frames import Array, sizes_of

CROP = 48  # pixels along the side of what the squarer and the reader look at
SURROUNDINGS = 1.6  # tile sides in a crop for the squarer
MOST_SHRINK = 1.6  # a warp that shrinks more than this breaks up thin lines


class Cropper:
    def __init__(self, pixels: Array) -> None:
        self._halvings = {0: pixels}

    def cut(self, frames: Array, span: float = 1, size: int = CROP) -> Array:
        """A crop for each frame, `span` tiles wide."""
        crops = np.empty((len(frames), size, size, 3), np.uint8)
        step = span / size
        warps = frames @ np.array([[step, 0, (step - span) / 2], [0, step, (step - span) / 2], [0, 0, 1]])
        levels = np.ceil(np.log2(np.maximum(sizes_of(warps) / MOST_SHRINK, 1))).astype(int)
        warps[..., 2] += 0.5
        warps /= 2.0 ** levels[:, None, None]
        warps[..., 2] -= 0.5
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for crop, warp, level in zip(crops, warps, levels, strict=True):
            cv2.warpAffine(self.halved(level), warp, (size, size), crop, flags, cv2.BORDER_REPLICATE)
        return crops

    def halved(self, times: int) -> Array:
        if times not in self._halvings:
            last = self.halved(times - 1)
            if min(last.shape[:2]) >= 2:
                even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
                last = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self._halvings[times] = last
        return self._halvings[times]
