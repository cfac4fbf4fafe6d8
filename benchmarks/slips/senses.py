"""Eyes and a camera that read a table perfectly, so that only what happens between photos can go wrong."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from companion.game.tiles import Cell, Tiles, as_placed, by_cell, without
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.watching.camera import TableCamera
from companion.scorekeeper.watching.watcher import Look
from companion.vision.deck import blank_deck
from companion.vision.known import Known
from companion.vision.live.frames import Frame
from companion.vision.photo import Photo
from companion.vision.reading import Outline, Question, Reading

NO_PIXELS = np.zeros((1, 1, 3), np.uint8)


@dataclass(frozen=True)
class TablePhoto(Photo):
    table: Tiles = field(default_factory=dict)


def photo_of(table: Tiles) -> TablePhoto:
    return TablePhoto(NO_PIXELS, table=dict(table))


class PerfectEyes(Eyes):
    def __init__(self) -> None:
        super().__init__(blank_deck())
        self._count = count()

    def read(self, photo: Photo, known: Known) -> Reading:
        assert isinstance(photo, TablePhoto)
        gone = tuple(sorted(without(known.board, photo.table)))
        return Reading(
            as_placed(without(photo.table, known.board)), questions=(Question("missing", gone),) * bool(gone)
        )

    def keep(self, photo: Photo, reading: Reading, board: Collection[Cell]) -> str:
        return f"photo{next(self._count)}"

    def learn(self, photo: Photo, outlines: Sequence[Outline], before: Tiles, table: Tiles) -> None:
        pass

    def finish(self) -> None:
        pass


class PerfectCamera(TableCamera):
    def __init__(self) -> None:
        super().__init__()
        self.table: Tiles = {}
        self.side = 0j  # that the next arm comes from
        self._last: Tiles = {}

    def frame(self, time: float) -> Frame:
        return Frame(time, NO_PIXELS, lambda: NO_PIXELS)

    def moved(self, frame: Frame) -> bool:
        last, self._last = self._last, self.table
        return last != self.table

    def see(self, frame: Frame, known: Known, read: Callable[[Photo, Known], Reading]) -> tuple[Photo, Reading | None]:
        return (photo := photo_of(self.table)), read(photo, known)

    def take_note(self, photo: Photo, reading: Reading, known: Known, look: Look) -> None:
        self.bearings |= dict.fromkeys(
            by_cell(reading.play).keys() - look.before.table if look.before else (), self.side
        )
