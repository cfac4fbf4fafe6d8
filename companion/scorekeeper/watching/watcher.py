"""When to read a watched table, and when what lies on it is final. It has no camera and no clock of its own."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from companion.game.tiles import Cell, by_cell
from companion.scorekeeper.countdown import COUNTDOWN
from companion.vision.reading import Reading

SETTLE = 0.25  # seconds of stillness before the first look
BLIND = 2.5  # seconds with no frame, after which anything may have happened
BUSY_PACE, IDLE_PACE = 0.1, 0.3  # seconds between frames
PAUSES_KEPT = 40


class Phase(StrEnum):
    MOVING = "moving"
    COUNTING = "counting"  # looked at once
    RESTING = "resting"  # final, until something moves


@dataclass(frozen=True)
class Pause:
    """What the table showed during one stillness."""

    time: float
    new: frozenset[Cell] = frozenset()
    gone: frozenset[Cell] = frozenset()
    final: bool = False

    def looks_like(self, other: "Pause") -> bool:
        """Only counted, since two looks may number the cells of an opening, or of a symmetric board, differently."""
        return (len(self.new), len(self.gone)) == (len(other.new), len(other.gone))


class Watcher:
    def __init__(self, countdown: float = COUNTDOWN) -> None:
        self.countdown, self.phase = countdown, Phase.MOVING
        self.history: list[Pause] = []
        self._since = self._latest = float("-inf")
        self._excused = 0.0
        self._counted_twice = self._is_stale = False
        self._before_blip: float | None = None

    @property
    def pace(self) -> float:
        """Seconds until another frame is of use."""
        return BUSY_PACE if self.phase is Phase.MOVING else IDLE_PACE

    def left(self, now: float) -> float:
        return max(self._since + self.countdown - now, 0)

    def silence(self, now: float) -> float:
        """Seconds since the last frame, if there was one."""
        return now - self._latest - self._excused if self._latest > float("-inf") else 0

    def look_again(self) -> None:
        self._is_stale = True

    def excuse(self, seconds: float) -> None:
        """For a gap in the frames that was our own doing."""
        self._excused += seconds

    def tick(self, now: float, moved: bool) -> bool:
        """Takes note of a frame. Returns whether to read the table now, and pass the reading to `saw`."""
        was_blind = self._is_stale or now - self._latest - self._excused > BLIND
        self._latest, self._excused, self._is_stale = now, 0, False
        if moved or was_blind:
            # A hand changes the picture twice at least. A lamp, or a stream's key frame, changes it once.
            self._before_blip = self._since if self.phase is Phase.COUNTING and not was_blind else None
            self.phase, self._since, self._counted_twice = Phase.MOVING, now, False
        wait = {Phase.MOVING: SETTLE, Phase.COUNTING: self.countdown}.get(self.phase)
        return wait is not None and now - self._since >= wait

    def saw(self, reading: Reading | None) -> bool:
        """Returns whether the reading is final: the countdown is over, and the first look showed the same."""
        now = self._latest
        pause = Pause(now, frozenset(by_cell(reading.play)), reading.gone) if reading else Pause(now)
        is_same = bool(self.history) and self.history[-1].looks_like(pause)
        if self.phase is Phase.MOVING:
            self.phase = Phase.COUNTING
            if is_same and self._before_blip is not None:
                self._since = self._before_blip
            else:
                self.history = [*self.history[-PAUSES_KEPT:], pause]
            return False
        is_final = is_same or self._counted_twice
        self.history[-1] = replace(pause, time=self.history[-1].time, final=is_final)
        if is_final:
            self.phase = Phase.RESTING
        else:
            self._since, self._counted_twice = now, True
        return is_final

    def pauses(self) -> list[Pause]:
        """Where a turn may have ended: pauses that showed part of the newest tiles, the longest-lasting first."""
        lasted: dict[frozenset[Cell], tuple[float, Pause]] = {}
        for pause, after in pairwise(self.history):
            if pause.new and pause.new < self.history[-1].new:
                so_far, first = lasted.get(pause.new, (0, pause))
                lasted[pause.new] = so_far + after.time - pause.time, first
            elif pause.final and not pause.gone and pause.new.isdisjoint(self.history[-1].new):
                lasted.clear()  # all that came before belongs to earlier turns
        return [pause for _, pause in sorted(lasted.values(), key=lambda pair: -pair[0])]
