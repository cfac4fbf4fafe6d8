"""From a camera's frames to readings of the table, each provisional or final."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from companion.problems import Unread
from companion.scorekeeper.watching.watcher import Watcher
from companion.vision.known import Known
from companion.vision.live.aim import Aim, aim, is_an_opening
from companion.vision.live.frames import Frame
from companion.vision.live.motion import Stillness
from companion.vision.photo import Photo
from companion.vision.reading import Reading

T = TypeVar("T")
AWAY = 5.0  # seconds with no frame, in which a whole turn could be played


@dataclass(frozen=True)
class FrameReading:
    photo: Photo
    reading: Reading | None  # none if no board shows
    final: bool


class TableCamera:
    def __init__(self, was_away: bool = False) -> None:
        self.watcher, self.aim, self.was_away = Watcher(), Aim(), was_away
        self._stillness = Stillness()

    def follow(self, frame: Frame, countdown: float, read_table: Callable[[float], T]) -> T | None:
        """Takes note of a frame, and has the table read if that is due."""
        self.watcher.countdown = countdown
        self.was_away |= self.watcher.silence(frame.time) > AWAY
        return read_table(frame.time) if self.watcher.tick(frame.time, self.moved(frame)) else None

    def read(self, known: Known, read: Callable[[Photo, Known], Reading]) -> FrameReading:
        photo, reading = self.see(known, read)
        return FrameReading(photo, reading, self.watcher.saw(reading))

    def moved(self, frame: Frame) -> bool:
        return self._stillness.moved(frame)

    def see(self, known: Known, read: Callable[[Photo, Known], Reading]) -> tuple[Photo, Reading | None]:
        photo = self._stillness.photo()
        reading: Reading | None
        try:
            reading = read(photo, known)
        except Unread:
            reading = None
        if reading and not known.board and not is_an_opening(photo, reading, known.rules):
            reading = None
        self._stillness.attend_to(photo, reading)
        self.aim = aim(photo, reading, known.board)
        return photo, reading
