"""Any usual photo becomes upright sRGB pixels, no larger than reading needs."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from companion.arrays import Array
from companion.backends import pictures
from companion.backends.picture_faults import TooManyPixelsError, UndecodableError
from companion.problems import N_, Problem
from companion.vision.crops import Cropper
from companion.vision.geometry.poses import corners_of, poses_of

MOST_BYTES = 350 * 2**20  # a 50-megapixel PNG of 16 bits fits
ENOUGH_PIXELS = 1600  # along the longer side: a board 25 tiles wide still has 48 px a tile
SIGNATURE = re.compile(rb"\xff\xd8|\x89PNG|II\*\x00|MM\x00\*|GIF8|RIFF....WEBP|....ftyp(avi|hei|mif)", re.DOTALL)

as_jpeg = pictures.as_jpeg


@dataclass(frozen=True)
class Photo:
    pixels: Array  # (height, width, 3)
    scale: float = 1  # pixels of the original for each of these
    source: bytes = b""

    @cached_property
    def cropper(self) -> Cropper:
        return Cropper(self.pixels)

    @property
    def size(self) -> Array:
        return np.array(self.pixels.shape[1::-1])

    def poses_of(self, corners: Sequence[object]) -> Array:
        """Of quadrilaterals that are given in pixels of the original."""
        return poses_of(np.array(corners).reshape(-1, 4, 2) / self.scale - 0.5)

    def shows(self, poses: Array, part: float = 0.7) -> Array:
        """(poses,): whether that part of each tile's width, about its middle, is in the photo."""
        corners = corners_of(poses * (part, part, 1))
        return np.asarray(((corners >= 0) & (corners < self.size)).all((1, 2)) & (np.linalg.det(poses[..., :2]) > 1))

    def sharper(self) -> "Photo":
        """The photo at twice the scale, if its source has that much."""
        return decode(self.source, enough=2 * int(self.size.max()) - 2) if self.scale > 1 else self


def open_photo(path: Path | str) -> Photo:
    with Path(path).open("rb") as file:
        _check_bytes(file.seek(0, io.SEEK_END), str(path))
        file.seek(0)
        return decode(file.read(), str(path))


def decode(data: bytes, name: str = "photo", enough: int = ENOUGH_PIXELS) -> Photo:
    """The type is told from the bytes, never from the name."""
    _check_bytes(len(data), name)
    try:
        pixels, longest = pictures.decode(data, enough)
    except TooManyPixelsError as error:
        message = N_("%(name)s has more than %(limit)s megapixels. Send a smaller one.")
        raise Problem(message, name=name, limit=error.megapixels) from None
    except UndecodableError:
        if not SIGNATURE.match(data):
            message = N_("%(name)s is not a picture. Use a JPEG, HEIC, AVIF, PNG or WebP photo.")
            raise Problem(message, name=name) from None
        raise Problem(N_("%(name)s is damaged or cut short. Take or copy the photo again."), name=name) from None
    return Photo(pixels, longest / max(pixels.shape[:2]), data)


def _check_bytes(count: int, name: str) -> None:
    if not count:
        raise Problem(N_("%(name)s is empty. Take or copy the photo again."), name=name)
    if count > MOST_BYTES:
        raise Problem(
            N_("%(name)s is larger than %(limit)s MB. Send a smaller one."), name=name, limit=MOST_BYTES >> 20
        )
