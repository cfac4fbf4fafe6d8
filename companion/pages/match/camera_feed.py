"""One match's camera, as the server follows it from frame to frame."""

import time
from dataclasses import replace
from functools import partial

from companion.pages.host import Host
from companion.pages.match.games import Games
from companion.problems import Outdated
from companion.scorekeeper.actions import Action
from companion.scorekeeper.watching.camera import AWAY, TableCamera
from companion.scorekeeper.watching.watcher import Phase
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
        with self._lock:
            self._heard_at = time.monotonic()
            # A frame's time is as uneven as the network, but must not run backwards.
            self._taken_at = max(frame.time, min(self._taken_at, time.time()))
            self.camera.follow(replace(frame, time=self._taken_at), countdown, self._read_in_turn)

    def after(self, action: Action) -> None:
        """Tiles may be left on the table that are now someone else's, or not yet scored."""
        if action.action in ("undo_play", "change_play", "move"):
            self.camera.watcher.look_again()

    def _read_in_turn(self, taken: float) -> None:
        camera, was_away = self.camera, self.camera.was_away
        read = partial(self._games.keep_score, self._match, lambda keeper: keeper.read_table(taken), camera=camera)
        try:
            self._host.in_turn(self._match, read)
        except Outdated:
            camera.was_away = was_away
            camera.watcher.look_again()
        self._countdowns += camera.watcher.phase is Phase.COUNTING
        # The time that the reading took is not time without frames.
        camera.watcher.excuse(time.monotonic() - self._heard_at)
