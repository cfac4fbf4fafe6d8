"""Reads a sitting's racks, and compares with the truth."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.racks.scenes import Sitting
from companion.game.tiles import Tile
from companion.problems import Problem
from companion.vision.decide.rack import read_rack
from companion.vision.deck import Deck, blank_deck
from companion.vision.photo import decode
from companion.vision.reading import Outline
from companion.vision.sighting import detect
from companion.vision.teaching.learning import learned
from companion.vision.teaching.lesson import teach

Numbers = Mapping[tuple[int, int], int]  # from a trait and its true value, to the deck's number for it


@dataclass(frozen=True)
class Outcome:
    deck: str
    kind: str
    right: bool
    sure: bool


def outcomes(sitting: Sitting) -> Iterator[Outcome]:
    for name, deck, numbers in decks_of(sitting):
        laid = [Tile(*(numbers[trait] for trait in enumerate(tile))) for tile in sitting.board.values()]
        for shot in sitting.racks:
            reading = read_rack(decode(shot.jpeg), deck, laid if deck.legend.learning else ())
            right = agrees([each.tile for each in reading.tiles], shot.rack, numbers)
            yield Outcome(name, shot.kind, right, reading.sure)


def decks_of(sitting: Sitting) -> Iterator[tuple[str, Deck, Numbers]]:
    """The learning deck has the pictures of a board that was read rightly. A deck that teaching refuses is left out."""
    outlines = [Outline(cell, corners.tolist()) for cell, corners in sitting.board_corners.items()]
    learning = learned(blank_deck(), decode(sitting.board_jpeg), outlines, sitting.board) if outlines else blank_deck()
    yield "learning", learning, {trait: trait[1] for tile in sitting.board.values() for trait in enumerate(tile)}
    lesson = decode(sitting.teaching_jpeg)
    try:
        taught = teach([lesson])
    except Problem:
        return
    votes, truths = Counter[tuple[int, int, int]](), sitting.teaching_corners
    for found in detect(lesson, taught):
        true = min(truths, key=lambda tile: float(np.linalg.norm(truths[tile].mean(0) - np.mean(found.corners, 0))))
        own = taught.legend.colours.index(found.colour), taught.legend.expressions.index(found.expression)
        votes.update(zip((0, 1), true, own, strict=True))
    yield "taught", taught, {(trait, true): own for (trait, true, own), _ in reversed(votes.most_common())}


def agrees(read: Sequence[Tile], true: Sequence[Tile], numbers: Numbers) -> bool:
    """A value that the deck has no number for may take any free one, but always the same."""
    if len(read) != len(true):
        return False
    for trait in (0, 1):
        pairs = {(one[trait], other[trait]) for one, other in zip(true, read, strict=True)}
        pairs |= {(value, own) for (kind, value), own in numbers.items() if kind == trait}
        if any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True)):
            return False
    return True
