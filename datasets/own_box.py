"""Examples of one real box: scenes made of its deck's crops, and the kept photos of its games."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from companion.game.tiles import Tile
from companion.store import matches, photos
from companion.store.database import Database
from companion.vision.crops import Cropper
from companion.vision.deck import Deck
from companion.vision.detection import finder
from companion.vision.faces.tuned import TILE_PIXELS as NAMED_AT
from companion.vision.geometry.poses import moved, poses_of, rotations, steps_between
from companion.vision.photo import Photo, open_photo
from companion.vision.sighting import likeliest, sight
from datasets.decks import DrawnDeck
from datasets.drawing import Array, rounded_square
from datasets.training import training_scenes

MOST_STRANGERS = 6  # from one picture
MOST_PHOTOS = 250  # so that tuning still ends in time
SURE = 0.95  # the chance that a label is right
HELD_BACK = 5  # one game, or with a single game one photo, in this many


@dataclass(frozen=True)
class Example:
    pixels: Array
    tiles: list[Tile]
    poses: Array


def cut_deck(deck: Deck, rng: Generator) -> DrawnDeck:
    """A crop does not show the card's thickness or gloss, so those vary."""
    is_round, edge = deck.legend.shape == "round", np.median(deck.pictures[:, :, 5], (0, 1, 2))
    thickness = rng.uniform(0.02, 0.08) if rng.random() < 0.6 else rng.uniform(0.1, 0.35)
    outline = rounded_square(1 if is_round else rng.uniform(0.02, 0.15))
    return DrawnDeck("cut", {}, deck.pictures, outline, is_round, thickness, edge * 0.8, edge, rng.uniform(0, 1))


def scenes(deck: Deck, seed: int, size: int = 320, tile_pixels: tuple[int, int] = (30, 70)) -> Iterator[Example]:
    for scene, _ in training_scenes(seed, size, tile_pixels, lambda rng: cut_deck(deck, rng)):
        poses = poses_of(np.array(list(scene.corners.values())).reshape(-1, 4, 2))
        yield Example(scene.photo, [Tile(piece.colour, piece.expression) for piece in scene.corners], poses)


def kept_photos(db: Database, deck: Deck) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those held back. The reader labels them, whatever deck their game was played with."""
    games, left = [], MOST_PHOTOS
    for (match,) in db.run("SELECT id FROM matches WHERE NOT binned AND NOT sample ORDER BY started DESC"):
        paths = [photos.path(db, match, name) for name in matches.load(db, match).sheet.photos]
        paths = sorted(filter(Path.is_file, paths), key=lambda path: path.stat().st_mtime_ns)
        if found := list(islice(filter(None, (_labelled(open_photo(path), deck) for path in paths)), left)):
            games.append(found)
            left -= len(found)
    groups = games if len(games) > 1 else [[example] for game in games for example in game]
    return (
        [example for index, group in enumerate(groups) if index % HELD_BACK != 1 for example in group],
        [example for group in groups[1::HELD_BACK] for example in group],
    )


def _labelled(photo: Photo, deck: Deck) -> Example | None:
    """Nothing, unless the reader is sure of every tile: one with no label would be learned as part of the table."""
    seen = sight(photo, deck).tiles().studied()
    if not len(seen) or (seen.odds.max((1, 2)) * seen.presence).min() < SURE or seen.fits.max(2).min() < 0:
        return None
    return Example(seen.photo.pixels, [likeliest(odds)[0] for odds in seen.odds], seen.poses)


def windows(rng: Generator, example: Example, is_round: bool, side: int) -> tuple[Array, Array]:
    """Each tile straightened about as well as the squarer would, in a square of that side; and its names.

    Then whatever else the finder half believes in, with -1 for names.
    """
    boxes = finder.boxes(example.pixels, least=0.02)[0]
    strangers = boxes[steps_between(example.poses, boxes[..., 2]).min(0, initial=1) > 0.6][:MOST_STRANGERS]
    count = len(poses := np.concatenate([example.poses, strangers]))
    warps = (np.eye(2) + rng.normal(0, 0.03, (count, 2, 2))) @ rotations(rng.uniform(0, 6.3, count) * is_round)
    poses = moved(poses, warps * np.exp(rng.normal(0, 0.03, (count, 1, 1))), rng.normal(0, 0.03, (count, 2)))
    names = np.array([*example.tiles, *[(-1, -1)] * len(strangers)], int).reshape(-1, 2)
    return Cropper(example.pixels).cut(poses, side / NAMED_AT, side), names
