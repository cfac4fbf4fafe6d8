"""Batches for the mood network: tiles as a camera sees them, most of them upright."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from tqdm import trange

from companion.vision.crops import CROP
from datasets.boxes.recipes import RECIPES
from datasets.drawing import Array
from datasets.moods.tiles import SIZE, mood_tile
from datasets.training import TRAINING

LABELS = (*RECIPES, None)
# The moods that a game is likeliest to print are drawn more often, and so is no face at all.
TURNS = [*LABELS, None, "happy", "happy", "sad", "angry", "surprised", "neutral", "winking", "crying", "cheeky"]
ASKEW = 0.2  # the share of faces that are not upright
MOST_TILT = 20  # degrees, within which a face counts as upright


@dataclass(frozen=True)
class MoodBatch:
    crops: Array
    moods: Array  # as places in `LABELS`
    tilts: Array  # degrees anticlockwise


class MoodBatches:
    def __init__(self, work: Path, tiles: int) -> None:
        self._moods = np.resize([LABELS.index(mood) for mood in TURNS], tiles)
        if not (kept := work / f"mood-tiles-{tiles}.npy").exists():
            rng = np.random.default_rng([TRAINING, 11])
            drawn = [mood_tile(rng, LABELS[self._moods[n]]) for n in trange(tiles, desc="tiles", mininterval=2)]
            work.mkdir(parents=True, exist_ok=True)
            np.save(kept, drawn)
        self._tiles = np.load(kept)
        self._grain = np.random.default_rng(0).standard_normal((512, CROP, CROP, 3), np.float32)

    def batch(self, rng: Generator, count: int) -> MoodBatch:
        rows = rng.integers(len(self._tiles), size=count)
        near = rng.uniform(-MOST_TILT, MOST_TILT, count) * rng.choice([0.2, 0.3, 1], count)
        askew = np.where(rng.random(count) < 0.6, rng.choice([90, 180, 180, -90], count), rng.uniform(50, 310, count))
        tilts = (near + askew * (rng.random(count) < ASKEW) + 180) % 360 - 180
        blurs, noises = rng.uniform(0.2, 1.25, count) * rng.choice([0.6, 1], count), rng.uniform(0, 6, count)
        crops = np.empty((count, CROP, CROP, 3), np.float32)
        for crop, row, warp, tone, blur in zip(crops, rows, _warps(rng, tilts), _tones(rng, count), blurs, strict=True):
            laid = cv2.warpAffine(self._tiles[row], warp, (CROP, CROP), borderMode=cv2.BORDER_REPLICATE)
            cv2.GaussianBlur(cv2.transform(laid, tone).astype(np.float32), (5, 5), blur, crop)
        crops += (
            self._grain[rng.integers(len(self._grain), size=count)] * noises.astype(np.float32)[:, None, None, None]
        )
        return MoodBatch(crops.clip(0, 255).astype(np.uint8), self._moods[rows], tilts.astype(np.float32))


def _warps(rng: Generator, tilts: Array) -> Array:
    count, cos, sin = len(tilts), np.cos(np.radians(tilts)), np.sin(np.radians(tilts))
    shapes = np.eye(2) + rng.normal(0, 0.025, (count, 2, 2))
    shapes[..., 0] *= rng.choice([1, -1], (count, 1))
    axes = np.stack([cos, sin, -sin, cos], 1).reshape(-1, 2, 2) @ shapes
    axes *= CROP / SIZE * np.exp(rng.normal(0.03, 0.07, (count, 1, 1)))
    shifts = (CROP - 1) / 2 - axes.sum(2) * (SIZE - 1) / 2 + rng.normal(0, 0.025 * CROP, (count, 2))
    return np.concatenate([axes, shifts[..., None]], 2)


def _tones(rng: Generator, count: int) -> Array:
    """Other inks, other lamps and some glare, as a matrix on RGB and an offset."""
    inks = np.eye(3)[rng.permuted(np.tile(np.arange(3), (count, 1)), axis=1)]
    inks[rng.random(count) < 0.55] = np.eye(3)
    inks += (1 / 3 - inks) * rng.random((count, 1, 1)) * (rng.random((count, 1, 1)) < 0.3)
    lamps = np.exp(rng.normal(0, 0.08, (count, 3, 1))) * rng.uniform(0.45, 1.2, (count, 1, 1))
    glare = rng.uniform(0, 0.35, (count, 1, 1)) * rng.integers(2, size=(count, 1, 1))
    negative = rng.random((count, 1, 1)) < 0.08
    offsets = np.broadcast_to(glare * 230 + negative * (1 - glare) * 255, (count, 3, 1))
    return np.asarray(np.concatenate([inks * (1 - glare) * np.where(negative, -1, 1), offsets], 2) * lamps)
