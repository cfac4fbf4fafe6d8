"""The deck that a game has shown so far: a picture of each tile that is on the table."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np
from scipy.special import logit

from companion.game.tiles import EVERY_TILE, TRAITS, Tiles
from companion.problems import Problem
from companion.vision.crops import CROP
from companion.vision.deck import PICTURE, Deck, Legend, Shape
from companion.vision.frames import Array, frames_of
from companion.vision.learning.likeness import matched
from companion.vision.photo import Photo
from companion.vision.reader import angles_for, describe_turned
from companion.vision.reading import Outline
from companion.vision.sighting import LIKELY, outlines
from companion.vision.squarer import square
from companion.vision.swatches import shrunk, turned
from companion.vision.teaching.expressions import way_up
from companion.vision.teaching.mending import inks_of, redrawn
from companion.vision.teaching.palette import name_colours

SHOWING = 0.1  # tileness below which something hides a tile


def blank_deck() -> Deck:
    unknown = np.full((PICTURE, PICTURE, 3), 222, np.uint8)
    cv2.putText(unknown, "?", (31, 69), cv2.FONT_HERSHEY_SIMPLEX, 2, (110, 110, 110), 4, cv2.LINE_AA)
    legend = Legend(tuple(f"c{number + 1}" for number in range(TRAITS)), inferred=EVERY_TILE, learning=True)
    return Deck(legend, np.tile(unknown, (TRAITS, TRAITS, 1, 1, 1)))


def with_a_specimen(deck: Deck, photo: Photo) -> Deck:
    """A blank deck starts with the likeliest tile near the photo's middle, so that the rest can be its kin."""
    if deck.legend.pictured:
        return deck
    photo, found = outlines(photo)
    crops = photo.cropper.cut(found.frames)
    off_centre = np.abs(found.frames[..., 2] / photo.size * 2 - 1).max(1)
    merit = logit(found.tileness.clip(1e-3, 1 - 1e-4)) + matched(crops, crops).box.diagonal() - 6 * off_centre
    if not len(merit) or found.tileness[best := merit.argmax()] < LIKELY:
        return deck
    pictures = deck.pictures.copy()
    pictures[EVERY_TILE[0]] = photo.cropper.cut(found.frames[[best]], size=PICTURE)[0]
    shape: Shape = "round" if found.roundness[best] > LIKELY else "square"
    return Deck(replace(deck.legend, shape=shape, inferred=EVERY_TILE[1:]), pictures)


def learned(deck: Deck, photo: Photo, shown: Iterable[Outline], table: Tiles) -> Deck:
    """Takes each tile's most typical copy in the photo. A tile that does not show keeps its old picture."""
    shown = [outline for outline in shown if outline.cell in table]
    frames = frames_of(np.reshape([outline.corners for outline in shown], (-1, 4, 2)) / photo.scale - 0.5)
    _, tileness, roundness = square(photo, frames)
    if not (rows := np.flatnonzero(tileness > SHOWING)).size:
        return deck
    is_round, tiles = bool(np.median(roundness[rows]) > LIKELY), [table[shown[row].cell] for row in rows]
    crops, pictures = photo.cropper.cut(frames[rows], size=PICTURE), blank_deck().pictures
    pictured = set(deck.legend.pictured) & set(table.values())
    for tile in pictured:
        pictures[tile] = deck.pictures[tile]
    for expression in {tile.expression for tile in tiles}:
        alike = [row for row, tile in enumerate(tiles) if tile.expression == expression]
        upright, typicality = _upright(crops[alike], angles_for(is_round))
        for index in np.argsort(typicality):
            pictures[tiles[alike[index]]] = upright[index]
    unseen = tuple(tile for tile in EVERY_TILE if tile not in pictured and tile not in tiles)
    return Deck(replace(deck.legend, shape="round" if is_round else "square", inferred=unseen), pictures)


def finished(deck: Deck) -> Deck:
    """A deck like a taught one, if the game showed enough to draw the rest. Otherwise the deck as it is."""
    try:
        whole = redrawn(Deck(replace(deck.legend, learning=False), deck.pictures))
    except Problem:
        return deck
    order, names = name_colours(inks_of(whole) / 255)
    return Deck(replace(whole.legend, colours=tuple(names[order.index(c)] for c in range(TRAITS))), whole.pictures)


def _upright(crops: Array, angles: Array) -> tuple[Array, Array]:
    """Faces of one expression, all the same way up, and how like the rest each is."""
    descriptions = describe_turned(shrunk(crops, CROP), angles)
    likeness = descriptions @ descriptions[:, 0].T
    typicality = likeness.max(1).mean(1)
    turns = angles[likeness[:, :, typicality.argmax()].argmax(1)]
    return turned(crops, turns + way_up(turned(crops, turns), angles)), typicality
