"""Films of games from a propped-up camera: hands that lay tiles one by one, and all that gets in the way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from companion.game.board import neighbours
from companion.game.referee import judge
from companion.game.tiles import EVERY_TILE, Cell, Tile, Tiles
from datasets.clutter import draw_hand
from datasets.decks import DrawnDeck
from datasets.drawing import Array, pick, turned
from datasets.games import Turn
from datasets.light import Light
from datasets.photographer import Photographer
from datasets.scenes import Table, render

RATE = 10  # frames a second
REACH = 0.4  # seconds for a hand to come in, or go out
THINKING, BETWEEN_TURNS, LONG_PAUSE = (0.4, 2.6), (5.5, 6.5), (5.5, 7)  # seconds, against a countdown of 4


@dataclass(frozen=True)
class Habits:
    """The share of turns in which each thing happens."""

    second_thoughts: float = 0.1  # a tile is laid and picked up again
    long_pause: float = 0.05  # in the middle of a play
    hurry: float = 0.06  # the next player does not wait for the countdown
    regret: float = 0.02  # a play is taken back after it was final
    pointing: float = 0.1
    resting_hand: float = 0.04
    shadow: float = 0.1
    upsets: bool = True  # a bumped camera, a pushed board and a change of light, once each


CALM = Habits(0, 0, 0, 0, 0, 0, 0, upsets=False)


@dataclass(frozen=True)
class Laid:
    turn: Turn
    time: float  # when its last tile was put down
    until: float  # when the table was next touched for a play
    long_pause: bool = False
    regretted: bool = False


class Film:
    def __init__(
        self,
        rng: Generator,
        deck: DrawnDeck,
        surface: Array,
        turns: Sequence[Turn],
        size: tuple[int, int],
        habits: Habits,
    ) -> None:
        self._rng, self._turns, self._habits, self._seed = rng, turns, habits, int(rng.integers(2**31))
        self.photographer = Photographer(rng, deck, surface, size)
        everything = [self.photographer.piece(*pair) for turn in turns for pair in turn.play.items()]
        # The opening lies in the middle, with room all round.
        mirrored = [replace(piece, x=-piece.x, y=-piece.y) for piece in everything[: 3 * len(everything) // 4]]
        self._camera = self.photographer.aimed(everything + mirrored, rng.uniform(0, 32), rng.uniform(0, 360), 1.8)
        cluttered = self.photographer.cluttered(Table(deck, surface, everything, rng.uniform(0, 6.3)))
        self._table = replace(cluttered, pieces=cluttered.pieces[len(everything) :])
        self._light, self._push = Light(warmth=rng.normal(0, 0.08), glare=rng.uniform(0, 0.08), noise=0), np.zeros(2)
        self._grain = [rng.normal(0, 2.5, (size[1], size[0], 1)).astype(np.int16).repeat(3, 2) for _ in range(5)]
        self._tiles: dict[Cell, Tile] = {}
        self._count, self._still = 0, self._rendered()
        self.laid: list[Laid] = []

    @property
    def time(self) -> float:
        return self._count / RATE

    def write(self, path: Path) -> None:
        codec, size = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v")), self._still.shape[1::-1]
        video = cv2.VideoWriter(str(path), codec, RATE, size)
        for frame in self.frames():
            video.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
        video.release()

    def frames(self) -> Iterator[Array]:
        for picture in self._pictures():
            self._count += 1
            yield cv2.add(picture, self._grain[self._count % len(self._grain)], dtype=cv2.CV_8U)

    def _pictures(self) -> Iterator[Array]:
        rng, habits, hurried = self._rng, self._habits, False
        upsets = dict(
            zip(
                rng.permutation(len(self._turns)),
                (self._bump, self._shove, self._relight) * habits.upsets,
                strict=False,
            )
        )
        yield from self._wait(1.5)
        for number, turn in enumerate(self._turns):
            if turn.board and not hurried and rng.random() < habits.regret and (rash := _one_tile(rng, turn)):
                yield from self._play(rash, regretted=True)
            after = self._turns[number + 1] if number + 1 < len(self._turns) else None
            # Two hurried plays that make one legal line look exactly like one play, to anyone.
            could_hurry = (
                after
                and turn.verdict.legal
                and after.verdict.legal
                and not judge(turn.board, {**turn.play, **after.play}).legal
            )
            was_hurried, hurried = hurried, bool(could_hurry) and not hurried and rng.random() < habits.hurry
            yield from self._play(turn, hurried, plain=was_hurried or hurried)
            if not hurried:
                yield from self._distractions()
            if number in upsets:
                yield from upsets[number]()

    def _play(self, turn: Turn, hurried: bool = False, plain: bool = False, regretted: bool = False) -> Iterator[Array]:
        rng, habits, cells = self._rng, self._habits, list(turn.play)
        if turn.board and not plain and rng.random() < habits.second_thoughts and (rash := _one_tile(rng, turn)):
            yield from self._visit(min(rash.play), {**self._tiles, **rash.play})
            yield from self._wait(rng.uniform(*THINKING))
            yield from self._visit(min(rash.play), turn.board)
        long_pause = len(cells) > 1 and turn.verdict.legal and not plain and rng.random() < habits.long_pause
        for count, index in enumerate(rng.permutation(len(cells))):
            if count:
                yield from self._wait(rng.uniform(*(LONG_PAUSE if long_pause and count == 1 else THINKING)))
            yield from self._visit(cells[index], {**self._tiles, cells[index]: turn.play[cells[index]]})
        time = self.time - REACH
        yield from self._wait(rng.uniform(2.7, 3.4) if hurried else rng.uniform(*BETWEEN_TURNS))
        self.laid.append(Laid(turn, time, self.time, long_pause, regretted))
        if regretted or not turn.verdict.legal:
            yield from self._visit(cells[0], turn.board)
            yield from self._wait(rng.uniform(*(BETWEEN_TURNS if regretted else THINKING)))

    def _distractions(self) -> Iterator[Array]:
        rng, habits = self._rng, self._habits
        for share, stay in ((habits.pointing, 0.8), (habits.resting_hand, 6)):
            if rng.random() < share:
                yield from self._visit(pick(rng, list(self._tiles)), self._tiles, stay)
                yield from self._wait(rng.uniform(*THINKING))
        if rng.random() < habits.shadow:
            height, width = self._still.shape[:2]
            for step in np.linspace(-0.3, 1.3, 20):
                shade = 1 - 0.5 * np.exp(-(((np.linspace(0, 1, width) - step) / 0.15) ** 2))
                lit = cv2.resize((255 * shade).astype(np.uint8)[None, :, None].repeat(3, 2), (width, height))
                yield cv2.multiply(self._still, lit, scale=1 / 255)

    def _visit(self, cell: Cell, tiles: Tiles, stay: float = 0.2) -> Iterator[Array]:
        """A hand comes to the cell, and leaves those tiles on the table."""
        piece, seed, angle = (
            self.photographer.piece(cell, Tile(0, 0)),
            int(self._rng.integers(2**31)),
            self._rng.uniform(0, 6.3),
        )
        away = turned(np.array([1.0, 0]), angle)

        def with_hand(distances: Iterable[float]) -> Iterator[Array]:
            for distance in distances:
                picture = self._still.copy()
                tip = np.array([piece.x, piece.y]) + self._push + away * (distance - 1)
                draw_hand(np.random.default_rng(seed), picture, self._camera, tip, angle)
                yield picture

        way = np.linspace(3, 0, round(REACH * RATE), endpoint=False) ** 2
        yield from with_hand(way)
        self._tiles = dict(tiles)
        self._still = self._rendered()
        yield from [*with_hand([0])] * round(stay * RATE)
        yield from with_hand(way[::-1])

    def _wait(self, seconds: float) -> list[Array]:
        return [self._still] * round(seconds * RATE)

    def _bump(self) -> Iterator[Array]:
        for _ in range(3):
            camera, rng = self._camera, self._rng
            x, y = camera.target + rng.normal(0, 0.25, 2)
            self._camera = replace(camera, target=(x, y), roll=camera.roll + rng.normal(0, 2))
            self._still = self._rendered()
            yield self._still

    def _shove(self) -> Iterator[Array]:
        self._push = self._rng.normal(0, 0.4, 2)
        yield from self._visit(min(self._tiles), self._tiles)

    def _relight(self) -> Iterator[Array]:
        self._light = replace(self._light, warmth=self._rng.uniform(0.25, 0.5), exposure=self._rng.uniform(0.5, 1.1))
        self._still = self._rendered()
        yield self._still

    def _rendered(self) -> Array:
        pieces = [self.photographer.piece(*pair) for pair in self._tiles.items()]
        pushed = [replace(piece, x=piece.x + self._push[0], y=piece.y + self._push[1]) for piece in pieces]
        table, rngs = (
            replace(self._table, pieces=[*self._table.pieces, *pushed]),
            [np.random.default_rng(self._seed) for _ in range(2)],
        )
        return render(rngs[0], table, self._camera, self._light, rngs[1]).photo


def _one_tile(rng: Generator, turn: Turn) -> Turn | None:
    """Some other legal play of one tile."""
    free = sorted({beside for cell in turn.board for beside in neighbours(cell)} - turn.board.keys() - turn.play.keys())
    for _ in range(200):
        if free and (verdict := judge(turn.board, play := {pick(rng, free): pick(rng, EVERY_TILE)})).legal:
            return Turn(turn.board, play, verdict)
    return None
