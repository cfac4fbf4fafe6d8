"""Share work on many tiles among the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from companion.vision.frames import Array

CORES = min(os.cpu_count() or 1, 4)  # beyond four, the threads only wait for Python's lock
SMALLEST_SHARE = 10  # rows

_helpers = ThreadPoolExecutor(CORES, "cores")


def shared_out(task: Callable[[Array], Sequence[Array]], rows: Array) -> list[Array]:
    """The task's columns for all the rows. A whole share each is quicker than threads within a small network."""
    first, *rest = np.array_split(rows, max(1, min(CORES, len(rows) // SMALLEST_SHARE)))
    others = [_helpers.submit(task, share) for share in rest]
    return [np.concatenate(parts) for parts in zip(task(first), *(other.result() for other in others), strict=True)]
