"""One search for the likeliest play, with legality as a prior. Every other outcome that it weighs becomes a doubt."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from companion.arrays import Array
from companion.game.referee import Rule, judge
from companion.game.tiles import EVERY_TILE, TRAITS, Cell, Tile, as_placed
from companion.vision.decide.cell_map import CellMap
from companion.vision.decide.doubts import ILLEGAL, RISK, Doubt
from companion.vision.decide.names import Namer, Way, Ways
from companion.vision.known import Known
from companion.vision.reading import OPTIONS, Question
from companion.vision.sighting import likeliest

MOST_PLAYS = 12  # sets of cells that are weighed
MOST_BROKEN = 30  # lines; with more, the weights of a whole misread board would round to nothing
STILL_ILLEGAL = 0.5  # how much it matters to misread a play that is illegal either way


class Guess(NamedTuple):
    table: dict[Cell, Tile]  # the board as it seems to be, with the play
    doubts: list[Doubt]


class _Play(NamedTuple):
    cells: frozenset[Cell]
    is_well_placed: bool
    ways: Ways
    weights: Array  # of each way


def likeliest_table(cell_map: CellMap, known: Known, chances: dict[Cell, float], is_a_play: bool = True) -> Guess:
    """`chances` are of a new tile in each cell. Unless it `is_a_play`, the tiles may lie anyhow.

    The rules can make a reading unsure, or confirm it. They never overturn what the photo plainly shows.
    """
    namer, plays = Namer(cell_map, known, chances), []
    placing, blanks = replace(known.rules, points_only=True), dict.fromkeys(known.board, EVERY_TILE[0])
    for cells, chance in _likely_cells(chances):
        ways = namer.ways(cells)
        faults = judge(blanks, dict.fromkeys(cells, EVERY_TILE[0]), placing).rules if cells and is_a_play else ()
        # A player's slip is in one tile, and any tile of the play is as likely as another to be the one.
        slip = ILLEGAL / (len(cells) if is_a_play and cells else 1)
        priors = slip ** ways.broken.clip(0, MOST_BROKEN) * ILLEGAL ** bool(faults)
        weights = np.outer(ways.colours.chances, ways.expressions.chances) * priors
        plays.append(_Play(cells, not set(faults) - {Rule.FOURTH_COPY}, ways, weights * chance))
    total = sum(play.weights.sum() for play in plays)
    best, *others = sorted(plays, key=lambda play: -play.weights.sum())
    # The likeliest verdict, and then its likeliest names.
    verdict = np.bincount(best.ways.faults.ravel(), best.weights.ravel()).argmax()
    way = _heaviest(best.weights * (best.ways.faults == verdict))
    table = namer.table(best.ways, way, best.cells)
    ask = _about_pairs if namer.is_provisional else _about_faces
    doubts = list(ask(namer, best._replace(weights=best.weights / total), way, table, cell_map))
    for other in others:
        theirs = namer.table(other.ways, _heaviest(other.weights), other.cells)
        for cell in (differing := other.cells ^ best.cells):
            question = Question("presence", (cell,), cell_map.options(cell, (theirs | table)[cell]))
            doubts.append(Doubt(float(other.weights.sum() / total / len(differing)), question))
    return Guess(
        table, [doubt for doubt in doubts if not known.rules.points_only or doubt.question.about == "presence"]
    )


def _heaviest(weights: Array) -> Way:
    return divmod(int(weights.argmax()), len(weights.T))


def _likely_cells(chances: dict[Cell, float]) -> list[tuple[frozenset[Cell], float]]:
    plays = [(frozenset[Cell](), 1.0)]
    for cell, chance in sorted(chances.items()):
        plays = [
            each for cells, odds in plays for each in ((cells | {cell}, odds * chance), (cells, odds * (1 - chance)))
        ]
        plays.sort(key=lambda play: -play[1])
        plays = [play for play in plays[:MOST_PLAYS] if play[1] > plays[0][1] * RISK * ILLEGAL / 2]
    return plays


def _stakes(play: _Play, way: Way) -> Array:
    """How much each other way's verdict matters."""
    faults = play.ways.faults
    is_illegal = (faults > 0) | (not play.is_well_placed)
    return np.where(is_illegal != is_illegal[way], 1, STILL_ILLEGAL * (faults != faults[way]))


def _about_faces(namer: Namer, play: _Play, way: Way, table: dict[Cell, Tile], cell_map: CellMap) -> Iterator[Doubt]:
    """With a whole deck, a wrong face matters even if the score is the same."""
    colours, expressions = play.ways.colours.values, play.ways.expressions.values
    other_colour, other_face = colours != colours[way[0]], expressions != expressions[way[1]]
    new = [namer.row[cell] for cell in play.cells]
    is_misread = other_colour[:, new].any(1)[:, None] | other_face[:, new].any(1)
    at_stake = play.weights * np.maximum(
        _stakes(play, way), is_misread * (STILL_ILLEGAL if play.ways.faults[way] else 1)
    )
    # An answer puts one tile right, so tiles that would be wrong together are each asked about.
    blames = (at_stake.sum() - ((at_stake.T @ ~other_colour) * ~other_face).sum(0)) * (
        other_colour.any(0) | other_face.any(0)
    )
    for row in np.flatnonzero(blames > 0):
        cell, chance = namer.cells[row], float(blames[row] / blames.sum() * at_stake.sum())
        odds = np.eye(TRAITS)[colours[:, row]].T @ play.weights @ np.eye(TRAITS)[expressions[:, row]]
        rivals = [tile for tile in likeliest(odds, OPTIONS) if odds[tile]]
        options = cell_map.options(cell, table[cell], *rivals)
        yield Doubt(chance, Question("face" if cell in play.cells else "old_face", (cell,), options))


def _about_pairs(namer: Namer, play: _Play, way: Way, table: dict[Cell, Tile], _cell_map: CellMap) -> Iterator[Doubt]:
    """Provisional names matter only through the verdict, and players can say whether two tiles are alike."""
    if not (pairs := [pair for line in play.ways.lines for pair in combinations(line, 2)]):
        return
    (first, second), at_stake = np.transpose(pairs), play.weights * _stakes(play, way)
    same = [each.values[:, first] == each.values[:, second] for each in (play.ways.colours, play.ways.expressions)]
    # Each pair is listed twice: for its colours, and for its expressions.
    otherwise = [np.kron(np.eye(2, dtype=bool)[trait], same[trait] != same[trait][way[trait]]) for trait in (0, 1)]
    while (left := float(at_stake.sum())) > 0:
        # An answer chooses between two whole tables, so the most telling pair settles much of the risk.
        settled = left - ((at_stake.T @ ~otherwise[0]) * ~otherwise[1]).sum(0)
        trait, pair = divmod(index := int(settled.argmax()), len(pairs))
        rivals = at_stake * (otherwise[0][:, index, None] | otherwise[1][:, index])
        rival, cells = (
            namer.table(play.ways, _heaviest(rivals), play.cells),
            tuple(namer.cells[row] for row in pairs[pair]),
        )
        question = Question("same_expression" if trait else "same_colour", cells, otherwise=as_placed(rival))
        if left - rivals.sum() < RISK or not rivals.any():
            yield Doubt(left, question)
            return
        yield Doubt(float(rivals.sum()), question)
        at_stake = at_stake - rivals
