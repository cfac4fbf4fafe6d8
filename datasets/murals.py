"""Decks whose art runs across the seams, so that only seams and edges say where a tile ends."""

import string
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from datasets import layouts
from datasets.boxes.faces import Illustrator, random_expressions
from datasets.boxes.symbols import random_symbols
from datasets.decks import DrawnDeck
from datasets.drawing import (
    SQUARE,
    Array,
    any_colour,
    arc,
    clouds,
    fill,
    hsv,
    log_uniform,
    pick,
    rounded_square,
    stroke,
    to_bytes,
    turned,
    write,
)  # fmt: skip
from datasets.scenes import Piece

CELLS, CELL = 8, 80  # tiles along a mural's side, and pixels along a tile's
SIDE = CELLS * CELL
EMBLEMS = 10  # different small pictures in one mural


def mural_deck(rng: Generator) -> DrawnDeck:
    """Its plates are one picture cut into rows and columns, which stand in for colours and expressions."""
    plates = mural(rng).reshape(CELLS, CELL, CELLS, CELL, 3).swapaxes(1, 2).astype(np.float32)
    # Tiles come from different sheets, and each catches the light in its own way.
    plates *= 1 + rng.normal(0, rng.uniform(0, 0.035), (CELLS, CELLS, 1, 1, 1)).astype(np.float32)
    plates *= _pressed_edge(rng)[..., None]
    core = hsv(rng.uniform(20, 45), rng.uniform(0.05, 0.4), rng.uniform(0.3, 0.85))
    wall = pick(rng, [core, plates.mean((0, 1, 2, 3)) * rng.uniform(0.5, 0.95)])
    outline = rounded_square(pick(rng, [0.02, rng.uniform(0.03, 0.2)]))
    thickness, gloss = rng.uniform(0.015, 0.07), rng.uniform(0, 0.5)
    return DrawnDeck("mural", {}, to_bytes(plates), outline, False, thickness, wall, any_colour(rng), gloss)


def mural_board(rng: Generator, count: int) -> list[Piece]:
    """Touching tiles, most of them laid so that the picture joins up."""
    pitch, wobble = 1 + pick(rng, [0, rng.uniform(0, 0.012), rng.uniform(0, 0.04)]), rng.uniform(0.001, 0.01)
    top, left = rng.integers(CELLS, size=2)
    cells, pieces = layouts.board_cells(rng, count), []
    if rng.random() < 0.5:
        cells = [(0, 0)]
        while len(cells) < count:
            row, col = np.add(pick(rng, cells), pick(rng, [(0, 1), (1, 0), (0, -1), (-1, 0)])).tolist()
            cells += [(row, col)] * ((row, col) not in cells)
    astray = pick(rng, [0, 0, 0.2, 1])
    for row, col in cells:
        x, y = np.array([col, row]) * pitch + rng.normal(0, wobble, 2)
        piece = Piece(x, y, rng.normal(0, wobble), (top + row) % CELLS, (left + col) % CELLS)
        pieces.append(replace(piece, angle=piece.angle + rng.integers(4) * np.pi / 2 * (rng.random() < astray)))
    return pieces


