"""When to read a watched table, and when what lies on it is final. It has no camera and no clock of its own.

The tiles that are read decide. Movement only says when to read, and that a hand was over them meanwhile.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from companion.game.tiles import Cell, Placed, by_cell
from companion.scorekeeper.countdown import COUNTDOWN
from companion.vision.reading import Reading

# All in seconds.
SETTLE, LINGER = 0.15, 1.0  # of stillness before the first look: once the arm has gone, and if it stays
RETRY = 0.3  # before a second look at what was unclear. It grows while that lasts
PASSING = 1.0  # that a blur or a finger is given to pass, before it is asked about
PATROL = 3.0  # between looks when nothing calls for one
BLIND = 1.05  # with no frame, in which a hand could come and go
RESTLESS = 6.0  # beyond the countdown, of movement that changes no tile. From then on it is taken for no hand
PATIENCE = 20.0  # without a clear look, before the table is told why
BUSY_PACE, IDLE_PACE = 0.2, 0.5  # between frames
PAUSES_KEPT = 40
MOST_LOOKS = 4  # at one play, for two that name its tiles alike


@dataclass(frozen=True)
class Pause:
    """The same tiles, from when they were first seen."""

    time: float
    table: frozenset[Cell] = frozenset()
    new: frozenset[Cell] = frozenset()
    final: bool = False

    def looks_like(self, other: "Pause") -> bool:
        """An opening is only counted, since each look numbers its cells afresh."""
        is_opening = self.new == self.table or other.new == other.table
        return len(self.table) == len(other.table) if is_opening else self.table == other.table


@dataclass(frozen=True)
class Look:
    """A look that can be trusted."""

    final: bool
    is_old: bool = False  # it was final already
    before: Pause | None = None  # the tiles that lay there until now, if they were others
    missed: bool = False  # their countdown ran out between two looks


class Watcher:
    def __init__(self, countdown: float = COUNTDOWN) -> None:
        self.countdown, self.history = countdown, list[Pause]()
        self.behind = 0.0  # seconds by which the frames are old
        self.patrol = PATROL
        self._now = self._looked = self._stirred = self._calm = -inf
        self._since = self._seen_since = -inf  # the countdown's start: by movement and looks, and by looks alone
        self._stirs: list[float] = []  # frames that moved, since the last clear look
        self._plays: list[tuple[Placed, ...]] = []  # as each look in this countdown named the tiles
        self._odd: Pause | None = None  # a change that no hand made, and that only one look has shown
        self._unclear_since: float | None = None
        self._is_resting = self._was_blind = self._has_arm = False

    @property
    def due(self) -> float:
        """When to read the table next. A device that is behind passes over the shorter pauses."""
        slack = self._slack
        if self._was_blind:
            return -inf
        if self._is_moving:
            return min(
                self._stirred + (LINGER if self._has_arm else SETTLE) + slack,
                max(self._looked, self._stirs[0]) + self.patrol,
            )
        if self._unclear_since is not None:
            return self._looked + min(max(RETRY + slack, (self._looked - self._unclear_since) / 4), self.patrol)
        routine = self._looked + (self.patrol / 3 + slack if self._is_restless else self.patrol)
        if self._is_resting:
            return routine
        deadline = max(self.deadline, self._looked + RETRY)
        return deadline if deadline < routine + self.patrol / 2 else routine

    @property
    def deadline(self) -> float:
        return (self._seen_since if self._is_restless else self._since) + self.countdown

    @property
    def is_counting(self) -> bool:
        return not (self._is_resting or self._is_moving) and self._unclear_since is None

    @property
    def is_stuck(self) -> bool:
        return self._unclear_for >= PATIENCE

    @property
    def pace(self) -> float:
        """Seconds until another frame is of use."""
        usual = BUSY_PACE if self._is_moving else IDLE_PACE
        return min(usual, max(self.due - self._now, BUSY_PACE / 2))

    @property
    def wants_look(self) -> bool:
        """At the next frame."""
        return self.due <= self._now + self.pace + BUSY_PACE / 2

    @property
    def _slack(self) -> float:
        return min(self.behind, self.countdown / 2)

    @property
    def _unclear_for(self) -> float:
        return 0 if self._unclear_since is None else self._now - self._unclear_since

    @property
    def _is_restless(self) -> bool:
        return self._now - self._calm > self.countdown + RESTLESS

    @property
    def _is_moving(self) -> bool:
        return self._stirred > self._looked and bool(self._stirs) and not self._is_restless

    def silence(self, now: float) -> float:
        """Seconds since the last frame, if there was one."""
        return now - self._now if self._now > -inf else 0

    def look_again(self) -> None:
        """What lies there gets a new countdown."""
        self._since = self._seen_since = self._now
        self._is_resting, self._was_blind = False, bool(self.history)

    def tick(self, now: float, moved: bool, has_arm: bool = False) -> bool:
        """Takes note of a frame. Returns whether to read the table now, and pass the reading to `saw`."""
        self._was_blind |= self.silence(now) > BLIND + self._slack
        if now - self._stirred >= self.countdown:
            self._calm = now
        self._now, self._has_arm = now, has_arm
        if moved:
            self._stirred = now
            self._stirs += [now] * (len(self._stirs) < 2)
        # Frames do not come exactly when they were asked for.
        return now >= self.due - BUSY_PACE / 4

    def saw(self, reading: Reading | None, board: Collection[Cell], is_covered: bool = False) -> Look | None:
        """Gives nothing if the look is not to be trusted."""
        is_trusted, was_blind = reading and self._trusts(reading, is_covered), self._was_blind
        self._looked, self._was_blind = self._now, False
        if not reading or not is_trusted:
            if is_covered:
                self._since = self._seen_since = self._now
            return self._unclear()
        new = frozenset(by_cell(reading.play))
        pause, last = Pause(self._now, new.union(board) - reading.gone, new), next(reversed(self.history), None)
        stirs, missed, before = [] if self._is_restless else self._stirs, False, None
        if not last or not last.looks_like(pause):
            is_plain = stirs or not last or (reading.sure and last.table < pause.table)
            if not is_plain and not (self._odd and self._odd.looks_like(pause)):
                self._odd = pause
                return self._unclear()
            first = self._now if stirs or not self._odd else self._odd.time
            # Unless the hand was seen to come, it may have come well before now.
            touched = stirs[0] if stirs and not was_blind else first - self.countdown
            missed, before = bool(last) and not self._is_resting and touched >= self.deadline, last or Pause(-inf)
            self.history = [*self.history[-PAUSES_KEPT:], replace(pause, time=first)]
            self._count_from(self._stirred if stirs else first)
            self._seen_since, self._calm = self._since, self._calm if self._is_restless else self._now
        elif len(stirs) > 1 or (stirs and (self._odd or (new and reading.play not in self._plays))):
            # A hand changes the picture twice at least. A lamp, or a stream's key frame, changes it once.
            self._count_from(self._stirred)
        self._stirs, self._odd, self._unclear_since = [], None, None
        if self._is_resting:
            return Look(True, is_old=True)
        is_repeated = bool(self._plays) and (not board or reading.play in self._plays)
        self._plays.append(reading.play)
        is_due = self._now >= self.deadline - BUSY_PACE / 4
        self._is_resting = is_due and (is_repeated or not new or len(self._plays) >= MOST_LOOKS)
        self.history[-1] = replace(pause, time=self.history[-1].time, final=self._is_resting)
        return Look(self._is_resting, False, before, missed)

    def _trusts(self, reading: Reading, is_covered: bool) -> bool:
        if is_covered:
            # If it stays long after the table was told, it may be no hand, and is asked about.
            return self._unclear_for >= 2 * PATIENCE
        in_motion = self._is_moving and self._now - self._stirred < SETTLE / 2 and not self._was_blind
        is_hazy = reading.advice == "covered" or (reading.advice == "blurred" and reading.play not in self._plays)
        return reading.sure or not (in_motion or (is_hazy and self._unclear_for < PASSING))

    def pauses(self) -> list[Pause]:
        """Where a turn may have ended: pauses that showed part of the newest tiles, the longest-lasting first."""
        lasted: dict[frozenset[Cell], tuple[float, Pause]] = {}
        for pause, after in pairwise(self.history):
            if pause.new and pause.new < self.history[-1].new:
                so_far, first = lasted.get(pause.new, (0, pause))
                lasted[pause.new] = so_far + after.time - pause.time, first
            elif pause.final and pause.table <= self.history[-1].table - self.history[-1].new:
                lasted.clear()  # all that came before belongs to earlier turns
        return [pause for _, pause in sorted(lasted.values(), key=lambda pair: -pair[0])]

    def _count_from(self, time: float) -> None:
        self._since, self._plays, self._is_resting = time, [], False

    def _unclear(self) -> Look | None:
        self._unclear_since = self._now if self._unclear_since is None else self._unclear_since
        return None
