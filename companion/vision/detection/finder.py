"""Find tiles of any look with the YOLO network."""

from pathlib import Path

import numpy as np

from companion.arrays import Array
from companion.backends import imaging
from companion.vision import networks
from companion.vision.geometry.poses import corners_of, rotations, sizes_of
from companion.vision.numerics import squared_distances
from companion.vision.photo import Photo

FIRST_LOOK = 640  # pixels along the photo's longer side
CLOSE_UP, FAR_VIEW = 128, 1280
FEW = 8  # tiles; so few give the grid little to find a missed one by, so the finder looks again
GOOD_SIZES = (14, 68)  # pixels; the network was trained on 13 to 88
BEST_SIZE = 30
LARGEST_LOOK = 1600
STRIDE = 32
PADDING = 114  # the grey that it was trained with
FAINT, CLEAR = 0.06, 0.5  # scores; later stages reject the faint ones that are no tiles
SAME_TILE = 0.5  # tile sides between the centres of two boxes
SAME_SIZE = 0.27  # as a log
MOST_TILES = 400


def find(photo: Photo, model: Path = networks.FINDER) -> tuple[Array, Array]:
    """The pose and score of everything like a tile, from as many passes as the photo needs."""
    whole, zoom = np.array([[0, 0], photo.size]), FIRST_LOOK / photo.size.max()
    looks = [_look(model, photo, whole, zoom), _look(model, photo, whole, CLOSE_UP / photo.size.max())]
    if not any((scores > CLEAR).any() for _, scores in looks):
        looks.append(_look(model, photo, whole, FAR_VIEW / photo.size.max()))
    poses, scores = _merged(looks)
    if not len(clear := poses[scores > CLEAR]):
        return poses, scores
    small, usual = np.percentile(sizes_of(clear), [15, 50])
    if len(clear) > FEW and GOOD_SIZES[0] <= small * zoom and usual * zoom <= GOOD_SIZES[1]:
        return poses, scores
    corners = corners_of(clear).reshape(-1, 2)
    region = np.clip([corners.min(0) - 4 * usual, corners.max(0) + 4 * usual], 0, photo.size)
    looks.append(_look(model, photo, region, min(BEST_SIZE / usual, LARGEST_LOOK / np.ptp(region, axis=0).max())))
    return _merged(looks)


def _merged(looks: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    return _distinct(np.concatenate([poses for poses, _ in looks]), np.concatenate([scores for _, scores in looks]))


def boxes(pixels: Array, model: Path = networks.FINDER, least: float = FAINT) -> tuple[Array, Array]:
    """One pass of the network over pixels as they are."""
    height, width = pixels.shape[:2]
    padded = np.full((1, 3, height + -height % STRIDE, width + -width % STRIDE), PADDING, np.float32)
    padded[0, :, :height, :width] = pixels.transpose(2, 0, 1)
    padded *= 1 / 255
    found = networks.run(model, padded)[0]
    scores = found[4:-1].sum(0)
    kept = (scores > least) & (found[2:4].min(0) > 2)
    found, scores = found.T[kept].astype(float), scores[kept]
    # Neighbouring anchors give nearly the same box. Dropping those first halves the time of what follows.
    order, steps = np.argsort(-scores), np.round(np.log(found[:, 2] * found[:, 3]) / SAME_SIZE)
    spots = np.round(found[:, :2] / np.exp(steps * SAME_SIZE / 2)[:, None] / (SAME_TILE / 2)) @ (2**20, 2**8) + steps
    first = order[np.unique(spots[order], return_index=True)[1]]
    found, scores = found[first], scores[first]
    axes = rotations(found[:, -1]) * found[:, None, 2:4]
    return _distinct(np.concatenate([axes, found[:, :2, None] - 0.5], 2), scores)


def _look(model: Path, photo: Photo, region: Array, zoom: float) -> tuple[Array, Array]:
    halvings = max(0, int(-np.log2(zoom)))
    (left, top), (right, bottom) = (region / 2**halvings).astype(int)
    part = photo.cropper.halved(halvings)[top : bottom + 1, left : right + 1]
    size = np.maximum(np.round(np.array(part.shape[1::-1]) * zoom * 2**halvings), 1).astype(int)
    poses, scores = boxes(imaging.resized(part, int(size[0]), int(size[1]), averaging=False), model)
    poses[..., 2] += 0.5
    poses *= (part.shape[1::-1] / size * 2**halvings)[:, None]
    poses[..., 2] += np.array([left, top]) * 2**halvings - 0.5
    return poses, scores


def _distinct(poses: Array, scores: Array) -> tuple[Array, Array]:
    kept = best_of_each(poses, scores)
    return poses[kept], scores[kept]


def best_of_each(poses: Array, scores: Array) -> list[int]:
    """Of the boxes on one tile, the best. A box of another size stays, for the reader to judge which is the tile."""
    centres, sizes = poses[..., 2].astype(np.float32), sizes_of(poses).astype(np.float32)
    scales = np.log(sizes)
    beats = squared_distances(centres, centres) <= np.square(SAME_TILE * sizes)[:, None]
    beats &= np.abs(scales[:, None] - scales) <= SAME_SIZE
    kept, beaten = list[int](), np.zeros(len(poses), bool)
    for row in np.argsort(-scores).tolist():
        if not beaten[row] and len(kept) < MOST_TILES:
            kept.append(row)
            beaten |= beats[row]
    return kept
