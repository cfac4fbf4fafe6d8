"""Fit the weights that turn the networks' outputs into chances. Run it after retraining any network but the finder."""

import argparse
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from joblib import Memory, Parallel, delayed
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax

from companion.arrays import Array
from companion.game.referee import RULEBOOK
from companion.game.tiles import TRAITS, Tiles
from companion.vision.appearance.candidates import find_candidates
from companion.vision.appearance.matcher import matched
from companion.vision.decide import weights
from companion.vision.decide.cell_map import second_look
from companion.vision.decide.evidence import Clues, presence_weights, unseen_clues
from companion.vision.decide.opening import openings
from companion.vision.decide.pair_odds import bleached_pairs
from companion.vision.decide.turn import RECOGNISED
from companion.vision.deck import PICTURE, Deck, Legend, blank_deck
from companion.vision.geometry.align import alignments
from companion.vision.geometry.grid import grids
from companion.vision.geometry.poses import poses_of, steps_between
from companion.vision.photo import decode
from companion.vision.reading import Outline
from companion.vision.teaching.learning import learned
from datasets.short_games import Snapshot, short_game

# The fit is drawn towards these, so that a clue that never failed here is not trusted without limit. Drawn tables
# hold few things that pass for tiles, and nearly all on two or three cloths, so presence is drawn the hardest.
PRESENCE_PRIOR, PRESENCE_SHRINKAGE, SHRINKAGE = np.array([4.5, 0.5, 0.6, -3.5, -0.6, -4, -0.4]), 300, 0.5
MOST_FALSE = 10  # from one game: its cloth fools the networks in the same way each time
# Real photos hold surprises that drawn ones do not, so the fit may make a reader less sure but never surer,
# and may not raise the chance of a tile that has no clue for or against it.
BOLDEST = 0.0

Cases = tuple[Array, ...]  # each with a row for each case: the clues, any log odds that they temper, and the truth


def cases_in(game: tuple[bool, Snapshot, list[Snapshot]]) -> list[tuple[str, Cases]]:
    is_round, lesson, photos = game
    pictures = np.zeros((TRAITS, TRAITS, PICTURE, PICTURE, 3), np.uint8)
    pictures[*np.transpose(lesson.tiles)] = decode(lesson.jpeg).cropper.cut(poses_of(lesson.corners), size=PICTURE)
    taught = Deck(Legend(tuple("abcdef"), shape="round" if is_round else "square"), pictures)
    learning, found = blank_deck(), list[tuple[str, Cases]]()
    for shown in photos:
        turn = shown.turn
        found += [*_cell_cases(shown, taught, turn.board if turn else {}), *_pair_cases(shown)]
        found += _cell_cases(shown, learning, turn.board if turn and learning.legend.pictured else {})
        if turn and shown.cells and turn.verdict.legal:
            outlines = [Outline(cell, (corners + 0.5).tolist()) for cell, corners in shown.cells.items()]
            learning = learned(learning, decode(shown.jpeg), outlines, {**turn.board, **turn.play})
    return found


def _cell_cases(shown: Snapshot, deck: Deck, board: Tiles) -> Iterator[tuple[str, Cases]]:
    photo, reader, everything = find_candidates(decode(shown.jpeg), deck)
    if not len(seen := everything.tiles()):
        return
    found, odds = grids(seen.poses, reader.is_round), seen.odds(reader)
    fits = alignments(board, found, odds).fits if board else openings(photo, seen, found, odds, RULEBOOK)
    for grid in fits[:1]:
        cell_map = second_look(photo, reader, seen, grid, board)
        clues, cells = Clues.of(cell_map, reader, board), list(cell_map.found)
        truth = _true_rows(shown, cell_map.poses_at(cells))
        # A turn is never read from a fit that puts the board on the cloth's pattern, so that must not set the weights.
        if board and np.mean([row >= 0 for cell, row in zip(cells, truth, strict=True) if cell in board]) < RECOGNISED:
            continue
        # An old tile is there however it looks, which says nothing about new ones.
        judged = np.array([cell not in board for cell in cells])
        if not board and (truth < 0).all():  # a cloth's squares are all one mistake, so the likeliest stands for them
            judged &= np.arange(len(cells)) == clues.presence[:, 1:3].sum(1).argmax()
        yield presence_weights(reader), (clues.presence[judged], truth[judged] >= 0)
        if unseen := sorted(cell_map.cover.keys() - cells - board.keys()):
            yield "unseen", (unseen_clues(cell_map, unseen), _true_rows(shown, cell_map.poses_at(unseen)) >= 0)
        if not deck.legend.learning and (real := judged & (truth >= 0)).any():
            traits = np.array(shown.tiles)[truth[real]].T
            for name, log_odds, trait in zip(("colour", "expression"), clues.log_odds, traits, strict=True):
                yield name, (clues.clarity[real], log_odds[real], trait)


