"""What the players of a filmed game do, moment by moment: whose hand is where, and what lies on the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from companion.game.board import neighbours
from companion.game.referee import judge
from companion.game.tiles import EVERY_TILE, Cell, Placed, Tiles, as_placed, by_cell
from datasets.drawing import pick
from datasets.games import Turn

RATE = 10  # moments a second
REACH = 0.4  # seconds for a hand to come in, or go out
THINKING, BETWEEN_TURNS, LONG_PAUSE = (0.4, 2.6), (5.5, 6.5), (5.5, 7)  # seconds, against a countdown of 4


@dataclass(frozen=True)
class Habits:
    """The share of turns in which each thing happens."""

    second_thoughts: float = 0.1  # a tile is laid and picked up again
    long_pause: float = 0.05  # in the middle of a play
    hurry: float = 0.06  # the next player does not wait for the countdown
    regret: float = 0.02  # a play is taken back after it was final
    silent_pass: float = 0.05
    pointing: float = 0.1
    resting_hand: float = 0.04
    upsets: bool = True  # a bumped camera, a pushed board and a change of light, once each


CALM = Habits(0, 0, 0, 0, 0, 0, 0, upsets=False)


@dataclass(frozen=True)
class Laid:
    turn: Turn
    seat: int
    time: float  # when the hand had left its last tile
    until: float  # when the table was next touched
    long_pause: bool = False
    regretted: bool = False
    after_pass: bool = False
    hurried: bool = False


@dataclass(frozen=True)
class Still:
    tiles: tuple[Placed, ...] = ()
    bumps: int = 0
    is_pushed: bool = False
    is_relit: bool = False


@dataclass(frozen=True)
class Hand:
    seat: int
    cell: Cell
    distance: float  # tile sides that it still has to go
    lean: float  # tile sides from the middle of the seat to this shoulder


class Screenplay:
    def __init__(self, rng: Generator, turns: Sequence[Turn], habits: Habits, seats: int = 2) -> None:
        self._rng, self._habits, self.seats, self._seat, self._still = rng, habits, seats, 0, Still()
        self.moments: list[tuple[Still, Hand | None]] = []
        self.laid: list[Laid] = []
        kinds = (self._bump, self._shove, self._relight) * habits.upsets
        upsets, hurried = dict(zip(rng.permutation(len(turns)), kinds, strict=False)), False
        self._wait(1.5)
        for number, (turn, after) in enumerate(zip(turns, [*turns[1:], None], strict=True)):
            if turn.board and not hurried and rng.random() < habits.regret and (rash := _one_tile(rng, turn)):
                self._play(rash, regretted=True)
            passes = bool(turn.board) and turn.verdict.legal and not hurried and rng.random() < habits.silent_pass
            self._seat = (self._seat + passes) % seats
            could_hurry = bool(after and turn.verdict.legal and after.verdict.legal and not (hurried or passes))
            was_hurried, hurried = hurried, could_hurry and rng.random() < habits.hurry
            self._play(turn, hurried, plain=was_hurried or hurried or passes)
            self.laid[-1] = replace(self.laid[-1], after_pass=passes)
            self._seat = (self._seat + turn.verdict.legal) % seats
            if not hurried:
                self._distractions()
            if number in upsets:
                upsets[number]()

    @property
    def length(self) -> float:
        return len(self.moments) / RATE

    def _play(self, turn: Turn, hurried: bool = False, plain: bool = False, regretted: bool = False) -> None:
        rng, habits, cells = self._rng, self._habits, list(turn.play)
        if turn.board and not plain and rng.random() < habits.second_thoughts and (rash := _one_tile(rng, turn)):
            self._visit(min(rash.play), {**turn.board, **rash.play})
            self._wait(rng.uniform(*THINKING))
            self._visit(min(rash.play), turn.board)
        long_pause = len(cells) > 1 and turn.verdict.legal and not plain and rng.random() < habits.long_pause
        for count, index in enumerate(rng.permutation(len(cells))):
            if count:
                self._wait(rng.uniform(*(LONG_PAUSE if long_pause and count == 1 else THINKING)))
            self._visit(cells[index], {**by_cell(self._still.tiles), cells[index]: turn.play[cells[index]]})
        time = self.length
        self._wait(rng.uniform(2.7, 3.4) if hurried else rng.uniform(*BETWEEN_TURNS))
        self.laid.append(Laid(turn, self._seat, time, self.length, long_pause, regretted, hurried=hurried))
        if regretted or not turn.verdict.legal:
            self._visit(cells[0], turn.board)
            self._wait(rng.uniform(*(BETWEEN_TURNS if regretted else THINKING)))

    def _distractions(self) -> None:
        rng, habits = self._rng, self._habits
        for share, stay in ((habits.pointing, 0.8), (habits.resting_hand, 6)):
            if rng.random() < share:
                self._visit(pick(rng, self._still.tiles)[:2], None, stay, int(rng.integers(self.seats)))
                self._wait(rng.uniform(*THINKING))

    def _visit(self, cell: Cell, tiles: Tiles | None, stay: float = 0.2, seat: int | None = None) -> None:
        """A hand comes to the cell, and leaves those tiles on the table."""
        hand = Hand(self._seat if seat is None else seat, cell, 0, self._rng.normal(3, 3))
        way = np.linspace(3, 0, round(REACH * RATE), endpoint=False) ** 2
        self.moments += [(self._still, replace(hand, distance=distance)) for distance in way]
        self._still = self._still if tiles is None else replace(self._still, tiles=as_placed(tiles))
        way_out = [0] * round(stay * RATE) + list(way[::-1])
        self.moments += [(self._still, replace(hand, distance=distance)) for distance in way_out]

    def _wait(self, seconds: float) -> None:
        self.moments += [(self._still, None)] * round(seconds * RATE)

    def _bump(self) -> None:
        for bumps in (1, 2, 3):
            self._still = replace(self._still, bumps=bumps)
            self._wait(1 / RATE)

    def _shove(self) -> None:
        self._still = replace(self._still, is_pushed=True)
        self._visit(self._still.tiles[0][:2], None)

    def _relight(self) -> None:
        self._still = replace(self._still, is_relit=True)
        self._wait(1 / RATE)


def _one_tile(rng: Generator, turn: Turn) -> Turn | None:
    """Some other legal play of one tile."""
    free = sorted({beside for cell in turn.board for beside in neighbours(cell)} - turn.board.keys() - turn.play.keys())
    for _ in range(200):
        if free and (verdict := judge(turn.board, play := {pick(rng, free): pick(rng, EVERY_TILE)})).legal:
            return Turn(turn.board, play, verdict)
    return None
