"""Sort unnamed tiles into six colours by six expressions. That every pair exists is what makes it safe."""

from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.faces.grouping import grouped
from companion.vision.numerics import cheapest_pairing

EVERY_PAIR = 4.0  # log odds that a tile will give up, to fill a pair that would otherwise be missing
DISTINCT = 1.0  # log odds by which two groups' tiles must prefer their own, or they are one group cut in two


class Sorting(NamedTuple):
    values: Array  # (2, tiles): colour and expression
    fits: Array  # (2, tiles, TRAITS): each tile's mean log odds with the other tiles of each value

    @property
    def own_fits(self) -> Array:
        return np.take_along_axis(self.fits, self.values[..., None], 2)[..., 0]

    def same(self, trait: int) -> Array:
        """(TRAITS, TRAITS): whether two groups are really one. An empty group is the same as any."""
        values, leads = self.values[trait], self.own_fits[trait, :, None] - self.fits[trait]
        gaps = np.array(
            [np.median(leads[values == v], 0) if v in values else [-np.inf] * TRAITS for v in range(TRAITS)]
        )
        # Two like groups that never meet in the other trait were parted only to make up the six.
        has = np.eye(TRAITS)[values].T @ np.eye(TRAITS)[self.values[1 - trait]] > 0
        between = np.eye(TRAITS)[values].T @ self.fits[trait]
        return np.asarray((gaps + gaps.T < 2 * DISTINCT) | (~(has @ has.T) & (between + between.T > 0)))

    def count(self, trait: int) -> int:
        """Of the values that differ, leaving out any that one stray thing makes up."""
        same, kept = self.same(trait), list[int]()
        for value in range(TRAITS):
            if len(set(self.values[1 - trait, self.values[trait] == value])) > 1 and not same[value, kept].any():
                kept.append(value)
        return len(kept)


def sort_tiles(odds: Array) -> Sorting:
    """`odds` is (2, tiles, tiles). It starts from all the tiles, and from each row or column as the pattern."""
    rough = np.stack([grouped(each, alike=np.inf) for each in odds])
    starts = [rough]
    for trait, value in np.ndindex(2, TRAITS):
        if len(rows := np.flatnonzero(rough[1 - trait] == value)) >= TRAITS:
            members = np.eye(TRAITS)[grouped(odds[trait][np.ix_(rows, rows)], alike=np.inf)]
            starts.append(rough.copy())
            starts[-1][trait] = _assigned(odds[trait][:, rows] @ members / members.sum(0), rough[1 - trait])
    settled = [_settled(odds, start) for start in {start.tobytes(): start for start in starts}.values()]
    return max(settled, key=lambda each: each.own_fits.sum() + EVERY_PAIR * len(set(zip(*each.values, strict=True))))


def _settled(odds: Array, values: Array) -> Sorting:
    for _ in range(TRAITS):
        before = values.copy()
        for trait in (0, 1):
            values[trait] = _assigned(_fits(odds[trait], values[trait]), values[1 - trait])
        if (values == before).all():
            break
    return Sorting(values, np.stack([_fits(*pair) for pair in zip(odds, values, strict=True)]))


def _fits(odds: Array, values: Array) -> Array:
    members, others = np.eye(TRAITS)[values], 1 - np.eye(len(values))
    return np.asarray((odds * others) @ members / (others @ members).clip(1))


def _assigned(fits: Array, other_trait: Array) -> Array:
    """Each tile's best value, when among those that share the other trait the first to take a value earns more."""
    values = fits.argmax(1)
    for rows in (np.flatnonzero(other_trait == shared) for shared in np.unique(other_trait)):
        if len(set(values[rows])) < TRAITS:
            # A value may also go untaken, at no cost.
            costs = np.column_stack([fits[rows].max(1) - fits[rows].T - EVERY_PAIR, np.zeros((TRAITS, TRAITS))])
            takers = cheapest_pairing(costs)
            values[rows[takers[takers < len(rows)]]] = np.flatnonzero(takers < len(rows))
    return np.asarray(values)