def _pair_cases(shown: Snapshot) -> Iterator[tuple[str, Cases]]:
    if len(shown.tiles) > 1:
        crops, colours = decode(shown.jpeg).cropper.cut(poses_of(shown.corners[:12])), np.array(shown.tiles[:12])[:, 0]
        pairs = np.triu_indices(len(crops), 1)
        log_odds = matched(crops, crops).colour[pairs][:, None] * (0, 1)
        yield (
            "bleached pair",
            (bleached_pairs(crops)[pairs], log_odds, (colours[:, None] == colours)[pairs].astype(int)),
        )


def _true_rows(shown: Snapshot, poses: Array) -> Array:
    """Which true tile lies at each pose, or -1."""
    steps = np.column_stack([np.full(len(poses), 0.45), steps_between(poses, shown.corners.mean(1))])
    return np.asarray(steps.argmin(1) - 1)


def fitted(cases: Cases, prior: Array | float = 0, shrinkage: float = SHRINKAGE) -> Array:
    """A logistic regression; or, given log odds, the weights of the log of the factor that tempers them."""
    clues, *log_odds, truth = cases

    def loss(each: Array) -> float:
        if log_odds:
            logs = log_softmax(log_odds[0] * np.exp(clues @ each)[:, None], 1)[np.arange(len(truth)), truth]
        else:
            logs = log_expit(clues @ each * np.where(truth, 1, -1))
        return float(shrinkage * np.square(each - prior) @ clues.var(0).clip(0.02) - logs.sum())

    bounds = [(None, BOLDEST if log_odds else None)] * clues.shape[1]
    if np.ndim(prior):
        bounds[0] = None, float(np.ravel(prior)[0])
    return np.asarray(minimize(loss, np.zeros(clues.shape[1]), bounds=bounds).x)


def _joined(parts: list[Cases]) -> Cases:
    return tuple(np.concatenate(column) for column in zip(*parts, strict=True))


def _thinned(cases: Cases) -> Cases:
    false = np.flatnonzero(~cases[-1])
    dropped = np.random.default_rng(0).permutation(false)[MOST_FALSE:]
    return tuple(np.delete(column, dropped, 0) for column in cases)


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.calibrate", description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--work", type=Path, default=Path("build/calibration"), help="keeps the drawn games")
    parser.add_argument("--out", type=Path, default=weights.FILE)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    draw, gathered = Memory(options.work, verbose=0).cache(short_game), defaultdict(list)
    for game in Parallel(options.jobs)(delayed(cases_in)(draw(seed)) for seed in range(options.games)):
        for name in {name for name, _ in game}:
            cases = _joined([cases for other, cases in game if other == name])
            gathered[name].append(_thinned(cases) if name.startswith("presence") else cases)
    fits = {}
    for name, parts in sorted(gathered.items()):
        cases, prior = _joined(parts), (PRESENCE_PRIOR, PRESENCE_SHRINKAGE) if name.startswith("presence") else ()
        fits[name] = fitted(cases, *prior).round(3).tolist()
        print(f"{name}: {fits[name]}, from {len(cases[0])} cases")
    hashes = {model.name: hashlib.sha256(model.read_bytes()).hexdigest() for model in weights.FITTED_TO}
    options.out.write_text(json.dumps({"networks": hashes, "weights": fits}, indent=1) + "\n")


if __name__ == "__main__":
    main()
