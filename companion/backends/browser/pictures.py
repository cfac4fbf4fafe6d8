"""Between the bytes of a picture file and (height, width, 3) pixels of upright sRGB."""

import struct
import zlib

import numpy as np
from kernels import pictures

from companion.arrays import Array
from companion.backends.picture_faults import TooManyPixelsError, UndecodableError
from companion.problems import N_, Problem

MOST_MEGAPIXELS = 220
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_RGB, PNG_LESS_THE_ROW_ABOVE = 2, 2  # a colour type, and a filter


class NotDecodedYet(BaseException):
    """The browser decodes only while Python waits, so the request is given up and made again. No page catches it."""


def decode(data: bytes, enough: int) -> tuple[Array, int]:
    """The pixels, and the original's longer side. They may be shrunk, so long as that side keeps `enough` pixels."""
    picture = pictures.open(data, enough)
    if picture.fault:
        raise _fault(picture.fault)
    pixels = np.empty((-(-picture.height // picture.shrink), -(-picture.width // picture.shrink), 3), np.uint8)
    picture.drawInto(pixels)
    return pixels, max(picture.width, picture.height)


def _fault(name: str) -> BaseException:
    match name:
        case "later":
            return NotDecodedYet()
        case "large":
            return TooManyPixelsError(MOST_MEGAPIXELS)
        case "format":
            return Problem(N_("This browser cannot read that kind of picture. Use a JPEG, HEIC, PNG or WebP photo."))
        case "offline":
            return Problem(N_("The first HEIC photo needs the internet, to fetch its decoder. Connect, or use a JPEG."))
    return UndecodableError()


def as_jpeg(pixels: Array, quality: int = 80) -> bytes:
    """With no EXIF, so no place and no time."""
    return bytes(pictures.asJpeg(np.ascontiguousarray(pixels), quality).to_bytes())


def as_png(pixels: Array) -> bytes:
    """Packed lightly, since a deck that is being learned is saved after every turn."""
    height, width = pixels.shape[:2]
    rows = np.full((height, 1 + 3 * width), PNG_LESS_THE_ROW_ABOVE, np.uint8)
    rows[:, 1:] = np.diff(pixels.reshape(height, -1), axis=0, prepend=np.uint8(0))
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, PNG_RGB),
        b"IDAT" + packer.compress(rows.tobytes()) + packer.flush(),
        b"IEND",
    )
    return PNG_SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
