"""From photos of tiles laid face up to a deck."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.board import neighbours
from companion.game.tiles import COPIES, EVERY_TILE, FULL_BOX, TRAITS, Tile
from companion.problems import N_, Problem
from companion.vision.deck import PICTURE, Deck, Legend, blank_deck
from companion.vision.detection.outlines import LIKELY
from companion.vision.detection.squarer import square
from companion.vision.faces.moods import stood_upright
from companion.vision.faces.reader import compared
from companion.vision.faces.turning import one_way_up
from companion.vision.geometry.grid import grids
from companion.vision.geometry.lattice import as_points
from companion.vision.photo import Photo
from companion.vision.quality import ADVICE, flaw
from companion.vision.sighting import sight
from companion.vision.teaching.inks import inks_of, name_colours, redrawn
from companion.vision.teaching.sorting import Sorting, sort_tiles

MOST_INFERRED = 4
WHOLE_BOX = 90  # tiles in a photo, from which it is taken to show the whole box
MOST_PHOTOS = 12


class Samples(NamedTuple):
    """What one photo gives."""

    pictures: Array  # (tiles, PICTURE, PICTURE, 3)
    tokens: Array  # (tiles, ...)
    is_round: bool


class TooAlike(Problem):
    """Two groups of tiles, each in every colour, that seem to have one expression."""

    def __init__(self, count: int, picture: Array) -> None:
        message = N_(
            "I found %(count)s expressions, and a deck has 6. The two rows in the picture look the same to me."
            " If they differ, start again with a closer, sharper photo. If not, add the missing expression."
        )
        super().__init__(message, count=count)
        self.picture = picture  # a row of tiles for each group


def teach(photos: Iterable[Photo]) -> Deck:
    """Raises a `Problem` that says what is missing."""
    return sort_samples([samples_in(photo) for photo in photos])


def samples_in(photo: Photo) -> Samples:
    everything = sight(photo, blank_deck())
    if not len(seen := everything.tiles()):
        advice = flaw(seen.photo, everything.poses[everything.tileness > LIKELY])
        raise Problem(ADVICE[advice] if advice else N_("No tiles show in this photo. Lay them face up, in good light."))
    # Tiles that touch with hardly a seam are easily missed, but their rows show where to look.
    for grid in (grid for grid in grids(seen.poses, seen.is_round) if len(grid.rows) >= TRAITS):
        gaps = sorted({beside for cell in grid.rows for beside in neighbours(cell)} - grid.rows.keys())
        more = square(seen.photo, grid.lattice().poses_at(as_points(gaps)))
        seen = seen.plus(*more.only(more.tileness > LIKELY)[:2])
    seen = seen.studied().tiles()
    return Samples(seen.photo.cropper.cut(seen.poses, size=PICTURE), seen.tokens, seen.is_round)


def sort_samples(found: list[Samples]) -> Deck:
    pictures, is_round = np.concatenate([each.pictures for each in found]), found[0].is_round
    if len(pictures) < 2 * TRAITS:
        message = N_("I found %(count)s tiles. Lay out at least 36, face up: every expression in every colour.")
        raise Problem(message, count=len(pictures))
    photos = np.repeat(np.arange(len(found)) + 1, [len(each.tokens) for each in found])
    sorting = sort_tiles(compared(np.concatenate([each.tokens for each in found]), photos).odds)
    # A tile counts only if it is likelier than not to be of its row, and of its column.
    merits = sorting.own_fits.min(0)
    rows = {tile: np.flatnonzero(np.equal(sorting.values.T, tile).all(1) & (merits > 0)) for tile in EVERY_TILE}
    chosen = {tile: own[merits[own].argmax()] for tile, own in rows.items() if len(own)}
    sheet = blank_deck().pictures
    for expression in range(TRAITS):
        if colours := [colour for colour, own in chosen if own == expression]:
            sheet[colours, expression] = one_way_up(pictures[[chosen[Tile(c, expression)] for c in colours]], is_round)
    lost = tuple(tile for tile in EVERY_TILE if tile not in chosen)
    deck = Deck(replace(blank_deck().legend, shape="round" if is_round else "square", inferred=lost), sheet)
    _check(sorting, deck)
    order, names = name_colours(inks_of(deck))
    legend = Legend(
        names, shape=deck.legend.shape, inferred=tuple(t for t in EVERY_TILE if (order[t[0]], t[1]) in lost)
    )
    copies = np.reshape([len(own) for own in rows.values()], (TRAITS, TRAITS))[order]
    if len(found) == 1 and WHOLE_BOX <= copies.sum() <= FULL_BOX:
        legend = replace(legend, copies=tuple(map(tuple, copies.clip(0, COPIES).tolist())))
    return redrawn(stood_upright(Deck(legend, sheet[order])))


def _check(sorting: Sorting, deck: Deck) -> None:
    """Refuses a deck that does not hold together as six by six."""
    is_pictured = deck.legend.is_pictured
    if (count := sorting.count(1)) < TRAITS:
        for pair in np.argwhere(np.triu(sorting.same(1), 1)):
            if (shared := is_pictured[:, pair].all(1)).sum() > MOST_INFERRED:
                both = one_way_up(
                    np.concatenate(deck.pictures[shared][:, pair].swapaxes(0, 1)), deck.legend.shape == "round"
                )
                raise TooAlike(count, np.vstack([np.hstack(list(row)) for row in np.split(both, 2)]))
        message = N_("I found %(count)s expressions, and a deck has 6. Lay out every expression in every colour.")
        raise Problem(message, count=count)
    if (count := sorting.count(0)) < TRAITS:
        raise Problem(
            N_("I found %(count)s colours, and a deck has 6. Lay out every colour, in even light."), count=count
        )
    if len(deck.legend.inferred) > MOST_INFERRED or min(*is_pictured.sum(0), *is_pictured.sum(1)) < TRAITS / 2:
        message = N_("I found %(count)s of the 36 different tiles. Add a photo of the rest, or spread them out more.")
        raise Problem(message, count=int(is_pictured.sum()))
