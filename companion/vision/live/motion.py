"""Tell when something moves over the board, whatever the light does, and where the arm came from."""

from collections import deque
from functools import cached_property

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.vision.live.frames import GLIMPSE

BANDS, PATCHES, TINTS = 44, 16, 4  # along each side of a glimpse: how finely flicker, shade and colour may vary
CHANGE, NOISE = 0.1, 3  # a share of a pixel's level, and grey levels besides, that are not movement
FULL = 235  # of 255: a pixel this bright may be brighter than the camera can tell
SMALLEST_MOVE = 6  # pixels of a glimpse; the smallest tile that can be read covers about 12
MOST_SHAKE = 3  # pixels of a glimpse
DEEPEST_SHADOW = 0.5  # the share of a pixel's level that is left
ARMS_KEPT = 60  # frames
SMALLEST_ARM, WIDEST_GAP = 5, 3  # patches
LARGEST_ARM = 0.5  # of the picture; if more has changed, the camera has moved


class Glimpse:
    def __init__(self, pixels: Array) -> None:
        self._pixels, self._levels = pixels, pixels.astype(np.float32)
        self._grey = self._levels[..., 0] + self._levels[..., 1] + self._levels[..., 2] + 1
        self._means = [imaging.resized(self._grey, *size) for size in ((1, BANDS), (BANDS, 1), (PATCHES, PATCHES))]
        colours = imaging.resized(self._levels, TINTS, TINTS) + 1
        self._tints = colours / colours.sum(2, keepdims=True)

    @cached_property
    def _limits(self) -> tuple[Array, Array]:
        """The least and the most that each pixel may show unmoved. Its neighbours count, since tables tremble."""
        low, high = (_spread(self._pixels, pick).astype(np.float32) for pick in (np.minimum, np.maximum))
        slack = np.maximum(np.maximum(high[..., :1], high[..., 1:2]), high[..., 2:]) * CHANGE + NOISE
        return low - slack, high + slack + 255 * (high > FULL).astype(np.float32)

    def changed_since(self, before: "Glimpse") -> Array:
        """(GLIMPSE, GLIMPSE): where it shows other things. Lamps, screens and shadows only scale what was there."""
        rows, columns, patches = (now / then for now, then in zip(self._means, before._means, strict=True))
        # A lamp's bands are narrower than a patch, and run along the sensor's lines.
        bands = _stretched(rows * columns)
        return self._unlike(before, bands * _stretched(patches / imaging.resized(bands, PATCHES, PATCHES)))

    def recoloured_since(self, before: "Glimpse") -> Array:
        """Where not even a shadow with a sharp edge would explain it. That misses an arm of the table's own hue."""
        return self._unlike(before, (self._grey / before._grey).clip(DEEPEST_SHADOW, 1 / DEEPEST_SHADOW))

    def aligned_with(self, before: "Glimpse") -> "Glimpse":
        """With a knock of the table taken out."""
        shifts = []
        for axis in (1, 0):
            now, then = (np.diff(np.log(each._grey.mean(axis))) for each in (self, before))
            shifts.append(int(np.correlate(then, now[MOST_SHAKE:-MOST_SHAKE]).argmax()) - MOST_SHAKE)
        return Glimpse(np.roll(self._pixels, shifts, (0, 1))) if any(shifts) else self

    def _unlike(self, before: "Glimpse", shade: Array) -> Array:
        # A shadow has no colour, and a lamp's is spread wide, so a hand's own colour still shows.
        gain, (low, high) = _stretched(self._tints / before._tints) * shade[..., None], before._limits
        outside = (self._levels < np.minimum(low * gain, FULL)) | (self._levels > high * gain)
        return np.asarray(outside[..., 0] | outside[..., 1] | outside[..., 2])


class Motion:
    def __init__(self) -> None:
        self._anchor: Glimpse | None = None  # the first frame of this stillness, so that a slow hand is noticed too
        self._empty: Glimpse | None = None  # the table when it was last read, with no hand over it
        self._latest: Glimpse | None = None
        self._near_board = np.ones((GLIMPSE, GLIMPSE), bool)
        self._arms: deque[Array] = deque(maxlen=ARMS_KEPT)
        self.has_arm = False  # something new reaches from the picture's edge to the board, moving or not

    def moved(self, pixels: Array) -> bool:
        # The blur makes a soft frame and a sharp one alike.
        self._latest = glimpse = Glimpse(imaging.box_blurred(pixels))
        moved = not self._anchor or self._differs(glimpse, self._anchor)
        self._anchor = glimpse if moved else self._anchor
        if self._empty and (moved or self.has_arm):
            arm = self._reaching(glimpse.changed_since(self._empty))
            self.has_arm = bool(np.isin(arm, (0, PATCHES - 1)).any())
            self._arms += [arm] * moved
        return moved

    def _differs(self, glimpse: Glimpse, before: Glimpse) -> bool:
        if ((changed := glimpse.changed_since(before)) & self._near_board).sum() < SMALLEST_MOVE:
            return False
        if (aligned := glimpse.aligned_with(before)) is not glimpse:
            changed &= aligned.changed_since(before)
        # Anywhere, since a hand may have the table's hue, and only its sleeve another.
        recoloured = changed & aligned.recoloured_since(before)
        return bool(min((changed & self._near_board).sum(), recoloured.sum()) >= SMALLEST_MOVE)

    def attend_to(self, cells: Array) -> list[Array]:
        """From now on only those (cells, 4, 2) count, so that an elbow or a rack beside the board delays nothing.

        Gives the arms since the last call, each as the middles of its patches. All are shares of the picture.
        """
        self._near_board = np.full((GLIMPSE, GLIMPSE), not len(cells))
        boxes = (np.concatenate([cells.min(1), cells.max(1)], 1) * GLIMPSE).round().astype(int).clip(0)
        for left, top, right, bottom in boxes.tolist():
            self._near_board[top:bottom, left:right] = True
        arms, self._empty = [(arm[:, ::-1] + 0.5) / PATCHES for arm in self._arms if len(arm)], self._latest
        self._arms.clear()
        self.has_arm = False
        return arms

    def _reaching(self, changed: Array) -> Array:
        """(patches, 2): the row and column of each changed patch that is joined to the board by others."""
        covered, touching = _by_patch(changed), _by_patch(changed & self._near_board)
        # A hand of the table's own colour leaves a gap between the tile and the sleeve.
        for gap in range(WIDEST_GAP + 1):
            arm, grown = np.zeros_like(touching), touching
            while (grown != arm).any():
                arm = grown
                for _ in range(1 + gap):
                    grown = _spread(grown, np.maximum)
                grown &= covered
            if arm.sum() >= SMALLEST_ARM:
                break
        return np.argwhere(arm & (arm.mean() < LARGEST_ARM))


def _stretched(picture: Array) -> Array:
    return imaging.resized(picture, GLIMPSE, GLIMPSE, averaging=False)


def _by_patch(mask: Array) -> Array:
    return np.asarray(mask.reshape(PATCHES, -1, PATCHES, GLIMPSE // PATCHES).sum((1, 3)) >= SMALLEST_MOVE)


def _spread(picture: Array, pick: np.ufunc) -> Array:
    """The least, or the most, of each 3 x 3 pixels."""
    for _ in range(2):
        wide = picture.copy()
        pick(wide[1:], picture[:-1], out=wide[1:])
        pick(wide[:-1], picture[1:], out=wide[:-1])
        picture = wide.swapaxes(0, 1)
    return picture
