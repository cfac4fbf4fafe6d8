"""Tables for the reader: a few photos of one box, cut into crops as the product would cut them."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from joblib import Parallel, delayed
from numpy.random import Generator
from tqdm import tqdm

from companion.vision.crops import FACE
from companion.vision.detection import finder
from companion.vision.detection.squarer import square
from companion.vision.geometry.poses import moved, poses_of, sizes_of, steps_between
from companion.vision.photo import Photo, decode
from datasets import layouts, spoiling
from datasets.camera import Camera
from datasets.decks import DrawnDeck, random_deck
from datasets.drawing import SQUARE, Array, log_uniform, pick
from datasets.light import Light, as_jpeg, random_light
from datasets.murals import mural_deck
from datasets.scenes import Piece, Table, render
from datasets.surfaces import flowers, random_surface
from datasets.training import TRAINING

SHARD = 50  # tables from one seed
STRANGER, NAMELESS = -2, -1  # in place of a colour and an expression: no tile, and a tile of a mural
MOST_STRANGERS = 14  # in a photo
ON_ITS_TILE, OFF_ALL_TILES = 0.25, 0.45  # tile sides from a face's centre


def stock(folder: Path, tables: int, threads: int) -> list[tuple[Array, Array]]:
    """For each table, its crops and (crops, 3) of photo, colour and expression. Photo 0 shows all 36 tiles."""
    folder.mkdir(parents=True, exist_ok=True)
    seeds = range(-(-tables // SHARD))
    missing = [seed for seed in seeds if not (folder / f"{seed}-labels.npy").exists()]
    jobs = Parallel(threads, return_as="generator")(delayed(_write_shard)(folder, seed) for seed in missing)
    list(tqdm(jobs, "tables", len(missing), unit_scale=SHARD))
    found: list[tuple[Array, Array]] = []
    for seed in seeds:
        crops, labels = np.load(folder / f"{seed}-crops.npy", mmap_mode="r"), np.load(folder / f"{seed}-labels.npy")
        starts = np.flatnonzero(np.diff(labels[:, 0])) + 1
        found += zip(np.split(crops, starts), np.split(labels[:, 1:], starts), strict=True)
    return found


def _write_shard(folder: Path, seed: int) -> None:
    rng, crops, labels = np.random.default_rng([TRAINING, 5, seed]), [], []
    for table in range(SHARD):
        deck = mural_deck(rng) if rng.random() < 0.07 else random_deck(rng)
        surface, room = pick(rng, [random_surface] * 4 + [flowers])(rng), random_light(rng)
        for number, pieces in enumerate(_layouts(rng, deck)):
            light = random_light(rng)
            if rng.random() < 0.5:
                light = replace(light, warmth=room.warmth + rng.normal(0, 0.03), tint=room.tint)
            cut, names = _crops(rng, Table(deck, surface, pieces, pick(rng, [0, rng.uniform(0, 6.3)])), light, number)
            crops.append(cut)
            names = np.minimum(names, NAMELESS) if deck.style == "mural" else names
            labels += [(table, number, *name) for name in names]
    np.save(folder / f"{seed}-crops.npy", np.concatenate(crops))
    np.save(folder / f"{seed}-labels.npy", np.array(labels))


def _layouts(rng: Generator, deck: DrawnDeck) -> list[list[Piece]]:
    """A teaching photo, two crowded boards and an opening."""
    laying = layouts.Laying(rng, deck)
    boards = [
        [laying.piece(at // 5, at % 5, layouts.any_face(rng)) for at in rng.permutation(25)[: rng.integers(14, 22)]]
        for _ in range(2)
    ]
    shared, order = int(rng.integers(6)), pick(rng, [1, -1])
    line = [(shared, int(other))[::order] for other in rng.permutation(6)[: rng.integers(1, 6)]]
    opening = [laying.piece(0, col, (colour, expression)) for col, (colour, expression) in enumerate(line)]
    every = [(colour, expression) for colour in range(6) for expression in range(6)]
    return [layouts.spread(rng, every), *boards, opening + layouts.spares(rng, np.array([1, 2]), 2, opening)[:1]]


def _crops(rng: Generator, table: Table, light: Light, number: int) -> tuple[Array, Array]:
    centres, tile = np.array([(piece.x, piece.y) for piece in table.pieces]), log_uniform(rng, 32, 92)
    tile, tilt = (tile, rng.uniform(0, 52)) if number else (rng.uniform(44, 72), rng.uniform(0, 28))
    camera = Camera(0, 0, tile, rng.uniform(9, 30), tuple(centres.mean(0)), tilt, 90 * rng.normal(rng.integers(4), 0.1))
    reach = np.abs(camera.project(centres[:, None] + SQUARE * (2 if number == 3 else 0.8))).max((0, 1))
    camera = replace(camera, width=2 * int(reach[0]), height=2 * int(reach[1]))
    if number and rng.random() < 0.2:
        table.things = [(int(rng.integers(2**31)), centres.mean(0) + rng.normal(0, 2, 2))]
    scene = render(rng, table, camera, light)
    true, pixels = poses_of(np.reshape(list(scene.corners.values()), (-1, 4, 2))), scene.photo
    if not len(true):
        return np.zeros((0, FACE, FACE, 3), np.uint8), np.zeros((0, 2), int)
    if rng.random() < (0.25 if number else 0.04):
        kind = pick(rng, ["overexposed", "overexposed", "blurred", "glare", "fingertip"])
        pixels = spoiling.spoilt(rng, kind, pixels, pick(rng, list(true))[:, 2], tile)
    photo = decode(as_jpeg(pixels, int(rng.integers(60, 96))))
    rough = moved(true, np.eye(2) + rng.normal(0, 0.035, (len(true), 2, 2)), rng.normal(0, 0.03, (len(true), 2)))
    squared = square(photo, rough).poses
    # Where the squarer strays, the product cuts through the lattice, which is about as good as the rough pose.
    is_square = (steps_between(true, squared[..., 2]).diagonal() < ON_ITS_TILE) & (rng.random(len(true)) < 0.9)
    strangers = _strangers(rng, photo, true, tile)
    poses = np.concatenate([np.where(is_square[:, None, None], squared, rough), strangers])
    names = [(piece.colour, piece.expression) for piece in scene.corners] + [(STRANGER, STRANGER)] * len(strangers)
    return photo.cropper.cut(poses, size=FACE), np.array(names)


def _strangers(rng: Generator, photo: Photo, true: Array, tile: float) -> Array:
    """The finder's own false alarms, places beside tiles, and details of their art; those most like tiles first."""
    zoom = finder.BEST_SIZE / tile
    boxes = finder.boxes(cv2.resize(photo.pixels, None, fx=zoom, fy=zoom), least=0.03)[0] / zoom
    boxes = boxes[steps_between(true, boxes[..., 2]).min(0) > OFF_ALL_TILES]
    some = true[rng.integers(len(true), size=8)]
    beside = moved(some, np.eye(2), rng.choice([-1.05, 0, 1.05], (8, 2)))
    detail = moved(some[:1], np.eye(2) * rng.uniform(0.25, 0.55), rng.normal(0, 0.1, (1, 2)))
    found = square(photo, np.concatenate([boxes[:20], beside, detail]))
    centres, sizes = found.poses[..., 2], sizes_of(found.poses)
    is_apart = (steps_between(true, centres).min(0) > OFF_ALL_TILES) | (sizes < 0.55 * sizes_of(true).min())
    rows = np.flatnonzero(is_apart & ((centres > 0) & (centres < photo.size)).all(1) & (sizes > 12))
    rows = rows[np.argsort(-found.tileness[rows])]
    return np.asarray(found.poses[rows[: min(2 + (found.tileness[rows] > 0.005).sum(), MOST_STRANGERS)]])
