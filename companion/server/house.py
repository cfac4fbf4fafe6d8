"""What one server holds for all its tables."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from cachetools import TTLCache
from flask import current_app

from companion.problems import Problem
from companion.server.attempts import Attempts
from companion.server.network import OwnNames
from companion.store import decks
from companion.store.database import Database
from companion.store.photos import KeptPhoto
from companion.vision.deck import Deck
from companion.vision.reading import Reading
from companion.vision.teaching.lesson import Samples
from companion.vision.tuned import fingerprint, tuned_for, with_model
from companion.vision.turn import Known

P = ParamSpec("P")
T = TypeVar("T")
HOUR = 3600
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
        self._tuned = {tuned_for(model): model} if model else {}
        self.db, self.names, self.attempts = db, OwnNames(hosts), Attempts()
        self.vision = ThreadPoolExecutor(1, "vision")
        self.memory = threading.Lock()  # guards the caches below
        self.lessons: TTLCache[str, Lesson] = TTLCache(8, HOUR)
        self.checks: TTLCache[str, Check] = TTLCache(40, 4 * HOUR)
        self.answers: TTLCache[tuple[str, str], bytes] = TTLCache(500, HOUR)
        # For problem reports. An original can hold a place and a rack, so it never reaches the disk.
        self.originals: TTLCache[str, tuple[bytes, Known]] = TTLCache(
            ORIGINALS_BYTES, HOUR, getsizeof=lambda kept: min(len(kept[0]), ORIGINALS_BYTES)
        )

    def deck_to_read_with(self, deck_id: str) -> Deck:
        deck = decks.load(self.db, deck_id).deck
        return with_model(deck, model) if self._tuned and (model := self._tuned.get(fingerprint(deck))) else deck


def house() -> House:
    return current_app.extensions["house"]  # type: ignore[no-any-return]


def db() -> Database:
    return house().db


def one_at_a_time(view: Callable[P, T]) -> Callable[P, T]:
    """For routes that read a photo. The networks use every core, and each thread that decodes keeps its own heap."""

    @wraps(view)
    def queued(*args: P.args, **kwargs: P.kwargs) -> T:
        return house().vision.submit(copy_context().run, partial(view, *args, **kwargs)).result()

    return queued