def mural(rng: Generator) -> Array:
    """A map or pattern: regions, paths, hatching and small pictures. Uncut, it serves as a tablecloth too."""
    dark, pale = any_colour(rng) * 0.25, 255 - any_colour(rng) * 0.15
    paints = [any_colour(rng), any_colour(rng), hsv(rng.uniform(0, 360), rng.uniform(0.2, 0.7), 0.8), pale, dark]
    image = _hatched(rng, pick(rng, paints[:4]), paints)
    for _ in range(pick(rng, [0, 1, 1, 1, 2, 3])):
        bumps = int(CELLS * log_uniform(rng, 0.7, 3))
        region = (clouds(rng, (SIDE, SIDE), bumps, bumps) > rng.uniform(0, 0.9)).astype(np.uint8)
        cv2.copyTo(_hatched(rng, pick(rng, paints[:4]), paints), region, image)
        if rng.random() < 0.7:
            width = int(rng.integers(1, 3))
            for shore in cv2.findContours(region, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
                stroke(image, shore[:, 0], dark, width, closed=True)
    if rng.random() < 0.35:
        _draw_paths(rng, image, pick(rng, paints), dark)
    _draw_emblems(rng, image, paints)
    return image


def _pressed_edge(rng: Generator) -> Array:
    """A die presses the card's edge down: it is darker all round, and gleams on the side of the lamp."""
    along = np.arange(CELL, dtype=np.float32)
    near = np.exp(-along / rng.uniform(0.4, 1.3))
    sink, gleams = rng.uniform(0, 0.35), rng.normal(0, 0.13, 2)
    down, across = (1 - sink * (near + near[::-1]) + gleam * (near - near[::-1]) for gleam in gleams)
    return np.outer(down, across).astype(np.float32)


def _hatched(rng: Generator, ground: Array, paints: list[Array]) -> Array:
    shade = 1 + clouds(rng, (SIDE, SIDE), 40, 40) * pick(rng, [0, 0.02, rng.uniform(0, 0.12)])
    image = cv2.merge([cv2.convertScaleAbs(shade, alpha=float(channel)) for channel in ground])
    for _ in range(rng.integers(3)):
        length, paint, spin = log_uniform(rng, 1.5, 14), pick(rng, paints), pick(rng, [0.1, 3])
        mark = pick(rng, [arc(0, 0, 1, 0.3, 180, 360), arc(0, 0, 1, 0, 0, 180), arc(0, 0, 0.5, 0.5)])[::4] * length
        marks = [turned(mark, angle) for angle in rng.normal(rng.uniform(0, 3) * rng.integers(2), spin, 6)]
        places = rng.uniform(0, SIDE, (int(rng.uniform(2, 90) / length * CELLS**2), 1, 2))
        lines = (np.array(marks)[np.arange(len(places)) % len(marks)] + places).astype(np.int32)
        cv2.polylines(image, list(lines), False, paint.tolist(), int(rng.integers(1, 3)), cv2.LINE_AA)
    return image


def _draw_paths(rng: Generator, image: Array, paint: Array, verge: Array) -> None:
    """Roads that leave each tile by the middle of a side."""
    width, share, along = rng.uniform(3, 18), rng.uniform(0.3, 0.9), np.linspace(0, 1, 9)[:, None]
    paths = []
    for middle in _middles()[rng.random(CELLS**2) < share]:
        start, end = rng.permutation([(0, 0.5), (0.5, 0), (0, -0.5), (-0.5, 0)])[:2] * CELL
        paths.append(middle + start * (1 - along) ** 2 + end * along**2)
    for colour, extra in ((verge, 2), (paint, 0)):
        for path in paths:
            stroke(image, path, colour, width + extra)


def _middles() -> Array:
    return np.asarray((np.indices((CELLS, CELLS)).reshape(2, -1).T + 0.5) * CELL)


def _draw_emblems(rng: Generator, image: Array, paints: list[Array]) -> None:
    """Small pictures lie anywhere on a tile, so the middle of one is no clue to the middle of the tile."""
    emblems = [_emblem(rng, paints) for _ in range(EMBLEMS)]
    scatter, each = pick(rng, [0.05, 0.2, 0.3]), rng.uniform(0.2, 1.6)
    badge = cv2.resize(emblems[0], (CELL // 6,) * 2, interpolation=cv2.INTER_AREA) if rng.random() < 0.3 else None
    for middle in _middles():
        for _ in range(rng.poisson(each)):
            _paste(image, pick(rng, emblems), middle + rng.normal(0, scatter * CELL, 2))
        if badge is not None:
            _paste(image, badge, middle + np.array([0.36, -0.36]) * CELL)


def _emblem(rng: Generator, paints: list[Array]) -> Array:
    """A face, a symbol, a letter or a building, as RGBA."""
    side, dark = int(CELL * rng.uniform(0.2, 0.8)), np.append(paints[-1], 255)
    picture = np.zeros((side, side, 4), np.uint8)

    def outlined(shape: Array) -> None:
        fill(picture, (shape * 0.92 + 1) * side / 2, np.append(pick(rng, [*paints, any_colour(rng)]), 255))
        stroke(picture, (shape * 0.92 + 1) * side / 2, dark, 1, closed=True)

    match pick(rng, ["face", "symbol", "letter", "building", "building"]):
        case "face":
            outlined(arc(0, 0, 1, 1))
            picture[Illustrator(rng).draw(random_expressions(rng, 1)[0], side, 0.9)[..., 0] > 128] = dark
        case "symbol":
            outlined(random_symbols(rng, 1)[0])
        case "letter":
            write(picture, pick(rng, string.ascii_uppercase + string.digits), np.array([0, side * 0.9]), side, dark)
        case _:
            half = rng.uniform(0.25, 1, 2)
            outlined(SQUARE * half)
            outlined(np.array([[-half[0], -half[1]], [0, -1], [half[0], -half[1]]]))
            for _ in range(rng.integers(2, 9)):
                outlined((SQUARE * rng.uniform(0.08, 0.4, 2) + rng.uniform(-0.6, 0.6, 2)) * half)
    return np.rot90(picture, int(rng.integers(4)))


def _paste(image: Array, picture: Array, middle: Array) -> None:
    left, top = np.clip(middle - len(picture) / 2, 0, SIDE - len(picture)).astype(int)
    patch = image[top : top + len(picture), left : left + len(picture)]
    patch[:] = to_bytes(patch * (1 - picture[..., 3:] / np.float32(255)) + picture[..., :3])
