"""The fact that makes sorting safe: every expression exists in every colour."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from companion.game.tiles import TRAITS
from companion.vision.frames import Array


def assign(costs: Array, other_trait: Array, reward: float) -> tuple[Array, float]:
    """The cheapest value of one trait for each tile, and the total cost.

    Among tiles that share the other trait, the first to take each value earns the reward.
    """
    labels, total = costs.argmin(1), 0.0
    for shared in np.unique(other_trait):
        rows = np.flatnonzero(other_trait == shared)
        further = np.repeat(costs[rows].min(1, keepdims=True), len(rows), 1)
        slots = np.column_stack([costs[rows] - reward, further])
        chosen = linear_sum_assignment(slots)[1]
        labels[rows] = np.where(chosen < TRAITS, chosen, labels[rows])
        total += slots[np.arange(len(rows)), chosen].sum()
    return labels, total


def count_distinct(same: Array) -> int:
    """How many groups are left once those that are the same as an earlier one are dropped."""
    kept: list[int] = []
    for group in range(len(same)):
        if not same[group, kept].any():
            kept.append(group)
    return len(kept)
