"""The first play has no board to be found by, so it must be told from racks and spares."""

import numpy as np

from companion.arrays import Array
from companion.game.referee import HouseRules, judge
from companion.game.tiles import HAND, by_cell
from companion.vision.appearance.candidates import Candidates, likeliest
from companion.vision.deck import Deck
from companion.vision.detection.outlines import CLEAR_OUTLINE, LIKELY
from companion.vision.geometry.grid import Grid
from companion.vision.geometry.poses import steps_between
from companion.vision.photo import Photo
from companion.vision.reading import Reading

CLOSE_CALL = 1.0  # between the merits of two openings
OFF_CENTRE = 2  # tile sides; whoever photographs a play aims nearer to it than this


def openings(photo: Photo, seen: Candidates, found: list[Grid], odds: Array, rules: HouseRules) -> list[Grid]:
    """The group most like an opening: a legal line, flat, near the middle. Then any that is nearly as good."""

    def merit(grid: Grid) -> float:
        poses = seen.poses[list(grid.rows.values())]
        off_centre = np.abs(poses[..., 2].mean(0) / photo.size * 2 - 1).max()
        long, short = np.linalg.svd(poses[..., :2], compute_uv=False).mean(0)
        legal = judge({}, {cell: likeliest(odds[row])[0] for cell, row in grid.rows.items()}, rules).legal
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


def is_doubtful(photo: Photo, opening: Reading, everything: Candidates, deck: Deck) -> bool:
    """Whether it may be a knot in the wood, or a rack that was read because the true opening was not."""
    corners = np.array([opening.corners(tile[:2]) for tile in opening.play]) / photo.scale
    if deck.legend.learning and len(corners) == 1:
        # With no deck and no neighbour to be like, a thing has only its outline to speak for it.
        is_it = steps_between(everything.poses, corners.mean(1))[:, 0] < 0.5
        if not (everything.tileness[is_it] > CLEAR_OUTLINE).any():
            return True
    unread = everything.poses[(everything.tileness > CLEAR_OUTLINE) & (everything.presence < LIKELY), :, 2]
    side = np.linalg.norm(corners[0, 0] - corners[0, 1])
    nearest = np.linalg.norm(corners.mean(1) - photo.size / 2, axis=1).min()
    if nearest > OFF_CENTRE * side and not judge({}, by_cell(opening.play)).legal:
        return True
    return bool((np.linalg.norm(unread - photo.size / 2, axis=1) < nearest - side).any())
