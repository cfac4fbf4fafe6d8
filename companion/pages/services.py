"""What one server holds for all its tables."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from cachetools import TTLCache
from flask import current_app, request

from companion.game.tiles import Tiles
from companion.pages.host import Host
from companion.pages.language import _
from companion.pages.match.camera_feed import CameraFeed
from companion.pages.match.games import Games
from companion.pages.match.trouble import Trouble
from companion.problems import Problem
from companion.scorekeeper.kept_photos import KeptPhoto
from companion.store import decks, matches
from companion.store.database import Database
from companion.vision.deck import Deck
from companion.vision.known import Known
from companion.vision.reading import Reading
from companion.vision.teaching.lesson import Samples

P = ParamSpec("P")
T = TypeVar("T")
HOUR = 3600
MOST_CAMERAS = 16
ORIGINALS_BYTES = 48 * 2**20
LEARN = "learn"  # in place of a deck's id: recognise the deck, or learn it from the game


@dataclass
class Lesson:
    """A deck that needs more photos."""

    samples: list[Samples] = field(default_factory=list)
    missing: Problem | None = None


@dataclass(frozen=True)
class Check:
    deck: decks.KeptDeck
    reading: Reading
    photo: KeptPhoto
    # Of a photo that was taken in a game: which game, as it then was, and the tiles that it already had.
    match: str | None = None
    revision: int = 0
    board: Tiles = field(default_factory=dict)


@dataclass(frozen=True)
class Original:
    """A match's last photo, with what it was read by, for a problem report."""

    data: bytes
    deck: Deck
    known: Known


class Services:
    def __init__(self, db: Database, host: Host, model: Path | None) -> None:
        self.db, self.host, self.games = db, host, Games(db, model)
        self.memory = host.new_lock()  # guards the caches below
        self._feeds: TTLCache[str, CameraFeed] = TTLCache(MOST_CAMERAS, HOUR / 6)
        self.troubles: TTLCache[str, Trouble] = TTLCache(64, HOUR)
        self.lessons: TTLCache[str, Lesson] = TTLCache(8, HOUR)
        self.checks: TTLCache[str, Check] = TTLCache(40, 4 * HOUR)
        # An original can hold a place and a rack, so it never reaches the disk.
        self.originals: TTLCache[str, Original] = TTLCache(
            ORIGINALS_BYTES, HOUR, getsizeof=lambda kept: min(len(kept.data) + 2**20, ORIGINALS_BYTES)
        )

    def feed(self, match: str) -> CameraFeed:
        with self.memory:
            if not (feed := self._feeds.get(match)):
                # A camera that joins a game under way has not seen how any new tiles came there.
                feed = CameraFeed(self.games, self.host, match, bool(matches.load(self.db, match).sheet.match.board))
            self._feeds[match] = feed  # storing it again keeps it for longer
            return feed

    def stop_watching(self, match: str) -> None:
        """It holds a few whole frames."""
        with self.memory:
            self._feeds.pop(match, None)

    def feed_if_any(self, match: str) -> CameraFeed | None:
        with self.memory:
            return self._feeds.get(match)

    def trouble(self, match: str) -> Trouble:
        with self.memory:
            return self.troubles.setdefault(match, Trouble())

    def stamp(self, match: str) -> str:
        """Changes whenever the match, its camera's view or its need of rescue does."""
        feed, is_stuck = self.feed_if_any(match), self.trouble(match).needs_rescue
        return f"{matches.stamp(self.db, match)}.{feed.stamp if feed else ''}{'!' * is_stuck}"


def services() -> Services:
    return current_app.extensions["services"]  # type: ignore[no-any-return]


def host() -> Host:
    return services().host


def db() -> Database:
    return services().db


def new_deck_name() -> str:
    return _("Deck %(number)s", number=decks.count(db()) + 1)


def one_at_a_time(view: Callable[P, T]) -> Callable[P, T]:
    """For routes that read a photo."""

    @wraps(view)
    def queued(*args: P.args, **kwargs: P.kwargs) -> T:
        return host().in_turn((request.view_args or {}).get("match", ""), partial(view, *args, **kwargs))

    return queued
