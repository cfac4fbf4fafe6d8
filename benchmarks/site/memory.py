"""The tab's own memory, as the system counts it. Nothing forces a collection."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks.site.browser import Visitor


class Tab:
    def __init__(self, visitor: Visitor) -> None:
        renderers = [each for each in visitor.processes() if "--type=renderer" in " ".join(each.cmdline())]
        self._process = max(renderers, key=_megabytes)
        self.peak = 0.0

    @property
    def megabytes(self) -> float:
        return _megabytes(self._process)

    @property
    def cpu_seconds(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Sets `peak` to the most that it holds meanwhile."""
        over, self.peak = threading.Event(), self.megabytes

        def watch() -> None:
            while not over.wait(0.01):
                with suppress(psutil.Error):
                    self.peak = max(self.peak, self.megabytes)

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        try:
            yield
        finally:
            over.set()
            watcher.join()


def _megabytes(process: psutil.Process) -> float:
    held = process.memory_info()
    return float(held.rss - held.shared) / 1e6
