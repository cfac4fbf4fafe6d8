"""Sort unnamed faces into six expressions, and stand them upright."""

import cv2
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from companion.game.tiles import TRAITS
from companion.problems import N_, Problem
from companion.vision.crops import CROP
from companion.vision.frames import Array
from companion.vision.reader import describe_turned, unit
from companion.vision.swatches import shrunk, turned

CUTS = np.arange(0.95, 0.5, -0.01)  # the likenesses at which groups are tried
BELONGS = 0.7  # likeness to its group, below which a crop is no tile of this deck
SAME = 0.93  # likeness above which two groups are one expression


def sort_expressions(pictures: Array, angles: Array, trust: Array) -> tuple[Array, Array]:
    """Each picture's expression (-1 for what is no tile), and the pictures upright."""
    descriptions = describe_turned(shrunk(pictures, CROP), angles)
    pairs = np.einsum("iad,jd->iaj", descriptions, descriptions[:, 0], optimize=True)
    likeness = (pairs.max(1) + pairs.max(1).T) / 2
    groups = _six_groups(likeness, trust)
    models = descriptions[[group[likeness[np.ix_(group, group)].sum(1).argmax()] for group in groups], 0]
    labels = np.full(len(pictures), -1)
    for label, group in enumerate(groups):
        labels[group] = label
    for _ in range(3):
        turns = np.einsum("iad,id->ia", descriptions, models[labels]).argmax(1)
        facing = descriptions[np.arange(len(pictures)), turns]
        models = np.stack([unit(facing[labels == label].sum(0)) for label in range(TRAITS)])
        fits = (descriptions @ models.T).max(1)
        labels = np.where(fits.max(1) > BELONGS, fits.argmax(1), -1)
    turns = np.einsum("iad,id->ia", descriptions, models[labels]).argmax(1)
    _check_distinct(descriptions, labels, models)
    alike = turned(pictures, angles[turns])
    upright = np.array([_way_up(alike[labels == label], angles) for label in range(TRAITS)])
    return labels, turned(pictures, angles[turns] + upright[labels])


def _six_groups(likeness: Array, trust: Array) -> list[Array]:
    """Every expression comes in every colour, so the right cut gives six groups of about one size."""
    tree = linkage(squareform(np.clip(1 - likeness, 0, 2), checks=False), "average")
    fewest = max(2, round(trust.sum() / TRAITS * 0.35))
    best: tuple[float, list[Array]] = (-np.inf, [])
    counts = []
    for cut in CUTS:
        labels = fcluster(tree, 1 - cut, "distance")
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        groups = sorted((g for g in groups if len(g) >= fewest), key=lambda g: -(trust[g].mean() ** 4) * len(g) ** 0.5)
        counts.append(len(groups))
        sizes = np.array([trust[group].sum() for group in groups[:TRAITS]])
        if len(sizes) == TRAITS and (merit := sizes.sum() - np.abs(sizes - np.median(sizes)).sum()) > best[0]:
            best = merit, groups[:TRAITS]
    if not best[1]:
        raise _too_few(max(counts))
    return best[1]


def _check_distinct(descriptions: Array, labels: Array, models: Array) -> None:
    distinct: list[int] = []
    for label in np.unique(labels[labels >= 0]):
        members = descriptions[labels == label]
        own = (members @ models[label]).max(1).mean()
        if all((members @ models[other]).max(1).mean() < own * SAME for other in distinct):
            distinct.append(label)
    if len(distinct) < TRAITS:
        raise _too_few(len(distinct))


def _too_few(count: int) -> Problem:
    message = N_("I found %(count)s expressions, and a deck has 6. Lay out every expression in every colour.")
    return Problem(message, count=count)


def _way_up(alike: Array, angles: Array) -> int:
    """A face is its own mirror image, and only its mouth crosses the middle. This matters for display alone."""
    edges = np.mean(
        [np.abs(cv2.Laplacian(cv2.blur(crop, (3, 3)), cv2.CV_32F)).sum(2) for crop in shrunk(alike, CROP)], 0
    )
    views = turned(np.repeat(cv2.blur(edges, (3, 3))[None], len(angles), 0), angles)[:, 9:-9, 9:-9]
    half = views.shape[1] // 2
    lopsided = np.abs(views - views[..., ::-1]).mean((1, 2))
    middle = views[..., half - 2 : half + 2]
    return int(angles[(0.3 * (middle[:, half:].mean((1, 2)) - middle[:, :half].mean((1, 2))) - lopsided).argmax()])
