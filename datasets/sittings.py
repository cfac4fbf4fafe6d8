"""What the reader is shown at once: part of one photo of a table, beside what some deck remembers."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from datasets.drawing import Array, pick
from datasets.tables import STRANGER

ROOM = 64  # crops in a sitting


class Sitting(NamedTuple):
    tables: Array  # (crops,): the table that each comes from
    rows: Array  # (crops,): its place in that table
    photos: Array  # (crops,): 0 if it is remembered, and 1 if it is in the photo
    names: Array  # (crops, 2): colour and expression, or below 0
    belongs: Array  # (crops,)


def sitting(rng: Generator, labels: list[Array], table: int) -> Sitting:
    """`labels` are those of `datasets.tables.stock`."""
    photos, names = labels[table][:, 0], labels[table][:, 1:]
    memory = pick(rng, ["none"] * 5 + ["learned"] * 7 + ["taught"] * 6 + ["another box"] * 2)
    photo = pick(rng, [1, 1, 2, 2, 3] + [0] * (2 if memory == "none" else memory == "learned"))
    tiles = rng.permutation(np.flatnonzero((photos == photo) & (names[:, 0] > STRANGER)))
    if len(tiles) and rng.random() < 0.2:
        trait = rng.integers(2)
        tiles = tiles[names[tiles, trait] == names[tiles[0], trait]]
    tiles = tiles[: pick(rng, [ROOM] * 7 + [int(rng.integers(1, 12))] * 4 + [0])]
    # A wide view of a patterned table holds more strangers than one small photo does.
    strangers = rng.permutation(np.flatnonzero((names[:, 0] == STRANGER) & ((photos == photo) | (rng.random() < 0.3))))
    shown = np.concatenate([tiles, strangers[: pick(rng, [ROOM, ROOM, 3, 1, not len(tiles)])]])[: ROOM * 3 // 4]

    source = int(rng.integers(len(labels))) if memory == "another box" else table
    theirs = labels[source]
    is_kept = (theirs[:, 1] > STRANGER) & ((theirs[:, 0] != photo) | (source != table))
    kept = rng.permutation(np.flatnonzero(is_kept & ((theirs[:, 0] == 0) | (memory == "learned"))))
    kept = kept[: {"none": 0, "learned": int(rng.integers(1, 6) ** 2)}.get(memory, ROOM)][: ROOM - len(shown)]
    is_ours = source == table or not len(kept)
    return Sitting(
        np.repeat([source, table], [len(kept), len(shown)]),
        np.concatenate([kept, shown]),
        np.repeat([0, 1], [len(kept), len(shown)]),
        np.concatenate([theirs[kept, 1:], names[shown] if is_ours else np.full((len(shown), 2), STRANGER)]),
        np.concatenate([np.ones(len(kept), bool), (names[shown, 0] > STRANGER) & is_ours]),
    )
