"""What one server holds for all its tables."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from cachetools import TTLCache
from flask import current_app

from companion.problems import Problem
from companion.server.attempts import Attempts
from companion.server.network import OwnNames
from companion.server.photo_reader import PhotoReader
from companion.server.watched_match import WatchedMatch
from companion.store.database import Database
from companion.store.photos import KeptPhoto
from companion.vision.known import Known
from companion.vision.reading import Reading
from companion.vision.teaching.lesson import Samples

P = ParamSpec("P")
T = TypeVar("T")
HOUR = 3600
MOST_CAMERAS = 16
ORIGINALS_BYTES = 48 * 2**20


@dataclass
class Lesson:
    """A deck that needs more photos."""

    samples: list[Samples] = field(default_factory=list)
    missing: Problem | None = None


@dataclass(frozen=True)
class Check:
    deck: str
    reading: Reading
    photo: KeptPhoto


class House:
    def __init__(self, db: Database, hosts: Iterable[str], model: Path | None) -> None:
        self.db, self.names, self.attempts = db, OwnNames(hosts), Attempts()
        self.photo_reader = PhotoReader(db, model)
        self.visitors: set[str] = set()  # the addresses of other devices that have got through
        self.memory = threading.Lock()  # guards the caches below
        self.watched_matches: TTLCache[str, WatchedMatch] = TTLCache(MOST_CAMERAS, HOUR / 6)
        self.lessons: TTLCache[str, Lesson] = TTLCache(8, HOUR)
        self.checks: TTLCache[str, Check] = TTLCache(40, 4 * HOUR)
        self.answers: TTLCache[tuple[str, str], bytes] = TTLCache(500, HOUR)
        # For problem reports. An original can hold a place and a rack, so it never reaches the disk.
        self.originals: TTLCache[str, tuple[bytes, Known]] = TTLCache(
            ORIGINALS_BYTES, HOUR, getsizeof=lambda kept: min(len(kept[0]), ORIGINALS_BYTES)
        )

    def watched(self, match: str) -> WatchedMatch:
        with self.memory:
            # Storing it again keeps it for longer.
            self.watched_matches[match] = self.watched_matches.get(match) or WatchedMatch(
                self.db, self.photo_reader, match
            )
            return self.watched_matches[match]

    def stop_watching(self, match: str) -> None:
        """It holds a few whole frames."""
        with self.memory:
            self.watched_matches.pop(match, None)

    def watched_if_any(self, match: str) -> WatchedMatch | None:
        with self.memory:
            return self.watched_matches.get(match)


def house() -> House:
    return current_app.extensions["house"]  # type: ignore[no-any-return]


def db() -> Database:
    return house().db


def one_at_a_time(view: Callable[P, T]) -> Callable[P, T]:
    """For routes that read a photo."""

    @wraps(view)
    def queued(*args: P.args, **kwargs: P.kwargs) -> T:
        return house().photo_reader.run(partial(view, *args, **kwargs))

    return queued
