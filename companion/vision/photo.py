"""The only decoder: any usual photo becomes upright sRGB pixels, no larger than reading needs."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from companion.problems import N_, Problem
from companion.vision.crops import Cropper
from companion.vision.frames import Array

MOST_BYTES = 350 * 2**20  # a 50-megapixel PNG of 16 bits fits
MOST_MEGAPIXELS = 70
MOST_JPEG_MEGAPIXELS = 220  # JPEG alone can be decoded at reduced scale
ENOUGH_PIXELS = 1600  # along the longer side: a board 25 tiles wide still has 48 px a tile
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
# OpenCV's flags for scale alone carry the name of its default, which is grey.
REDUCED = {
    1: 0,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}
SIGNATURE = re.compile(rb"\xff\xd8|\x89PNG|RIFF....WEBP|....ftyp(avi|hei|mif)", re.DOTALL)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # the limits above take its place


@dataclass(frozen=True)
class Photo:
    pixels: Array
    scale: float = 1  # pixels of the original for each of these
    source: bytes = b""

    @cached_property
    def cropper(self) -> Cropper:
        return Cropper(self.pixels)

    @property
    def size(self) -> Array:
        return np.array(self.pixels.shape[1::-1])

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
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            _check_pixels(image, name)
            longest = max(image.size)
            pixels = _plain_jpeg(image, data, longest // enough)
            if pixels is None:
                image.draft(None, (max(1, image.width * enough // longest), max(1, image.height * enough // longest)))
                pixels = _as_srgb(image, max(1, max(image.size) // enough))
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if isinstance(error, UnidentifiedImageError) and not SIGNATURE.match(data):
            message = N_("%(name)s is not a picture. Use a JPEG, HEIC, AVIF, PNG or WebP photo.")
            raise Problem(message, name=name) from None
        raise Problem(N_("%(name)s is damaged or cut short. Take or copy the photo again."), name=name) from None
    return Photo(pixels, longest / max(pixels.shape[:2]), data)


def as_jpeg(pixels: Array, quality: int = 80) -> bytes:
    """With no EXIF, so no place and no time."""
    return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[
        1
    ].tobytes()


def _check_bytes(count: int, name: str) -> None:
    if not count:
        raise Problem(N_("%(name)s is empty. Take or copy the photo again."), name=name)
    if count > MOST_BYTES:
        raise Problem(
            N_("%(name)s is larger than %(limit)s MB. Send a smaller one."), name=name, limit=MOST_BYTES >> 20
        )


def _check_pixels(image: Image.Image, name: str) -> None:
    limit = MOST_JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else MOST_MEGAPIXELS
    if image.width * image.height > limit * 10**6:
        raise Problem(N_("%(name)s has more than %(limit)s megapixels. Send a smaller one."), name=name, limit=limit)


def _plain_jpeg(image: Image.Image, data: bytes, shrink: int) -> Array | None:
    """The usual photo, through OpenCV, which saves a third of the time by decoding straight into an array."""
    if image.format != "JPEG" or image.mode != "RGB" or _profile(image):
        return None
    scale = max(scale for scale in REDUCED if scale <= max(shrink, 1))
    return cv2.imdecode(np.frombuffer(data, np.uint8), REDUCED[scale] | cv2.IMREAD_COLOR_RGB)


def _as_srgb(image: Image.Image, shrink: int) -> Array:
    image.load()
    profile = _profile(image)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    if shrink > 1:
        image = image.reduce(shrink)
    if profile:
        with suppress(ImageCms.PyCMSError):
            image = ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _profile(image: Image.Image) -> ImageCms.ImageCmsProfile | None:
    """Any but sRGB. A broken profile costs a little saturation, which is better than refusing the photo."""
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
        return None if ImageCms.getProfileDescription(profile).startswith("sRGB") else profile
    except (KeyError, TypeError, OSError, ImageCms.PyCMSError):
        return None
