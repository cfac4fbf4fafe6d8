"""From the odds that pairs of tiles share a trait, to which of its six values each tile has."""

from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.numerics import chances

UNLIKE_ALL = (
    -4.0
)  # log odds that a tile of a value looks like none of its fellows, for a reason that no network foresaw
STUDIED = 1.25  # the reader was trained on single glances, and its odds from four are too timid by about this much
BARRED = 1e4  # outweighs any odds
BEAM, NEGLIGIBLE = 128, 1e-5  # namings kept, and the share of the best one's weight below which one is dropped
_ONE_HOT = np.vstack([np.eye(TRAITS), np.zeros(TRAITS)])  # -1 is no value


class Namings(NamedTuple):
    """Ways to name one trait of some tiles, the likeliest first."""

    values: Array  # (ways, tiles)
    chances: Array  # (ways,)

    def of_each(self) -> Array:
        """(tiles, TRAITS) of chances."""
        return np.asarray(np.tensordot(self.chances, _ONE_HOT[self.values], 1))


def fits(odds: Array, values: Array) -> Array:
    """(tiles, others) and each other's value give (tiles, TRAITS) of log odds. A value that none has gets even odds."""
    members = _ONE_HOT[values]
    return _fits(odds @ members, members.sum(0))


def namings(
    odds: Array, values: Array, bundles: list[Array], priors: Array | None = None, apart: Array | None = None
) -> Namings:
    """Names each bundle of tiles in turn, by the tiles that have `values` and by the bundles before it.

    `odds` and `apart` are (tiles, tiles). `priors` are log odds, (bundles, TRAITS).
    """
    members, values = np.zeros((len(bundles), len(values))), values.copy()
    for member, bundle in zip(members, bundles, strict=True):
        member[bundle], values[bundle] = 1, -1
    sizes, named = members.sum(1), _ONE_HOT[values]
    pulls = np.stack([members @ odds / sizes[:, None], np.zeros_like(members) if apart is None else members @ apart])
    by_named, by_bundle = pulls @ named, pulls @ members.T
    ways, logs = np.zeros((1, 0), int), np.zeros(1)
    for index in range(len(bundles)):
        earlier = _ONE_HOT[ways]
        sums, bars = (by_named[part, index] + by_bundle[part, index, :index] @ earlier for part in (0, 1))
        counts = named.sum(0) + sizes[:index] @ earlier
        steps = _fits(sums, counts) - BARRED * (bars > 0) + (0 if priors is None else priors[index])
        # Unused values differ only in number, so the first stands for them all.
        unused = np.cumsum(counts == 0, 1)
        steps += np.where(counts > 0, 0, np.where(unused == 1, np.log(unused[:, -1:].clip(1)), -np.inf))
        longer = (logs[:, None] + steps).ravel()
        kept = np.argsort(-longer, kind="stable")[:BEAM]
        kept = kept[longer[kept] > longer[kept[0]] + np.log(NEGLIGIBLE)]
        ways, logs = np.column_stack([ways[kept // TRAITS], kept % TRAITS]), longer[kept]
    return Namings(np.where(members.any(0), ways @ members, values).astype(int), chances(-logs))


def _fits(sums: Array, counts: Array) -> Array:
    """A tile that is unlike all six values must not be sure of the least unlike."""
    means = STUDIED * sums / np.maximum(counts, 1)
    return np.where((counts > 0).all(-1, keepdims=True), np.logaddexp(means, UNLIKE_ALL), means)
