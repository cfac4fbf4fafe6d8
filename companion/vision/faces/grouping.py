"""Sort tiles by one trait into at most six groups, from the odds that each pair is alike and from what lines imply."""

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.faces.naming import BARRED
from companion.vision.numerics import cheapest_pairing


def bundled(tied: Array) -> Array:
    """A number for each tile, shared by those that (tiles, tiles) ties together, directly or not."""
    lowest = np.arange(len(tied))
    while ((reached := np.where(tied, lowest, lowest[:, None]).min(1)) < lowest).any():
        lowest = reached
    return np.asarray(np.unique(lowest, return_inverse=True)[1])


def grouped(odds: Array, bundles: Array | None = None, apart: Array | None = None, alike: float = 0) -> Array:
    """Each tile's group. The most alike on average merge, until six are left and none has odds of `alike`.

    Tiles with one number in `bundles` start together, and those that must stay `apart` merge last.
    """
    groups = np.arange(len(odds)) if bundles is None else bundles
    members = np.eye(groups.max() + 1)[groups].T
    sums, sizes = members @ odds @ members.T, members.sum(1)
    bars = np.zeros_like(sums) if apart is None else BARRED * members @ apart @ members.T
    np.fill_diagonal(bars, np.inf)
    means = sums / np.outer(sizes, sizes) - bars
    for left in range(len(members), 1, -1):
        kept, merged = np.unravel_index(means.argmax(), means.shape)
        if left <= TRAITS and means[kept, merged] < alike:
            break
        for table in (sums, bars):
            table[kept] += table[merged]
            table[:, kept] += table[:, merged]
        sizes[kept] += sizes[merged]
        groups = np.where(groups == merged, kept, groups)
        bars[merged] = bars[:, merged] = np.inf
        means[merged] = means[:, merged] = -np.inf
        means[kept] = means[:, kept] = sums[kept] / (sizes[kept] * sizes) - bars[kept]
    return np.asarray(np.unique(groups, return_inverse=True)[1])


def renumbered(groups: Array, recorded: Array) -> Array:
    """The groups under the numbers that most of their tiles had. A new tile's record is -1."""
    shared = np.eye(TRAITS)[groups].T @ (recorded[:, None] == np.arange(TRAITS))
    # New groups take the lowest free numbers.
    lowest_first = 1e-3 * np.isin(np.arange(TRAITS), groups)[:, None] * np.arange(TRAITS)
    return np.asarray(cheapest_pairing(lowest_first - shared)[groups])
