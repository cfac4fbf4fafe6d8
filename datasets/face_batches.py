"""Batches of straightened faces, for the reader and the matcher."""

import string

import cv2
import numpy as np
from numpy.random import Generator
from tqdm import trange

from companion.vision.crops import CROP
from datasets.decks import random_deck
from datasets.drawing import Array, any_colour, log_uniform, pick, to_bytes, turned, write
from datasets.surfaces import SIZE, random_surface
from datasets.training import TRAINING

PLATE = 64
WARMER = np.array([1, 0, -1.4])
FACES = 8  # of each deck in a batch
FAINT = 0.2  # the share of faces whose ink is nearly as light as their colour, as brown on red under glare
VIEWS = 3  # of each face
ON_SHOW = 10  # tiles in each photo of a table
SHADE = 0.04  # how much a tile's own light is warmer or cooler than its photo's, as a log


class FaceBatches:
    def __init__(self, decks: int) -> None:
        rng = np.random.default_rng([TRAINING, 5])
        self._surfaces = [random_surface(rng) for _ in range(2 + decks // 20)]
        self._decks = []
        for _ in trange(decks, desc="decks", mininterval=2):
            deck = random_deck(rng, FACES)
            shrunk = [cv2.resize(plate, (PLATE, PLATE), interpolation=cv2.INTER_AREA) for plate in deck.plates]
            plates = to_bytes(np.stack(shrunk) * np.array([1, 1, 1, 240], np.float32))
            if not deck.style.startswith("symbol"):
                # A turned face must look different, so that teaching can stand all faces the same way up.
                plates[-1] = np.rot90(plates[0], int(rng.integers(1, 4)))
            self._decks.append((plates, np.stack(list(deck.colours.values())) / 240, deck.shape(PLATE), deck.is_round))

    def batch(self, rng: Generator, decks: Array, strangers: int) -> Array:
        """`VIEWS` crops of each face of the decks with those numbers, then crops of things that are no such face."""
        crops = []
        for index in decks:
            plates, colours, shape, is_round = self._decks[index]
            angle = rng.uniform(0, 6.3) if is_round else rng.integers(4) * np.pi / 2
            mirror = pick(rng, [1, -1])
            for plate in plates:
                for colour in colours[rng.permutation(6)[:VIEWS]]:
                    tile = cv2.transform(plate, np.column_stack([np.eye(3), colour]))
                    if rng.random() < FAINT:
                        left = rng.uniform(0.25, 0.7)
                        tile = cv2.addWeighted(tile, left, cv2.medianBlur(tile, 13), 1 - left, 0)
                    crops.append(self._laid(rng, tile, shape, angle + rng.normal(0, 0.06 * is_round), mirror))
        crops += [self._stranger(rng) for _ in range(strangers)]
        return _photographed(rng, np.stack(crops), _lamps(rng, len(crops)))

    def tables(self, rng: Generator, decks: int, strangers: int) -> tuple[Array, Array]:
        """Two photos of each of that many decks, then things that are no tiles. Also gives each tile's colour."""
        crops, lamps, shown = [], [], rng.integers(6, size=(decks, 2, ON_SHOW))
        for index, photos in zip(rng.choice(len(self._decks), decks, replace=False), shown, strict=True):
            plates, colours, shape, is_round = self._decks[index]
            # Printers bring colours closer than our inks are.
            colours = colours + (colours[rng.permutation(6)] - colours) * rng.uniform(0, 0.4, (6, 1)) * rng.integers(2)
            for photo, lamp in zip(photos, _lamps(rng, 2), strict=True):
                for colour in colours[photo]:
                    tile = cv2.transform(pick(rng, plates), np.column_stack([np.eye(3), colour]))
                    angle = rng.uniform(0, 6.3) if is_round else rng.integers(4) * np.pi / 2
                    crops.append(self._laid(rng, tile, shape, angle, 1))
                    shade = pick(rng, [rng.normal(0, 0.04), rng.normal(0, 0.1), rng.uniform(-0.45, 0.1)])
                    lamps.append(lamp * np.exp(shade + rng.normal(0, SHADE) * (0.4 + abs(shade) * 2) * WARMER))
        crops += [self._stranger(rng) for _ in range(strangers)]
        return _photographed(rng, np.stack(crops), np.array([*lamps, *_lamps(rng, strangers)])), shown.ravel()

    def _laid(self, rng: Generator, tile: Array, shape: Array, angle: float, mirror: int) -> Array:
        slack = pick(rng, [0.5, 1, 1.6])
        axes = turned(np.diag([mirror, 1]) + rng.normal(0, 0.022 * slack, (2, 2)), angle + rng.normal(0, 0.03 * slack))
        axes = axes.T * CROP / PLATE * np.exp(rng.normal(0, 0.035 * slack))
        shift = (CROP - 1) / 2 - axes.sum(1) * (PLATE - 1) / 2 + rng.normal(0, 0.018 * slack * CROP, 2)
        warp = np.column_stack([axes, shift])
        face = cv2.warpAffine(tile, warp, (CROP, CROP), borderMode=cv2.BORDER_WRAP)
        cover = cv2.warpAffine(shape, warp, (CROP, CROP), borderMode=pick(rng, [cv2.BORDER_WRAP, cv2.BORDER_CONSTANT]))
        weights = cover.astype(np.float32)
        return cv2.blendLinear(face, self._patch(rng), weights, 255 - weights)

    def _patch(self, rng: Generator) -> Array:
        top, left = rng.integers(SIZE - CROP, size=2)
        return pick(rng, self._surfaces)[top : top + CROP, left : left + CROP].copy()

    def _stranger(self, rng: Generator) -> Array:
        if rng.random() < 0.75:
            return self._patch(rng)
        card = np.full((CROP, CROP, 3), any_colour(rng), np.uint8)
        write(card, pick(rng, string.ascii_uppercase + string.digits), np.array([11, 38]), 30, any_colour(rng))
        return np.rot90(card, int(rng.integers(4)))


def _lamps(rng: Generator, count: int) -> Array:
    brightest = rng.choice([1.15, 1.15, 1.45], (count, 1))
    tints = rng.normal(0.05, 0.1, (count, 1)) * WARMER + rng.normal(0, 0.03, (count, 1)) * (0, 1, 0)
    return np.asarray(np.exp(tints) * rng.uniform(0.45, brightest))


def _photographed(rng: Generator, crops: Array, lamps: Array) -> Array:
    """Light, glare, a shadow's edge, distance, noise and JPEG, each crop with its own."""
    ramp = np.linspace(-1, 1, CROP, dtype=np.float32)
    grain = rng.standard_normal((2 * CROP, 2 * CROP, 3), np.float32)
    for crop, lamp in zip(crops, lamps, strict=True):
        glare = pick(rng, [0, rng.uniform(0, 0.2), rng.uniform(0, 0.5)])
        slope = np.add.outer(ramp * rng.normal(), ramp * rng.normal()).astype(np.float32) + np.float32(rng.normal())
        shade = 1 + np.tanh(slope * 3) * rng.uniform(0, 0.2) if rng.random() < 0.15 else 1 + slope * 0.04
        lit = cv2.transform(crop * shade[..., None], np.column_stack([np.diag(lamp * (1 - glare)), lamp * glare * 230]))
        width = min(int(log_uniform(rng, 22, 80)), CROP)
        seen = (width, max(14, int(width * rng.uniform(0.6, 1))))[:: pick(rng, [1, -1])]
        small = cv2.resize(cv2.GaussianBlur(lit, (5, 5), rng.uniform(0.2, 0.8) * CROP / width), seen)
        top, left = rng.integers(CROP, size=2)
        small = to_bytes(small + grain[top : top + seen[1], left : left + seen[0]] * np.float32(rng.uniform(0, 5)))
        if rng.random() < 0.4:
            packed = cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
            small = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB))
        crop[:] = cv2.resize(small, (CROP, CROP))
    return crops
