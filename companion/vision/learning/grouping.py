"""Sort tiles by one trait into at most six groups, from the odds that each pair is alike and from what lines imply."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from scipy.special import logsumexp

from companion.game.tiles import TRAITS
from companion.vision.frames import Array

BARRED = 1e4  # outweighs any odds
SEVENTH = -12.0  # log odds of a group beyond the sixth


@dataclass(frozen=True)
class Ties:
    """For each pair of tiles, whether they must share the trait, and whether they must not."""

    same: Array
    different: Array

    @classmethod
    def none(cls, count: int) -> "Ties":
        return cls(np.eye(count, dtype=bool), np.zeros((count, count), bool))

    def plus(self, rows: Sequence[int], same: bool) -> "Ties":
        pairs = np.zeros_like(self.same)
        pairs[np.ix_(rows, rows)] = ~np.eye(len(rows), dtype=bool)
        return Ties(self.same | pairs, self.different) if same else Ties(self.same, self.different | pairs)

    @property
    def bundles(self) -> Array:
        """A number for each tile, shared by those that are tied together."""
        return np.asarray(connected_components(self.same, directed=False)[1])


def grouped(odds: Array, ties: Ties) -> Array:
    """Each tile's group. Bundles merge while they are alike on average, then each moves to the group that suits it."""
    bundles = ties.bundles
    members = np.eye(bundles.max() + 1)[bundles].T
    sums, bars, sizes = members @ odds @ members.T, members @ ties.different @ members.T, members.sum(1)
    labels, alive = bundles.copy(), list(range(len(members)))
    while len(alive) > 1:
        gains = (sums / np.outer(sizes, sizes) - BARRED * bars)[np.ix_(alive, alive)]
        np.fill_diagonal(gains, -np.inf)
        if gains.max() < 0 and len(alive) <= TRAITS:
            break
        kept, merged = (alive[index] for index in np.unravel_index(gains.argmax(), gains.shape))
        for table in (sums, bars):
            table[kept] += table[merged]
            table[:, kept] += table[:, merged]
        sizes[kept] += sizes[merged]
        labels[labels == merged] = kept
        alive.remove(merged)
    labels = np.unique(labels, return_inverse=True)[1]
    for bundle in members.astype(bool):
        pulls = _pulls(odds - BARRED * ties.different, labels, bundle)
        if pulls.max() > max(pulls[labels[bundle][0]], 0):
            labels[bundle] = pulls.argmax()
    return labels


def support(odds: Array, ties: Ties, labels: Array, tile: int, other: int) -> float:
    """Log odds that a tile, with whatever is tied to it, belongs in the group of another."""
    bundles = ties.bundles
    bundle = bundles == bundles[tile]
    if bundle[other]:
        return -SEVENTH
    pulls = _pulls(odds - BARRED * ties.different, labels, bundle)
    alone = 0 if np.isfinite(pulls).sum() < TRAITS else SEVENTH
    rivals = [alone, *np.delete(pulls, labels[other])]
    return float(np.clip(pulls[labels[other]] - logsumexp(rivals), SEVENTH, -SEVENTH))


def renumbered(labels: Array, recorded: Array) -> Array:
    """The groups under the numbers that most of their tiles had. A new tile's record is -1."""
    shared = np.eye(TRAITS)[labels].T @ (recorded[:, None] == np.arange(TRAITS))
    # New groups take the lowest free numbers.
    lowest_first = 1e-3 * np.isin(np.arange(TRAITS), labels)[:, None] * np.arange(TRAITS)
    return np.asarray(linear_sum_assignment(lowest_first - shared)[1][labels])


def _pulls(odds: Array, labels: Array, bundle: Array) -> Array:
    """The bundle's mean odds with the rest of each group."""
    counts = np.bincount(labels[~bundle], minlength=TRAITS)
    sums = np.bincount(labels[~bundle], odds[bundle][:, ~bundle].mean(0), TRAITS)
    return np.where(counts > 0, sums / counts.clip(1), -np.inf)
