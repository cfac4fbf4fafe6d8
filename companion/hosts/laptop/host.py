"""What a laptop supplies to the pages."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from typing import TypeVar
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from flask import abort
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from companion.hosts.laptop.network import OwnNames, in_url, is_loopback
from companion.pages.host import Host

T = TypeVar("T")
VISITORS_NOTED = 8
# One runs Python while the other runs a network. Each thread that decodes keeps a heap of its own, so no more.
READERS = 2
WRONG_CODES_EACH, WRONG_CODES_IN_ALL = RateLimitItemPerMinute(5), RateLimitItemPerMinute(40)


class Laptop(Host):
    is_shared = True

    def __init__(self, names: Iterable[str] = (), plain_http: bool = False) -> None:
        """`names` reach this computer, besides its own."""
        self.lan_url: str | None = None
        self._plain_http = plain_http
        self.visitors: set[str] = set()  # the addresses of other devices that have got through
        self._names, self._vision = OwnNames(names), ThreadPoolExecutor(READERS, "vision")
        self._turns, self._queueing = WeakValueDictionary[str, AbstractContextManager[bool]](), threading.Lock()
        self._wrong_codes, self._guessing = MovingWindowRateLimiter(MemoryStorage()), threading.Lock()

    def answers_to(self, name: str) -> bool:
        return name in self._names

    def needs_https(self, name: str, address: str) -> bool:
        is_this_computer = name == address or (is_loopback(name) and is_loopback(address))
        return not (self._plain_http or is_this_computer)

    def link(self, base: str, path: str, key: str) -> str:
        # A fragment is never sent. The plain page passes it on to the secure one.
        mark = "#" if self.needs_https(urlsplit(base).hostname or "", "127.0.0.1") else "?"
        return f"{base}{path}{mark}key={key}"

    def note_visitor(self, address: str) -> None:
        if len(self.visitors) < VISITORS_NOTED and not is_loopback(address):
            self.visitors.add(address)

    def url_for_others(self, url: str) -> str:
        """Over plain HTTP, where a page explains the browser's warning before it comes."""
        if not self.lan_url or is_loopback(name := urlsplit(url).hostname or ""):
            return self.lan_url or url
        return f"http://{in_url(name)}:{urlsplit(self.lan_url).port}"

    def guess(self, address: str, attempt: Callable[[], T]) -> T:
        limits = (WRONG_CODES_EACH, address), (WRONG_CODES_IN_ALL, "all")
        # One at a time, so that many sent together cannot slip under the limit.
        with self._guessing:
            if not all(self._wrong_codes.test(*limit) for limit in limits):
                abort(429)
            if not (opened := attempt()):
                for limit in limits:
                    self._wrong_codes.hit(*limit)
            return opened

    def in_turn(self, match: str, task: Callable[[], T]) -> T:
        if threading.current_thread().name.startswith("vision"):
            return task()
        with self._queueing:
            turn = self._turns.setdefault(match, threading.Lock())
        with turn:
            return self._vision.submit(copy_context().run, task).result()

    def new_lock(self) -> AbstractContextManager[object]:
        return threading.RLock()
