"""Where tiles lie: on a board, spread out for teaching, in racks, or spare."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from datasets.decks import DrawnDeck
from datasets.drawing import Array, pick, turned
from datasets.scenes import Piece

Face = tuple[int, int]  # colour and expression


def any_face(rng: Generator) -> Face:
    return int(rng.integers(6)), int(rng.integers(6))


class Laying:
    """How neatly a family lays its tiles. A tile stays where it was first put."""

    def __init__(self, rng: Generator, deck: DrawnDeck) -> None:
        self._rng, self._is_round = rng, deck.is_round
        seam = pick(rng, [rng.uniform(0, 0.02), rng.uniform(0.02, 0.1), rng.uniform(0.02, 0.22)])
        self.pitch, self._wobble = 1 + seam, 0.004 + seam * rng.uniform(0.15, 0.4)
        self._drift, self._phase = rng.uniform(0, 0.22), rng.uniform(0, 6.3, 2)

    def piece(self, row: int, col: int, face: Face) -> Piece:
        rng = self._rng
        drift = self._drift * np.sin(np.array([row, col]) * 0.45 + self._phase)
        x, y = np.array([col, row]) * self.pitch + drift + rng.normal(0, self._wobble, 2)
        angle = rng.uniform(0, 6.3) if self._is_round else rng.integers(4) * np.pi / 2 + rng.normal(0, self._wobble)
        return Piece(float(x), float(y), float(angle), *face)


def board_cells(rng: Generator, count: int) -> list[tuple[int, int]]:
    """A connected group with the arms, blocks and holes of a board."""
    cells, reach = {(0, 0): None}, int(rng.integers(2, 6))
    while len(cells) < count:
        row, col = pick(rng, list(cells))
        down, right = pick(rng, [(0, 1), (1, 0), (0, -1), (-1, 0)])
        for step in range(1, int(rng.integers(1, reach + 1)) + 1):
            cells[row + down * step, col + right * step] = None
    return list(cells)[:count]


def spread(rng: Generator, faces: list[Face]) -> list[Piece]:
    """Tiles in rough rows, as for teaching: touching and square, or apart at any angle."""
    across = round(len(faces) ** 0.5 * rng.uniform(0.95, 1.25))
    pitch, shift, twist = pick(rng, [(1.02, 0.005, 0.01), (1.3, 0.05, 0.12), (1.4, 0.07, 0.2), (1.6, 0.08, 3.0)])
    pieces = []
    for index, which in enumerate(rng.permutation(len(faces))):
        place = np.array([index % across - (across - 1) / 2, index // across - (len(faces) / across - 1) / 2])
        x, y = place * pitch + rng.normal(0, shift, 2)
        pieces.append(Piece(x, y, rng.integers(4) * np.pi / 2 + rng.normal(0, twist), *faces[which]))
    return pieces


def rack(rng: Generator, at: Array, angle: float) -> list[Piece]:
    """A player's hand, standing in a row."""
    lean = rng.uniform(1.1, 1.57)
    places = turned(np.stack([np.arange(6) * 1.04 - 2.6, np.zeros(6)], 1), angle) + at
    return [Piece(x, y, angle, *any_face(rng), lean=lean) for x, y in places]


def spares(rng: Generator, at: Array, count: int, others: Iterable[Piece], room: float = 1.3) -> list[Piece]:
    """Tiles dropped round a place, some face down, none on top of another."""
    taken, found = [(piece.x, piece.y) for piece in others], []
    face_up = rng.random()
    for x, y in at + rng.normal(0, 0.6 * count**0.5, (count * 2, 2)):
        if all(np.hypot(x - a, y - b) > room for a, b in taken):
            taken.append((x, y))
            found.append(replace(Piece(x, y, rng.uniform(0, 6.3), *any_face(rng)), face_up=rng.random() < face_up))
    return found[:count]
