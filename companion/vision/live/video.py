"""Frames from a webcam, a stream, a video file or a phone."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from companion.problems import N_, Problem
from companion.vision.frames import Array
from companion.vision.photo import decode

GLIMPSE = 320  # pixels along the longer side of the picture that movement is judged in
FULL_HD = 1920, 1080
PATIENCE = 8000  # milliseconds for a stream to open, or to give a frame
WEBCAM_RATE = 15  # frames a second; some systems decode every one, wanted or not
USUAL_RATE = 30  # frames a second, for a file that does not say


@dataclass(frozen=True)
class Shot:
    """One frame. Most are only glimpsed, so the whole picture is made on demand."""

    time: float
    glimpse: Array
    whole: Callable[[], Array]

    @classmethod
    def from_bytes(cls, at: float, data: bytes) -> "Shot":
        glimpse = _shrunk(decode(data, "frame", enough=GLIMPSE).pixels)
        return cls(at, glimpse, lambda: decode(data, "frame").pixels)

    @classmethod
    def from_bgr(cls, at: float, pixels: Array) -> "Shot":
        return cls(at, _shrunk(pixels)[..., ::-1], partial(cv2.cvtColor, pixels, cv2.COLOR_BGR2RGB))


class Video:
    """`source` is a webcam's number, a stream's URL or a file. A file keeps time by its own clock."""

    def __init__(self, source: str) -> None:
        self.is_file = Path(source).is_file()
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        if self.is_file or "://" in source:
            limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, PATIENCE, cv2.CAP_PROP_READ_TIMEOUT_MSEC, PATIENCE]
            self._capture = cv2.VideoCapture(
                str(Path(source).resolve()) if self.is_file else source, cv2.CAP_FFMPEG, limits
            )
        elif source.isdecimal() and len(source) < 4:
            self._capture = cv2.VideoCapture(int(source))
            # Most webcams give full HD only as Motion JPEG.
            self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, FULL_HD[0])
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, FULL_HD[1])
            self._capture.set(cv2.CAP_PROP_FPS, WEBCAM_RATE)
        else:
            raise Problem(
                N_("There is no file %(name)s. Give a video file, a stream's URL, or a webcam's number."), name=source
            )
        if not self._capture.grab():
            self._capture.release()
            message = N_(
                "%(name)s gives no picture. Check that it is a video, or a camera that no other program is using."
            )
            # A stream's URL may hold a password.
            raise Problem(message, name=source if self.is_file else source.rpartition("@")[2])

    def shots(self, wait: Callable[[], float]) -> Iterator[Shot]:
        """Until the source ends. `wait` gives the seconds until another frame is of use."""
        started, due, at = time.monotonic(), 0.0, -1.0
        step = 1 / (self._capture.get(cv2.CAP_PROP_FPS) or USUAL_RATE)
        try:
            while True:
                if self.is_file:
                    stamped = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                    at = stamped if stamped > at else at + step
                else:
                    at = time.monotonic() - started
                if at >= due - step / 2 and (found := self._capture.retrieve())[0]:
                    yield Shot.from_bgr(at, found[1])
                    due = at + wait()
                if not self._capture.grab():
                    return
        finally:
            self.close()

    def close(self) -> None:
        self._capture.release()


def _shrunk(pixels: Array) -> Array:
    """Thinning out first costs a little noise, and saves most of the time."""
    zoom = GLIMPSE / max(pixels.shape[:2])
    width, height = (max(1, round(side * zoom)) for side in pixels.shape[1::-1])
    thinned = cv2.resize(pixels, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(thinned, (width, height), interpolation=cv2.INTER_AREA)
