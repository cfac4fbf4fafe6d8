"""What one server holds for all its tables."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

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
        # One photo at a time: the networks use every core, and a decoded photo is large.
        self.vision = threading.Lock()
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
