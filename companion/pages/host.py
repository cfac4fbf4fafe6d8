"""What the pages need of whatever runs them. As it stands, it is one device with one thread and no network."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol, TypeVar

from companion.vision.live.frames import Frame

T = TypeVar("T")


class Webcam(Protocol):
    latest: Frame | None


class Host:
    is_shared = False  # other devices can reach it, so they need keys
    in_browser = False  # its data lives in a browser's storage
    https_port: int | None = None
    own_certificate = False
    site_url: str | None = None  # where the site is published, for games' links to open there
    webcam: Webcam | None = None

    def answers_to(self, name: str) -> bool:
        return True

    def needs_https(self, name: str, address: str) -> bool:
        """Whether keys from that address, to that name of ours, may only come over HTTPS."""
        return False

    def link(self, base: str, path: str, key: str) -> str:
        """One that gives whoever opens it the key."""
        return f"{base}{path}?key={key}"

    def note_visitor(self, address: str) -> None:
        pass

    def url_for_others(self, url: str) -> str:
        """The address at which other devices find what this one finds at `url`."""
        return url

    def guess(self, address: str, attempt: Callable[[], T]) -> T:
        """Tries a typed code, unless there have been too many wrong ones."""
        return attempt()

    def in_turn(self, match: str, task: Callable[[], T]) -> T:
        """Runs work that decodes a photo or uses the networks, one task at a time for each match, and for none."""
        return task()

    def new_lock(self) -> AbstractContextManager[object]:
        """One that its holder may take again."""
        return nullcontext()
