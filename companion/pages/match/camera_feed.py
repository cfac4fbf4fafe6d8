"""One match's camera, as the server follows it from frame to frame."""

import time
from dataclasses import replace

from companion.pages.host import Host
from companion.pages.match.games import Games
from companion.problems import Outdated
from companion.scorekeeper.table_camera import AWAY, TableCamera
from companion.scorekeeper.watcher import Phase
from companion.vision.live.frames import Frame


class CameraFeed:
    def __init__(self, games: Games, host: Host, match: str, was_away: bool) -> None:
        self._games, self._host, self._match = games, host, match
        self.camera, self._lock = TableCamera(was_away), host.new_lock()
        self._countdowns, self._taken_at, self._heard_at = 0, 0.0, float("-inf")

    @property
    def state(self) -> str:
        return "lost" if time.monotonic() - self._heard_at > AWAY else self.camera.watcher.phase

    @property
    def stamp(self) -> str:
        """Changes with anything of the camera's that the page shows."""
        return f"{self.state}.{self._countdowns}.{self.camera.aim.warning}"

    @property
    def seconds_left(self) -> float:
        return self.camera.watcher.left(self._taken_at + time.monotonic() - self._heard_at)

    def see(self, frame: Frame, countdown: float) -> None:
        watcher = self.camera.watcher
        with self._lock:
            self._heard_at, watcher.countdown = time.monotonic(), countdown
            # A frame's time is as uneven as the network, but must not run backwards.
            self._taken_at = max(frame.time, min(self._taken_at, time.time()))
            if self.camera.is_due(replace(frame, time=self._taken_at)):
                self._host.in_turn(self._match, self._read)
                self._countdowns += watcher.phase is Phase.COUNTING
                # The time that the reading took is not time without frames.
                watcher.excuse(time.monotonic() - self._heard_at)

    def _read(self) -> None:
        was_away = self.camera.was_away
        try:
            self._games.keep_score(self._match, lambda keeper: keeper.read_table(self._taken_at), camera=self.camera)
        except Outdated:
            self.camera.was_away = was_away
            self.camera.watcher.look_again()
