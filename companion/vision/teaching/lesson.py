"""From photos of tiles laid face up to a deck."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.board import neighbours
from companion.game.tiles import COPIES, FULL_BOX, TRAITS, Tile
from companion.problems import N_, Problem
from companion.vision.appearance.embeddings import angles_for
from companion.vision.appearance.swatches import Swatches
from companion.vision.deck import PICTURE, Deck, Legend
from companion.vision.detection.finder import best_of_each
from companion.vision.detection.outlines import CLEAR_OUTLINE, LIKELY, outlines
from companion.vision.detection.squarer import Squared, square
from companion.vision.faces.moods import stood_upright
from companion.vision.geometry.grid import grids
from companion.vision.geometry.lattice import as_points
from companion.vision.geometry.poses import sizes_of
from companion.vision.photo import Photo
from companion.vision.quality import ADVICE, flaw
from companion.vision.teaching.expressions import Faces
from companion.vision.teaching.mending import redrawn
from companion.vision.teaching.palette import name_colours, sort_colours, too_few_colours

PAIRS = TRAITS * TRAITS
MOST_INFERRED = 4
FEWEST_TILES = 12  # with fewer, there is no telling what is missing
WHOLE_BOX = 90  # tiles in a photo, from which it is taken to show the whole box
MOST_PHOTOS = 12
ODD_SIZE = 1.7  # times larger or smaller than the photo's usual tile


class Samples(NamedTuple):
    """What one photo gives."""

    pictures: Array  # (tiles, PICTURE, PICTURE, 3)
    tileness: Array  # (tiles,)
    roundness: Array  # (tiles,)


def teach(photos: Iterable[Photo]) -> Deck:
    """Raises a `Problem` that says what is missing."""
    return sort_samples([samples_in(photo) for photo in photos])


def sort_samples(found: list[Samples]) -> Deck:
    pictures, tileness, roundness = (np.concatenate(column) for column in zip(*found, strict=True))
    if len(pictures) < FEWEST_TILES:
        message = N_("I found %(count)s tiles. Lay out at least 36, face up: every expression in every colour.")
        raise Problem(message, count=len(pictures))
    is_round = _are_round(roundness, tileness)
    faces = Faces(pictures, angles_for(is_round), tileness)
    # Each trait helps to sort the other: rough expressions show where the colour is, and colours then part the rest.
    faces.sort_within(sort_colours(_swatches(faces.one_way_up(), faces.expressions, is_round), faces.expressions)[0])
    pictures, expressions = faces.one_way_up(), faces.expressions
    swatches = _swatches(pictures, expressions, is_round)
    colours, misfits = sort_colours(swatches, expressions)
    if (count := sum(len(set(expressions[colours == colour])) > 1 for colour in range(TRAITS))) < TRAITS:
        raise too_few_colours(count)
    order, names = name_colours(np.array([np.median(swatches[colours == c, 0], 0) for c in range(TRAITS)]))
    sheet, copies = np.zeros((TRAITS, TRAITS, PICTURE, PICTURE, 3), np.uint8), np.zeros((TRAITS, TRAITS), int)
    for colour, expression in product(range(TRAITS), repeat=2):
        rows = np.flatnonzero((colours == order[colour]) & (expressions == expression))
        copies[colour, expression] = len(rows)
        if len(rows):
            sheet[colour, expression] = pictures[rows[misfits[rows].argmin()]]
    lost = tuple(Tile(int(colour), int(expression)) for colour, expression in np.argwhere(copies == 0))
    if len(lost) > MOST_INFERRED or ((copies > 0).sum(0) < 3).any():
        message = N_("I found %(count)s of the 36 different tiles. Add a photo of the rest, or spread them out more.")
        raise Problem(message, count=PAIRS - len(lost))
    legend = Legend(names, shape="round" if is_round else "square", inferred=lost)
    if len(found) == 1 and WHOLE_BOX <= copies.sum() <= FULL_BOX:
        legend = replace(legend, copies=tuple(map(tuple, copies.clip(0, COPIES).tolist())))
    return redrawn(stood_upright(Deck(legend, sheet)))


def _are_round(roundness: Array, tileness: Array) -> bool:
    """By the surer half, since the squares of a printed cloth can be as many as the tiles."""
    return bool(np.median(roundness[tileness >= np.median(tileness)]) > LIKELY)


def _swatches(pictures: Array, expressions: Array, is_round: bool) -> Array:
    present, labels = np.unique(expressions, return_inverse=True)
    return Swatches([pictures[expressions == each] for each in present], is_round).measure(pictures, labels)


def samples_in(photo: Photo) -> Samples:
    photo, found = outlines(photo)
    kept = found.tileness > 0.3
    if not kept.any():
        advice = flaw(photo, found.poses)
        raise Problem(ADVICE[advice] if advice else N_("No tiles show in this photo. Lay them face up, in good light."))
    found = _with_missed_tiles(photo, found.only(kept))
    sizes = sizes_of(found.poses)
    kept = np.abs(np.log(sizes / np.median(sizes))) < np.log(ODD_SIZE)
    return Samples(photo.cropper.cut(found.poses[kept], size=PICTURE), found.tileness[kept], found.roundness[kept])


def _with_missed_tiles(photo: Photo, found: Squared) -> Squared:
    """Tiles that touch with hardly a seam are easily missed, but their rows show where to look."""
    for grid in grids(found.poses, is_round=_are_round(found.roundness, found.tileness)):
        if len(grid.rows) >= TRAITS:
            gaps = sorted({beside for cell in grid.rows for beside in neighbours(cell)} - grid.rows.keys())
            more = square(photo, grid.lattice().poses_at(as_points(gaps)))
            clear = more.tileness > CLEAR_OUTLINE
            found = Squared(*(np.concatenate([old, new[clear]]) for old, new in zip(found, more, strict=True)))
    kept = best_of_each(found.poses, found.tileness)
    return found.only(kept)
