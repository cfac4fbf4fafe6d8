"""From a camera's frames to readings of the table, each provisional or final."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from companion.arrays import Array
from companion.game.board import neighbours
from companion.game.tiles import Cell, by_cell
from companion.problems import Unread
from companion.scorekeeper.watching.watcher import Look, Watcher
from companion.vision.geometry.grid import REACH, within
from companion.vision.known import Known
from companion.vision.live.aim import Aim, Trouble, aim, is_an_opening
from companion.vision.live.balance import WhiteBalance
from companion.vision.live.bearings import bearing
from companion.vision.live.frames import Frame
from companion.vision.live.motion import Motion
from companion.vision.live.untouched import Untouched
from companion.vision.photo import Photo
from companion.vision.reading import Reading

T = TypeVar("T")
AWAY = 15.0  # seconds with no frame, in which two turns could be played


@dataclass(frozen=True)
class FrameReading:
    photo: Photo
    reading: Reading
    look: Look


class TableCamera:
    def __init__(self, was_away: bool = False) -> None:
        self.watcher, self.aim, self.was_away = Watcher(), Aim(), was_away
        self.is_held_up = False  # the sheet could not take the last reading
        self.bearings: dict[Cell, complex] = {}  # from each tile towards the arm that laid it
        self._motion, self._balance, self._untouched, self._is_covered = Motion(), WhiteBalance(), Untouched(), False
        self._arms: list[Array] = []
        self._middles: dict[Cell, Array] = {}

    @property
    def trouble(self) -> Trouble | None:
        """What the table should hear of: a play that cannot be seen, or soon will not be."""
        if self.watcher.is_stuck:
            return (
                "covered" if self._is_covered else self.aim.flaw or ("no_board" if self.aim.lacks_board else "unsteady")
            )
        return self.aim.way

    def follow(self, frame: Frame, countdown: float, read_table: Callable[[Frame], T]) -> T | None:
        """Takes note of a frame, and has the table read if that is due."""
        self.watcher.countdown = countdown
        self.was_away |= self.watcher.silence(frame.time) > AWAY
        is_due = self.watcher.tick(frame.time, self.moved(frame), self._motion.has_arm)
        return read_table(frame) if is_due and frame.is_whole else None

    def read(self, frame: Frame, known: Known, read: Callable[[Photo, Known], Reading]) -> FrameReading | None:
        photo, reading = self.see(frame, known, read)
        if not (look := self.watcher.saw(reading, known.board, self._is_covered)) or not reading:
            return None
        self.take_note(photo, reading, known, look)
        return FrameReading(photo, reading, look)

    def moved(self, frame: Frame) -> bool:
        self._balance.follow(frame.time, frame.glimpse)
        return self._motion.moved(frame.glimpse)

    def see(self, frame: Frame, known: Known, read: Callable[[Photo, Known], Reading]) -> tuple[Photo, Reading | None]:
        """Gives no reading if the board cannot be seen. Before the opening, a bare table is a reading too."""
        photo = Photo(self._balance.applied(frame.whole()))
        reading: Reading | None
        try:
            reading = self._untouched.applied(photo, read(photo, replace(known, middles=self._middles)), known.board)
        except Unread:
            reading = None
        # Bare wood of a skin's colour can pass for a finger, but no arm leads to it.
        self._is_covered = (not reading or bool(reading.gone) or reading.advice == "covered") and self._motion.has_arm
        if reading and not known.board and not is_an_opening(photo, reading, known.rules):
            reading = None
        self.aim = aim(photo, reading, known.board)
        return photo, reading or (None if known.board or self.aim.flaw in ("dark", "blurred") else Reading())

    def take_note(self, photo: Photo, reading: Reading, known: Known, look: Look) -> None:
        play = by_cell(reading.play)
        table = {*known.board, *play}
        near = table.union(*map(neighbours, table), within(play, REACH))  # a play's tiles are laid in any order
        cells = np.reshape([each.corners for each in reading.outlines if each.cell in near], (-1, 4, 2))
        arms = self._motion.attend_to(cells / photo.size)
        self._arms = [arm * photo.size for arm in arms] if look.before else self._arms
        # Each look numbers an opening's cells afresh, so all of them take the last arms.
        laid = play.keys() if not known.board else play.keys() - look.before.table if look.before else ()
        self.bearings |= {cell: bearing(reading, cell, self._arms) for cell in laid}
        if not reading.rivals and all(set(question.cells) & play.keys() for question in reading.questions):
            middles = np.reshape([each.corners for each in reading.outlines], (-1, 4, 2)).mean(1)
            self._middles = dict(zip((each.cell for each in reading.outlines), middles, strict=True))
        if look.final:
            self._untouched.settle(photo, reading, table)
