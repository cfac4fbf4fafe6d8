"""The laptop's own camera. It is switched on only while a match is using it."""

import threading
import time
from dataclasses import replace

import click

from companion.pages.services import Services
from companion.problems import Problem
from companion.scorekeeper.sheet import LAPTOP
from companion.store import matches
from companion.vision.live.frames import Frame, Video

RETRY = 1.0  # seconds


class Webcam:
    def __init__(self, source: str, services: Services) -> None:
        """Raises a `Problem` if the source gives no picture."""
        Video(source).close()
        self._source, self._services, self._stopping = source, services, threading.Event()
        self._thread = threading.Thread(target=self._run, name="webcam", daemon=True)
        self.latest: Frame | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(2 * RETRY)

    def _run(self) -> None:
        complaint, played_out = "", None
        while not self._stopping.wait(RETRY):
            try:
                match = next(iter(matches.watched_by(self._services.db, LAPTOP)), None)
                if match != played_out:
                    played_out = match if match and self._watch(match) else None
            except Problem as problem:
                # A camera that is unplugged, or a stream that drops, may come back.
                if complaint != (complaint := str(problem)):
                    click.echo(f"facegram: {complaint}", err=True)
            self.latest = None

    def _watch(self, match: str) -> bool:
        """Returns whether a file was played to its end."""
        video, started = Video(self._source), time.time()
        for frame in video.frames(lambda: self._services.feed(match).camera.watcher.pace):
            # A file plays at its own speed.
            if self._stopping.wait(max(started + frame.time - time.time(), 0) * video.is_file):
                return False
            settings = matches.hands_free(self._services.db, match)
            if settings.camera != LAPTOP:
                self._services.stop_watching(match)
                return False
            self.latest = replace(frame, time=started + frame.time)
            self._services.feed(match).see(self.latest, settings.countdown)
        return video.is_file
