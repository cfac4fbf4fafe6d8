"""Find tiles of any look with the YOLO network."""

from pathlib import Path

import cv2
import numpy as np

from companion.vision import networks
from companion.vision.frames import Array, corners_of, rotations, sizes_of
from companion.vision.photo import Photo

FIRST_LOOK = 640  # pixels along the photo's longer side
OTHER_LOOKS = (224, 1280)  # for close-ups and far views, when the first shows nothing
GOOD_SIZES = (19, 68)  # pixels; the network was trained on 13 to 88
BEST_SIZE = 30
LARGEST_LOOK = 1600
STRIDE = 32
FAINT, CLEAR = 0.12, 0.5  # scores; later stages reject the faint ones that are no tiles
SAME_TILE = 0.55  # tile sides between the centres of two boxes
MOST_TILES = 400


def find(photo: Photo) -> tuple[Array, Array]:
    """The frame and score of everything like a tile. A second pass brings very small or large tiles to size."""
    whole = np.array([[0, 0], photo.size])
    for side in (FIRST_LOOK, *OTHER_LOOKS):
        zoom = side / photo.size.max()
        frames, scores = _look(photo, whole, zoom)
        if (scores > CLEAR).any():
            break
    else:
        return frames, scores
    clear = frames[scores > CLEAR]
    small, usual = np.percentile(sizes_of(clear), [15, 50])
    if GOOD_SIZES[0] <= small * zoom and usual * zoom <= GOOD_SIZES[1]:
        return frames, scores
    corners = corners_of(clear).reshape(-1, 2)
    region = np.clip([corners.min(0) - 4 * usual, corners.max(0) + 4 * usual], 0, photo.size)
    closer = _look(photo, region, min(BEST_SIZE / usual, LARGEST_LOOK / np.ptp(region, axis=0).max()))
    return _distinct(np.concatenate([frames, closer[0]]), np.concatenate([scores, closer[1]]))


def boxes(pixels: Array, model: Path = networks.FINDER, least: float = FAINT) -> tuple[Array, Array]:
    """One pass of the network over pixels as they are."""
    height, width = pixels.shape[:2]
    padded = cv2.copyMakeBorder(pixels, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_CONSTANT, value=(114,) * 3)
    found = networks.run(model, cv2.dnn.blobFromImage(padded, 1 / 255))[0].T
    found = found[(found[:, 4] > least) & (found[:, 2:4].min(1) > 2)].astype(float)
    axes = rotations(found[:, -1]) * found[:, None, 2:4]
    return _distinct(np.concatenate([axes, found[:, :2, None] - 0.5], 2), found[:, 4])


def _look(photo: Photo, region: Array, zoom: float) -> tuple[Array, Array]:
    halvings = max(0, int(-np.log2(zoom)))
    (left, top), (right, bottom) = (region / 2**halvings).astype(int)
    part = photo.cropper.halved(halvings)[top : bottom + 1, left : right + 1]
    size = np.maximum(np.round(np.array(part.shape[1::-1]) * zoom * 2**halvings), 1).astype(int)
    frames, scores = boxes(cv2.resize(part, (size[0], size[1])))
    frames[..., 2] += 0.5
    frames *= (part.shape[1::-1] / size * 2**halvings)[:, None]
    frames[..., 2] += np.array([left, top]) * 2**halvings - 0.5
    return frames, scores


def _distinct(frames: Array, scores: Array) -> tuple[Array, Array]:
    kept = best_of_each(frames, scores)
    return frames[kept], scores[kept]


def best_of_each(frames: Array, scores: Array) -> list[int]:
    """Tiles never overlap, so of the boxes that share a centre only the best is kept."""
    centres, reach = frames[:, 0, 2] + 1j * frames[:, 1, 2], sizes_of(frames) * SAME_TILE
    kept: list[int] = []
    left = np.argsort(-scores)
    while len(left) and len(kept) < MOST_TILES:
        kept.append(int(left[0]))
        left = left[np.abs(centres[left] - centres[left[0]]) > reach[left[0]]]
    return kept
