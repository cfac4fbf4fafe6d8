"""Examples of one real box, in 36 classes: scenes made of its deck's crops, and the kept photos of its games."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import cv2
import numpy as np
from joblib import Parallel, delayed
from numpy.random import Generator
from tqdm import tqdm

from companion.game.tiles import TRAITS, Tile
from companion.store import matches, photos
from companion.store.database import Database
from companion.vision.deck import Deck
from companion.vision.geometry.poses import poses_of, rotations, sizes_of
from companion.vision.photo import Photo, open_photo
from companion.vision.sighting import likeliest, sight
from datasets import scene_set
from datasets.decks import DrawnDeck
from datasets.drawing import Array, log_uniform, rounded_square
from datasets.light import as_jpeg
from datasets.training import training_scenes

TILE_PIXELS = (22, 58)
CUTS_OF_A_PHOTO = 4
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


def scenes(
    deck: Deck, seed: int, size: int = scene_set.SIZE, tile_pixels: tuple[int, int] = TILE_PIXELS
) -> Iterator[Example]:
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


def _cut(rng: Generator, example: Example) -> Example:
    """A square of the photo, round one of its tiles, at any angle."""
    size, zoom = scene_set.SIZE, log_uniform(rng, *TILE_PIXELS) / np.median(sizes_of(example.poses))
    axes = rotations(rng.uniform(0, 6.3)) * zoom
    warp = np.column_stack([axes, size / 2 - axes @ example.poses[rng.integers(len(example.poses)), :, 2]])
    pixels = cv2.warpAffine(cv2.GaussianBlur(example.pixels, (0, 0), 0.35 / min(zoom, 1)), warp, (size, size))
    poses = axes @ example.poses + warp * (0, 0, 1)
    inside = ((poses[..., 2] >= 0) & (poses[..., 2] < size)).all(1)
    return Example(pixels, [tile for tile, shows in zip(example.tiles, inside, strict=True) if shows], poses[inside])


def _write(folder: Path, split: str, name: str, example: Example, deck: Deck) -> None:
    boxes = [
        (tile.colour * TRAITS + tile.expression, scene_set.box_corners(pose, deck.legend.shape == "round"))
        for tile, pose in zip(example.tiles, example.poses, strict=True)
    ]
    scene_set.write_example(folder, split, name, as_jpeg(example.pixels, 88), boxes)


def _write_scenes(folder: Path, split: str, seed: int, deck: Deck) -> None:
    for index, example in enumerate(islice(scenes(deck, seed), scene_set.SHARD)):
        _write(folder, split, f"{seed}-{index}", example, deck)


def build(folder: Path, deck: Deck, count: int, real: list[Example], jobs: int) -> Path:
    """Write the data set, unless it is there already, and return its data file."""
    if not (folder / "data.yaml").exists():
        shards = [
            ("val", scene_set.VALIDATION_SEED),
            *(("train", seed) for seed in range(-(-count // scene_set.SHARD))),
        ]
        written = Parallel(jobs, return_as="generator")(
            delayed(_write_scenes)(folder, *shard, deck) for shard in shards
        )
        list(tqdm(written, "scenes", len(shards), unit_scale=scene_set.SHARD))
        rng = np.random.default_rng(0)
        for (number, example), cut in product(enumerate(real), range(CUTS_OF_A_PHOTO)):
            _write(folder, "train", f"photo-{number}-{cut}", _cut(rng, example), deck)
    names = product(deck.legend.colours, deck.legend.expressions)
    return scene_set.write_data_file(folder, [f"{colour} {expression}" for colour, expression in names])
