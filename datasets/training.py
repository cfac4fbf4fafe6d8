"""Scenes for training: any deck, on any table, in any light."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from datasets import layouts
from datasets.camera import Camera
from datasets.decks import DrawnDeck, random_deck
from datasets.drawing import Array, log_uniform, pick, to_bytes
from datasets.light import random_light
from datasets.murals import mural, mural_board, mural_deck
from datasets.scenes import Scene, Table, render
from datasets.surfaces import random_surface

TRAINING = 1  # the first word of every training seed; games for tests and benchmarks start with another
MURALS = 0.25  # the share of decks whose art runs across the seams
CLOSE_UPS = 0.06  # the share of scenes whose tiles are too large to find, and whose details are no tiles
SEAM_SHOWS = 27  # pixels a tile


def any_deck(rng: Generator) -> DrawnDeck:
    return mural_deck(rng) if rng.random() < MURALS else random_deck(rng)


def training_scenes(
    seed: int, size: int, tile_pixels: tuple[float, float], new_deck: Callable[[Generator], DrawnDeck] = any_deck
) -> Iterator[tuple[Scene, DrawnDeck]]:
    """Endless square scenes. Decks and surfaces are slow to draw, so each serves a few."""
    rng = np.random.default_rng([TRAINING, seed])
    while True:
        decks, surfaces = [new_deck(rng) for _ in range(3)], [_any_surface(rng) for _ in range(2)]
        for index in range(6):
            deck = decks[index % 3]
            smallest = max(tile_pixels[0], SEAM_SHOWS * (deck.style == "mural"))
            scale = log_uniform(rng, smallest, tile_pixels[1])
            if rng.random() < CLOSE_UPS:
                scale = log_uniform(rng, 1.7 * tile_pixels[1], 4 * tile_pixels[1])
            table = _random_table(rng, deck, surfaces[index % 2], size / scale)
            aim = pick(rng, table.pieces) if table.pieces else None
            target = rng.normal((aim.x / 2, aim.y / 2) if aim else 0, size / scale / 8, 2)
            camera = Camera(
                size, size, scale,
                distance=max(size / scale * rng.uniform(1.1, 3), 6),
                target=(target[0], target[1]),
                tilt=pick(rng, [rng.uniform(0, 20), rng.uniform(10, 45), rng.uniform(25, 60)]),
                side=pick(rng, [rng.uniform(0, 360), rng.uniform(0, 360), rng.normal(0, 4)]),
                roll=rng.normal(0, 10),
            )  # fmt: skip
            scene = render(rng, table, camera, random_light(rng))
            yield (scene if scale <= tile_pixels[1] else Scene(scene.photo, {})), deck


def _any_surface(rng: Generator) -> Array:
    """An uncut mural has the art of tiles and none of their seams."""
    return mural(rng) if rng.random() < 0.06 else random_surface(rng)


def _random_table(rng: Generator, deck: DrawnDeck, surface: Array, span: float) -> Table:
    most = int(np.clip(span**2 * 0.5, 4, 70))
    kind = pick(rng, ["board"] * 10 + ["opening"] * 3 + ["spread"] * 3 + ["heap"] * 2 + ["bare"] * 2)
    pieces = []
    if deck.style == "mural" and kind != "bare":
        pieces = mural_board(rng, int(rng.integers(most // 3, most + 1)))
    elif kind in ("board", "opening"):
        laying = layouts.Laying(rng, deck)
        cells = layouts.board_cells(rng, int(rng.integers(most // 3, most) if kind == "board" else rng.integers(1, 6)))
        # Lines of one colour or one expression hide seams best.
        colour, expression = layouts.any_face(rng)
        askew = pick(rng, [0, 0, 0.1])
        for row, col in cells:
            free, other = layouts.any_face(rng)
            face = ((colour + row) % 6, other) if rng.random() < 0.6 else (free, (expression + col) % 6)
            pieces.append(piece := laying.piece(row, col, face))
            if rng.random() < askew:
                x, y = np.array([piece.x, piece.y]) + rng.normal(0, 0.22, 2)
                pieces[-1] = replace(piece, x=x, y=y, angle=rng.uniform(0, 6.3))
    elif kind == "spread":
        pieces = layouts.spread(rng, [layouts.any_face(rng) for _ in range(min(most, 48))])
    elif kind == "heap":
        pieces = layouts.spares(rng, np.zeros(2), min(most, 30), [], room=pick(rng, [1.2, 0.75]))
    for _ in range(rng.integers(3) * (kind != "bare")):
        at = rng.uniform(-span / 2, span / 2, 2)
        if rng.random() < 0.6:
            pieces += layouts.spares(rng, at, int(rng.integers(1, 5)), pieces)
        else:
            rack = layouts.rack(rng, at, rng.uniform(0, 6.3))
            pieces += [p for p in rack if all(np.hypot(p.x - q.x, p.y - q.y) > 1.8 for q in pieces)]
    if rng.random() < 0.08 and deck.style != "mural":
        # A table of the tiles' own colour leaves only seams and shadows to go by.
        edge = deck.picture(0, 0, 32)[2, 8, :3].astype(np.float32)
        surface = to_bytes(edge * rng.uniform(0.9, 1.03) + (surface - surface.mean((0, 1), np.float32)) * 0.1)
    return Table(
        deck, surface, pieces,
        surface_angle=pick(rng, [0, rng.uniform(0, 6.3)]),
        things=[(int(rng.integers(2**31)), rng.uniform(-span / 2, span / 2, 2)) for _ in range(rng.integers(4))],
        hand=rng.uniform(-span / 2, span / 2, 2) if rng.random() < 0.1 else None,
    )  # fmt: skip
