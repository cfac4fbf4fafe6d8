"""Tell a still table from one at which something moves, and make one clean photo of a still one."""

from collections import deque

import cv2
import numpy as np

from companion.vision.frames import Array
from companion.vision.live.video import Shot
from companion.vision.photo import Photo
from companion.vision.reading import Reading

CHANGE = 16  # grey levels; noise and compression stay under it once a glimpse is blurred
SMALLEST_MOVE = 6  # pixels of a glimpse; the smallest tile that can be read covers about 12
COMBINED = 3  # frames in a photo
SAME_PICTURE = 4  # grey levels; frames that differ more, even in a few pixels, would blur each other


class Stillness:
    def __init__(self) -> None:
        self._anchor: Array | None = None
        self._near_board: Array | None = None
        self._still: deque[tuple[Shot, Array]] = deque(maxlen=COMBINED)

    def moved(self, shot: Shot) -> bool:
        """Against the first frame of this stillness, so that a slow hand is noticed too."""
        glimpse = cv2.blur(shot.glimpse, (3, 3))
        if self._anchor is None or self._anchor.shape != glimpse.shape:
            moved, self._near_board = True, None
        else:
            moved = int((self._changes(self._anchor, glimpse) > CHANGE).sum()) >= SMALLEST_MOVE
        if moved:
            self._anchor = glimpse
            self._still.clear()
        self._still.append((shot, glimpse))
        return moved

    def photo(self) -> Photo:
        """The mean of the last few frames, which has less noise than any."""
        last = self._still[-1][1]
        alike = [
            shot for shot, glimpse in self._still if np.percentile(self._changes(last, glimpse), 99) <= SAME_PICTURE
        ]
        mean, *others = (shot.whole() for shot in reversed(alike))
        for count, pixels in enumerate((pixels for pixels in others if pixels.shape == mean.shape), 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, pixels, 1 / count, 0)
        return Photo(mean)

    def attend_to(self, photo: Photo, reading: Reading | None) -> None:
        """From now on only the board and the cells near it count, so that sorting a rack delays nothing."""
        self._near_board = None
        if reading and reading.outlines:
            height, width = self._still[-1][1].shape[:2]
            corners = np.reshape([outline.corners for outline in reading.outlines], (-1, 2)) * width / photo.size[0]
            hull = cv2.convexHull(corners.astype(np.int32))
            self._near_board = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), hull, 1)

    def _changes(self, before: Array, after: Array) -> Array:
        """A camera's exposure hunts, so the light as a whole is allowed to drift."""
        gain = float(np.clip(sum(cv2.mean(before)) / (sum(cv2.mean(after)) + 1e-3), 0.9, 1.1))
        red, green, blue = cv2.split(cv2.absdiff(before, cv2.convertScaleAbs(after, alpha=gain)))
        changes = cv2.max(cv2.max(red, green), blue)
        return changes if self._near_board is None else changes * self._near_board
