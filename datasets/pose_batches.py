"""Batches for the squarer: rough crops of scenes, each with the correction that would square it up."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from companion.vision.crops import SURROUNDINGS, Cropper
from companion.vision.detection import finder
from companion.vision.geometry.poses import moved, offsets, rotations, sizes_of, steps_between, turn_and_stretch
from datasets import scene_set
from datasets.drawing import Array

SMALLEST_TILE = 17  # pixels; crops come from the full photo, where tiles are larger than the finder sees them
TILES_PER_SCENE = 8
EMPTY_PER_SCENE = 4
DECOY_SCENES = 7000
CLEAR = 0.6  # tile sides from every face's centre, past which a crop holds no tile


@dataclass(frozen=True)
class PoseBatch:
    crops: Array
    is_tile: Array
    is_round: Array
    corrections: Array  # in the order of `companion.vision.detection.squarer`: shift, stretch, turn


class PoseBatches:
    def __init__(self, folder: Path) -> None:
        scenes = scene_set.load(folder, "train")
        self._scenes = [
            scene for scene in scenes if len(scene.poses) and np.median(sizes_of(scene.poses)) >= SMALLEST_TILE
        ]
        self._decoys = [
            (scene, poses)
            for scene in tqdm(scenes[:DECOY_SCENES], "decoys", mininterval=2)
            if len(poses := _decoys(scene))
        ]

    def batch(self, rng: Generator, scenes: int) -> PoseBatch:
        parts = [_sample(rng, self._scenes[index]) for index in rng.integers(len(self._scenes), size=scenes)]
        for index in rng.integers(len(self._decoys), size=scenes // 3) if self._decoys else ():
            parts.insert(0, _sample_decoys(rng, *self._decoys[index]))
        crops, is_tile, is_round, corrections = (np.concatenate(column) for column in zip(*parts, strict=True))
        return PoseBatch(crops, is_tile, is_round, corrections.astype(np.float32))


def _sample(rng: Generator, scene: scene_set.StoredScene) -> tuple[Array, Array, Array, Array]:
    photo = scene.photo()[..., rng.permutation(3) if rng.random() < 0.3 else slice(None)]
    centres = scene.poses[..., 2]
    # A face that the picture's edge cuts is mostly guesswork, so it is seldom chosen.
    odds = 0.05 + (np.minimum(centres, len(photo) - centres).min(1) > 0.4 * sizes_of(scene.poses))
    true = scene.poses[rng.choice(len(odds), TILES_PER_SCENE, p=odds / odds.sum())]
    mirror = np.diag([rng.choice([1, -1]), 1])
    true, rough = moved(true, mirror), moved(_roughened(rng, true), mirror)
    angles, stretches = turn_and_stretch(np.linalg.inv(rough[..., :2]) @ true[..., :2])
    shifts = offsets(rough, true[..., 2]).diagonal().T
    stretch = stretches.reshape(-1, 4)[:, [0, 3, 1]] - (1, 1, 0)
    corrections = np.column_stack([shifts, stretch, np.cos(4 * angles), np.sin(4 * angles)])
    empty = _empty_places(rng, photo, scene.poses)
    crops = Cropper(np.ascontiguousarray(photo)).cut(np.concatenate([rough, empty]), SURROUNDINGS)
    is_tile = np.arange(len(crops)) < len(rough)
    return crops, is_tile, is_tile & scene.is_round, np.concatenate([corrections, np.zeros((len(empty), 7))])


def _decoys(scene: scene_set.StoredScene) -> Array:
    """Flowers, holes and printed squares that the finder half believes in."""
    poses = finder.boxes(scene.photo(), least=0.03)[0]
    clear = steps_between(scene.poses, poses[..., 2]).min(0, initial=np.inf) > CLEAR + 0.15
    size, centres = sizes_of(poses), poses[..., 2]
    inside = np.minimum(centres, scene_set.SIZE - centres).min(1) > size / 2
    return np.asarray(poses[clear & inside & (size > SMALLEST_TILE)][:6])


def _sample_decoys(rng: Generator, scene: scene_set.StoredScene, poses: Array) -> tuple[Array, Array, Array, Array]:
    chosen = poses[rng.integers(len(poses), size=EMPTY_PER_SCENE)]
    warps = rotations(rng.integers(4, size=len(chosen)) * np.pi / 2) + rng.normal(0, 0.07, (len(chosen), 2, 2))
    crops = Cropper(scene.photo()).cut(moved(chosen, warps, rng.normal(0, 0.04, (len(chosen), 2))), SURROUNDINGS)
    return crops, np.zeros(len(crops), bool), np.zeros(len(crops), bool), np.zeros((len(crops), 7))


def _roughened(rng: Generator, poses: Array) -> Array:
    """Poses as the finder might give them, or as a first correction leaves them."""
    count = len(poses)
    slack = rng.choice([0.3, 0.6, 1, 1.5], (count, 1))
    unskewed = turn_and_stretch(poses[..., :2].swapaxes(1, 2))[1] / sizes_of(poses)[:, None, None]
    forgetful = (rng.random((count, 1, 1)) < 0.3) * rng.random((count, 1, 1))
    warps = np.eye(2) + forgetful * (np.linalg.inv(unskewed) - np.eye(2))
    warps = warps + (rng.normal(0, 0.05, (count, 4)) * slack).reshape(-1, 2, 2)
    warps *= np.exp(rng.normal(0, 0.08, (count, 1)) * slack)[..., None]
    angles = np.where(rng.random(count) < 0.3, rng.uniform(0, 6.3, count), rng.normal(0, 0.08, count) * slack[:, 0])
    warps = warps @ rotations(angles + rng.integers(4, size=count) * np.pi / 2)
    return moved(poses, warps, np.clip(rng.normal(0, 0.08, (count, 2)) * slack, -0.3, 0.3))


def _empty_places(rng: Generator, photo: Array, poses: Array) -> Array:
    """Details of a tile's art, cells beside tiles, and the blobs elsewhere that are most like a tile in size."""
    tries = 4 * EMPTY_PER_SCENE
    places = poses[rng.integers(len(poses), size=tries)]
    steps = rotations(rng.integers(4, size=tries) * np.pi / 2)[:, 0] * 1.05
    places = moved(places, np.eye(2) + rng.normal(0, 0.05, (tries, 2, 2)), steps + rng.normal(0, 0.05, (tries, 2)))
    side = int(len(photo) * 3 / np.median(sizes_of(poses)))
    small = cv2.resize(cv2.blur(photo, (5, 5)), (side, side)).astype(np.float32)
    blobs = np.square(cv2.blur(small, (3, 3)) - cv2.blur(small, (7, 7))).sum(2).ravel().astype(float) + 1
    rows, cols = np.divmod(rng.choice(side * side, tries // 2, p=blobs / blobs.sum()), side)
    places[::2, :, 2] = (np.column_stack([cols, rows]) + 0.5) * len(photo) / side
    clear = steps_between(poses, places[..., 2]).min(0) > CLEAR
    inside = ((places[..., 2] > 0) & (places[..., 2] < len(photo))).all(1)
    details = moved(
        poses[rng.integers(len(poses), size=1)], np.eye(2) * rng.uniform(0.2, 0.45), rng.normal(0, 0.15, (1, 2))
    )
    details = details[sizes_of(details) > SMALLEST_TILE]
    return np.concatenate([details, places[clear & inside]])[:EMPTY_PER_SCENE]
