"""What is wrong with a photo that reads badly, and how to take it again."""

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.problems import N_
from companion.vision.geometry.poses import sizes_of
from companion.vision.photo import Photo
from companion.vision.reading import Advice

DARK = 48  # of 255, for the brightest part of the photo
FAR = 20  # pixels a tile
SOFT = 0.14  # fine detail as a share of coarse detail; sharp faces give 0.2 or more
PATCHES = 7  # along each side of a photo
FULL, INKED = 250, 25  # of 255: a channel that can hold no more, and the least chroma of an ink
BLEACHED = 0.5  # of the tiles' ink

ADVICE: dict[Advice, str] = {
    "dark": N_("The photo is too dark. Switch on a light, or use the flash."),
    "far": N_("The tiles are too small in the photo. Move closer, so that the board fills it."),
    "blurred": N_("The photo is blurred. Hold still, tap the board to focus, and take it again."),
    "cut_off": N_("The board runs off the edge of the photo. Step back, and leave some table all round it."),
    "covered": N_("A finger or a glint hides part of the board. Move a little, and take the photo again."),
    "bleached": N_("The light has bleached the colours. Tap a tile on the camera's screen, and take the photo again."),
    "askew": N_("A tile lies askew. Put it square in its row, and take the photo again."),
}


def flaw(photo: Photo, poses: Array) -> Advice | None:
    """`poses` are whatever looked like tiles."""
    if np.percentile(photo.cropper.halved(3).max(2), 99.5) < DARK:
        return "dark"
    if _is_blurred_all_over(photo):
        return "blurred"
    if not len(poses):
        return None
    if is_far(poses):
        return "far"
    crops = photo.cropper.cut(poses[:24])
    return "blurred" if sharpness(crops) < SOFT else "bleached" if bleaching(crops).mean() > BLEACHED else None


def _is_blurred_all_over(photo: Photo) -> bool:
    """Where the blur is worst no tile is found, so this judges the parts of the photo with the most contrast."""
    side = photo.size.min() / PATCHES
    middles = (np.indices((PATCHES, PATCHES)).reshape(2, -1).T + 0.5) * photo.size / PATCHES
    crops = photo.cropper.cut(np.array([np.column_stack([np.eye(2) * side, middle]) for middle in middles]))
    contrasts = crops.std((1, 2)).max(1)
    best = [row for row in np.argsort(-contrasts)[:PATCHES] if contrasts[row] > INKED]
    return bool(best) and sharpness(crops[best]) < SOFT


def is_far(poses: Array) -> bool:
    """The reader never trained on faces this small, so its confidence there means nothing."""
    return bool(np.median(sizes_of(poses)) < FAR)


def sharpness(crops: Array) -> float:
    """Taken in each crop's softest direction, since a shaken phone blurs only one."""
    shares = []
    for crop in crops.astype(np.float32):
        smooth = imaging.blurred(crop, 0.7)
        slopes = [np.diff(smooth, axis=axis) for axis in (0, 1)]
        shares.append(min(np.diff(s, axis=axis).var() / (s.var() + 1e-3) for axis, s in enumerate(slopes)))
    return float(np.median(shares))


def bleaching(crops: Array) -> Array:
    """For each crop, the share of its ink in which some channel is full. With no ink left, that of all its pixels."""
    red, green, blue = np.moveaxis(crops[:, 2::3, 2::3], 3, 0)
    most, least = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    weights = (most - least > INKED) + 0.02
    return np.asarray(((most >= FULL) * weights).sum((1, 2)) / weights.sum((1, 2)))
