"""One match's camera, as the server follows it from frame to frame."""

import time
from dataclasses import replace
from functools import partial
from math import inf

from companion.pages.host import Host
from companion.pages.match.games import Games
from companion.problems import Outdated
from companion.scorekeeper import readings
from companion.scorekeeper.actions import Action
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.watching.camera import TableCamera
from companion.scorekeeper.watching.watcher import PATROL
from companion.vision.live.frames import Frame

LOST, BEHIND = 5.0, 5.0  # seconds: with no frame, and by which frames are old, before the table is told
PATROLS_SHARE = 0.025  # of the time, that looks at a quiet table may take, since a phone must last the evening
LONGEST_PATROL = 15.0  # seconds


class CameraFeed:
    def __init__(self, games: Games, host: Host, match: str, was_away: bool) -> None:
        self._games, self._host, self._match = games, host, match
        self.camera, self._lock = TableCamera(was_away), host.new_lock()
        self._taken_at, self._heard_at = 0.0, time.monotonic()
        self._stopped: tuple[str, float] | None = None

    @property
    def is_lost(self) -> bool:
        return time.monotonic() - self._heard_at > LOST

    @property
    def seconds_behind(self) -> int:
        """In steps, so that the page is not redrawn for each."""
        return int(self.camera.watcher.behind // BEHIND * BEHIND)

    @property
    def seconds_left(self) -> float | None:
        """Of a countdown that is running."""
        watcher = self.camera.watcher
        return max(watcher.deadline - time.time(), 0) if watcher.is_counting and not self.is_lost else None

    @property
    def stamp(self) -> str:
        """Changes with anything of the camera's that the page shows."""
        camera, watcher = self.camera, self.camera.watcher
        countdown = watcher.is_counting and bool(watcher.history and watcher.history[-1].new) and watcher.deadline
        return ".".join(map(str, (self.is_lost, self.seconds_behind, countdown, camera.aim.warning, camera.trouble)))

    def stop(self, device: str) -> None:
        self._stopped = device, time.time()

    def is_owed(self, device: str, taken: float) -> bool:
        """Whether a frame was taken before that camera was switched off."""
        return bool(self._stopped and self._stopped[0] == device and taken < self._stopped[1])

    def see(self, frame: Frame, countdown: float) -> None:
        with self._lock:
            # A frame's time is as uneven as the network, but must not run backwards.
            self._taken_at = max(frame.time, min(self._taken_at, time.time()))
            self.camera.watcher.behind = max(time.time() - self._taken_at, 0)
            self._heard_at = inf  # a slow reading is not a camera that is away
            try:
                self.camera.follow(replace(frame, time=self._taken_at), countdown, self._read_in_turn)
            finally:
                self._heard_at = time.monotonic()

    def after(self, action: Action) -> None:
        """Tiles may be left on the table that are now someone else's, or not yet scored."""
        if action.action in ("undo_play", "change_play", "move"):
            self.camera.watcher.look_again()

    def _read_in_turn(self, frame: Frame) -> None:
        camera, was_away, started = self.camera, self.camera.was_away, time.monotonic()
        read = partial(self._games.keep_score, self._match, partial(self._read, frame), camera=camera)
        try:
            self._host.in_turn(self._match, read)
        except Outdated:
            camera.was_away = was_away
            camera.watcher.look_again()
        camera.watcher.patrol = min(max((time.monotonic() - started) / PATROLS_SHARE, PATROL), LONGEST_PATROL)

    def _read(self, frame: Frame, keeper: Scorekeeper) -> None:
        keeper.read_table(frame)
        if self._stopped:
            readings.stop_watching(keeper.sheet)
