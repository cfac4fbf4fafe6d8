"""The first play has no board to be found by, so it must be told from racks and spares."""

from collections.abc import Iterator

import numpy as np

from companion.game.referee import judge
from companion.game.tiles import HAND, Tiles
from companion.vision.decide.cell_map import CellMap
from companion.vision.decide.doubts import UNSEEN, Doubt
from companion.vision.geometry.grid import Grid
from companion.vision.geometry.poses import steps_between
from companion.vision.reading import Question
from companion.vision.sighting import Sighting

CLOSE_CALL = 1.0  # between the merits of two openings
OFF_CENTRE = 2  # tile sides; whoever photographs a play aims nearer to it than this


def openings(seen: Sighting, found: list[Grid]) -> list[Grid]:
    """The group most like an opening: a legal line, flat, near the middle. Then any that is nearly as good."""

    def merit(grid: Grid) -> float:
        poses = seen.poses[rows := list(grid.rows.values())]
        off_centre = np.abs(poses[..., 2].mean(0) / seen.photo.size * 2 - 1).max()
        long, short = np.linalg.svd(poses[..., :2], compute_uv=False).mean(0)
        shares_a_trait = seen.comparison.odds[:, rows][:, :, rows].min((1, 2)).max() > 0
        legal = shares_a_trait and len(rows) <= HAND and not np.ptp(list(grid.rows), axis=0).all()
        bulk = len(poses) > HAND  # more than any rack: a game already under way
        return float(1.2 * legal + 0.8 * (len(poses) > 1) + 3 * bulk - 4 * off_centre - 3 * (1 - short / long))

    ranked = sorted(((merit(grid), grid) for grid in found), key=lambda pair: -pair[0])
    return [_as_seen(grid) for worth, grid in ranked if worth > ranked[0][0] - CLOSE_CALL]


def _as_seen(grid: Grid) -> Grid:
    """Numbered from the photo's top left, so that the page shows the board the way up that it was first seen."""
    across = grid.poses[list(grid.rows.values()), :, 0].mean(0)
    upright = grid.renumbered(round(float(np.arctan2(across[1], across[0])) / (np.pi / 2)) % 4, (0, 0))
    top, left = min(upright.rows)
    return upright.renumbered(0, (-top, -left))


def about_the_opening(cell_map: CellMap, play: Tiles) -> Iterator[Doubt]:
    """Tiles far from the middle that make no line may be a rack, read because the true opening was not."""
    poses, seen = cell_map.poses_at(play), cell_map.seen
    if len(play) == 1 and not seen.deck.legend.pictured:
        # With no deck and no neighbour to be like, a knot in the wood differs from a token only in its outline.
        [(cell, tile)] = play.items()
        yield Doubt(1 - float(seen.tileness[cell_map.found[cell]]), Question("presence", (cell,), (tile,)))
    if play and steps_between(poses, seen.photo.size[None] / 2).min() > OFF_CENTRE and not judge({}, play).legal:
        yield Doubt(UNSEEN, Question("presence", (min(play),), (play[min(play)],)))
