"""Frames from a webcam, a stream, a video file or a phone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from companion.arrays import Array
from companion.backends import imaging
from companion.vision.photo import decode

GLIMPSE = 176  # pixels along each side of the picture that movement is judged in, whatever the frame's shape
THINNED = 4 * GLIMPSE
FULL_HD = 1920, 1080


@dataclass(frozen=True)
class Frame:
    """Most are only glimpsed, so the whole picture is made on demand."""

    time: float
    glimpse: Array  # (GLIMPSE, GLIMPSE, 3)
    whole: Callable[[], Array]
    is_whole: bool = True  # otherwise it came too small to be read

    @classmethod
    def from_bytes(cls, at: float, data: bytes, is_whole: bool = True) -> "Frame":
        glimpse = imaging.resized(decode(data, "frame", enough=GLIMPSE).pixels, GLIMPSE, GLIMPSE)
        return cls(at, glimpse, lambda: decode(data, "frame").pixels, is_whole)

    @classmethod
    def from_bgr(cls, at: float, pixels: Array) -> "Frame":
        from companion.backends.native.video import as_rgb

        # Thinning out first costs a little noise, and saves most of the time.
        glimpse = imaging.resized(imaging.resized(pixels, THINNED, THINNED, averaging=False), GLIMPSE, GLIMPSE)
        return cls(at, as_rgb(glimpse), partial(as_rgb, pixels))


class Video:
    """`source` is a webcam's number, a stream's URL or a file. Only a laptop has these."""

    def __init__(self, source: str) -> None:
        from companion.backends.native.video import Capture

        self._capture = Capture(source, FULL_HD)
        self.is_file, self.close = self._capture.is_file, self._capture.close

    def frames(self, wait: Callable[[], float]) -> Iterator[Frame]:
        """Until the source ends. `wait` gives the seconds until another frame is of use."""
        return (Frame.from_bgr(*picture) for picture in self._capture.pictures(wait))
