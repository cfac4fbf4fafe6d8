"""A Scorekeeper at a table that is drawn as text, and read perfectly unless a test says otherwise."""

from dataclasses import replace

from benchmarks.slips.senses import PerfectCamera, PerfectEyes, photo_of
from companion.game import moves
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from tests.support.kitchen import table


class DoubtingEyes(PerfectEyes):
    doubts = ()

    def read(self, photo, known):
        reading, doubts, self.doubts = super().read(photo, known), self.doubts, ()
        return replace(reading, questions=(*doubts, *reading.questions))


class Table(Scorekeeper):
    def __init__(self, *players, **setup):
        super().__init__(Sheet(moves.Setup(players or ("Ana", "Luis"), **setup)), DoubtingEyes(), PerfectCamera())
        self.now = 1000

    @property
    def totals(self):
        return list(self.sheet.match.totals.values())

    def picture(self, drawing, *doubts):
        self.eyes.doubts = doubts
        return photo_of(table(drawing))

    def photograph(self, drawing, *doubts, after=30, ago=0):
        self.now += after
        self.photo(self.picture(drawing, *doubts), self.now - ago, self.now)
        return self.totals

    def frames(self, drawing, seconds=6):
        self.camera.table = table(drawing)
        for _ in range(seconds):
            self.now += 1
            yield self.camera.frame(self.now)

    def watch(self, drawing, *doubts, seconds=6, side=0):
        self.camera.side = side
        for frame in self.frames(drawing, seconds):
            self.eyes.doubts = doubts
            self.frame(frame)
        return self.totals

    def tap(self, *actions):
        for action in actions:
            self.act(action, self.now)
        return self.totals
