"""Read a turn: which tiles are new since the recorded board, and what is in doubt."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from companion.arrays import Array
from companion.game.board import lines_through
from companion.game.referee import judge
from companion.game.tiles import HAND, Cell, as_placed, by_cell
from companion.problems import N_, Unread
from companion.vision.decide import doubts
from companion.vision.decide.cell_map import CONTRADICTED, CellMap
from companion.vision.decide.new_cells import new_cells
from companion.vision.decide.opening import about_the_opening, openings
from companion.vision.decide.search import likeliest_table
from companion.vision.decide.second_look import second_look
from companion.vision.deck import Deck, blank_deck
from companion.vision.detection.outlines import LIKELY
from companion.vision.faces.turning import agreement
from companion.vision.geometry.align import CLOSE, MOST_RIVALS, Fit, alignments, as_it_lay
from companion.vision.geometry.grid import Grid, grids
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.quality import ADVICE, flaw, is_far
from companion.vision.reading import Advice, Question, Reading
from companion.vision.sighting import Sighting, sight

RECOGNISED = 0.55  # the share of the board's tiles in view that must read as recorded
SAME_SHAPE = 0.9  # the share that must be in their places, for a board whose faces read otherwise
AS_IT_LAY = 4.0  # log odds for an old tile that lies the same way up as it did
ANCHORS = 4  # old tiles that must show, for a part of a board to be placed with trust


class OtherTiles(Unread):
    """The photo is clear, but shows another board than this game's, or another deck."""


def read_turn(photo: Photo, deck: Deck, known: Known) -> Reading:
    """Raises `Unread` if the photo does not show the board."""
    return turn_in(sight(photo, deck), known)


def turn_in(everything: Sighting, known: Known) -> Reading:
    seen, outlined = everything.tiles(), everything.poses[everything.tileness > LIKELY]
    reading = _fitted(seen, known, RECOGNISED) or (_by_shape(everything, known) if known.board else None)
    if not reading:
        raise _refusal(flaw(seen.photo, outlined), len(seen) if known.board else 0, len(outlined))
    if reading.sure or reading.advice in ("cut_off", "covered"):
        return reading
    return replace(reading, advice=flaw(seen.photo, outlined) or reading.advice)


def _by_shape(everything: Sighting, known: Known) -> Reading | None:
    """A poor photo may have recorded the wrong faces, or taught a deck blurred ones. The cells are still right."""
    seen = everything.with_deck(blank_deck()) if everything.deck.legend.learning else everything
    reading = _fitted(seen.tiles(), replace(known, guessed=known.board.keys()), SAME_SHAPE)
    if not reading or len(reading.play) > 2 * HAND:
        return None
    if confirmed := [(cell, tile) for cell, tile in by_cell(reading.fixes).items() if cell not in known.guessed]:
        cell, tile = confirmed[0]
        asked = Question("old_face", (cell,), (tile, known.board[cell])), *reading.questions
        return replace(reading, questions=asked, risk=max(reading.risk, doubts.UNSEEN))
    return reading


def _fitted(seen: Sighting, known: Known, share: float) -> Reading | None:
    """A selfie camera may have mirrored this photo, or the one from which the board was recorded."""
    if not len(seen) or is_far(seen.poses):
        return None
    grid = as_it_lay(known.board, known.middles, seen.poses, seen.is_round) if known.board and known.middles else None
    if grid and (reading := _best(seen, [Fit(grid)], known, SAME_SHAPE)):
        return reading
    found = grids(seen.poses, seen.is_round)
    if not known.board:
        return _best(seen, [*map(Fit, openings(seen, found))], known, share)
    if share == SAME_SHAPE:  # a rack or a row of spares has the shape of many a small board
        found = openings(seen, found)[:1]

    def fitted(to: Known) -> list[Fit]:
        return alignments(to.board, found, seen.odds, to.board if to.rules.points_only else to.guessed)

    fits = fitted(known)
    rows, support = (fits[0].grid.rows, fits[0].support) if fits else ({}, 0)
    agreeing = sum(cell in rows and seen.odds[rows[cell]][tile] > CONTRADICTED for cell, tile in known.board.items())
    if (
        agreeing < SAME_SHAPE * len(known.board)
        and (other := fitted(known.mirrored()))
        and other[0].support > support + CLOSE
    ):
        reading = _best(seen, other, known.mirrored(), share)
        return reading and reading.mirrored()
    return _best(seen, fits, known, share)


def _best(seen: Sighting, fits: list[Fit], known: Known, share: float) -> Reading | None:
    looked = ((second_look(seen, fit.grid, known.board), fit.support) for fit in _distinct(seen, fits, known))
    readings = [(_reading(cells, known), support) for cells, support in looked if _recognised(cells, known, share)]
    return _with_rivals(readings, known) if readings else None


def _reading(cell_map: CellMap, known: Known) -> Reading:
    table, found = likeliest_table(cell_map, known, chances := new_cells(cell_map, known))
    if doubts.questions(found)[0]:
        # Old tiles have had only a glance, and a closer look at those in the play's lines may save a question.
        old = {
            cell for line in lines_through(table, table.keys() - known.board.keys()) for cell in line
        } - chances.keys()
        cell_map = replace(cell_map, seen=cell_map.seen.studied([cell_map.rows[c] for c in old & cell_map.rows.keys()]))
        table, found = likeliest_table(cell_map, known, chances)
    play = {cell: tile for cell, tile in table.items() if cell not in known.board}
    mended = replace(known, board={cell: table[cell] for cell in known.board})
    renamed = as_placed(dict(mended.board.items() - known.board.items()))
    asked, risk = doubts.questions([
        *doubts.about_the_board(cell_map, known, play),
        *doubts.about_unseen_cells(cell_map, mended, play),
        *(() if known.board else about_the_opening(cell_map, play)),
        *(() if cell_map.seen.deck.legend.learning else doubts.about_fixes(cell_map, known, by_cell(renamed))),
        *doubts.about_tiles_left_out(cell_map, chances, play),
        *found,
        *doubts.about_new_faces(cell_map, mended, play),
    ])  # fmt: skip
    reading = Reading(
        as_placed(play),
        questions=asked,
        outlines=cell_map.outlines_near(table),
        loose=cell_map.loose_beside(table),
        advice=_advice(cell_map, asked),
        risk=risk,
    )
    if cell_map.seen.deck.legend.learning:
        return replace(reading, regrouped=renamed)
    contradicted = tuple(cell for cell, tile in sorted(known.board.items()) if cell_map.contradicts(cell, tile))
    return replace(reading, fixes=renamed, contradicted=contradicted)


def _advice(cell_map: CellMap, asked: tuple[Question, ...]) -> Advice | None:
    if any(question.about == "cut_off" for question in asked):
        return "cut_off"
    if any(2 * sum(map(cell_map.is_hidden, question.cells)) > len(question.cells) for question in asked):
        return "covered"
    return "askew" if any(cell in cell_map.askew for question in asked for cell in question.cells) else None


def _refusal(advice: Advice | None, of_the_deck: int, of_any_deck: int) -> Unread:
    if advice:
        return Unread(ADVICE[advice])
    if of_the_deck:
        return OtherTiles(N_("This photo does not show the board of this game. Photograph the whole board again."))
    if of_any_deck > 1:
        return OtherTiles(N_("These tiles are not from this game's deck. Check the deck, or teach it again."))
    return Unread(N_("No tiles show in this photo. Point the camera at the board, from above."))


def _distinct(seen: Sighting, fits: list[Fit], known: Known) -> list[Fit]:
    if len(fits) > 1 and known.board:
        earlier = seen.earlier()
        fits = [Fit(grid, support + _by_the_tiles(seen, grid, known, earlier)) for grid, support in fits]
    # Fits that take the same tiles for the old ones differ only by a turn.
    kept: dict[frozenset[tuple[int, object]], Fit] = {}
    for fit in sorted(fits, key=lambda fit: -round(fit.support, 6)):
        kept.setdefault(frozenset((row, known.board.get(cell)) for cell, row in fit.grid.rows.items()), fit)
    return list(kept.values())[:MOST_RIVALS]


def _by_the_tiles(seen: Sighting, grid: Grid, known: Known, earlier: Mapping[Cell, Array]) -> float:
    """More log odds for a fit that names alone do not settle. Tiles lie the way up that they lay, and are as alike."""
    cells = sorted(grid.rows.keys() & known.board.keys())
    rows, names = [grid.rows[cell] for cell in cells], np.array([known.board[cell] for cell in cells]).T
    odds = seen.comparison.odds[:, rows][:, :, rows]
    disputed = np.abs(odds) * ((odds > 0) != (names[:, :, None] == names[:, None])) * (not known.rules.points_only)
    support = (CLOSE - disputed.max((0, 2))).clip(0).sum()
    if shown := [cell for cell in cells if cell in earlier]:
        crops = seen.photo.cropper.cut(grid.poses[[grid.rows[cell] for cell in shown]])
        support += AS_IT_LAY * agreement(crops, np.array([earlier[cell] for cell in shown])).sum()
    return float(support)


def _recognised(cell_map: CellMap, known: Known, share: float) -> bool:
    board, likely = known.board, cell_map.likely_cells()
    agreeing = [
        cell
        for cell in likely & board.keys()
        if known.rules.points_only or cell in known.guessed or not cell_map.contradicts(cell, board[cell])
    ]
    in_view = [cell for cell in board.keys() - cell_map.out_of_sight(board) if not cell_map.is_hidden(cell)]
    return bool(likely) and len(agreeing) >= max(share * len(in_view), min(ANCHORS, len(board) * (share - 0.05)))


def _with_rivals(readings: list[tuple[Reading, float]], known: Known) -> Reading:
    """Each comes with the log odds of its fit. Rivals matter only if they would score differently."""
    outcomes: dict[object, tuple[float, Reading]] = {}
    for reading, support in readings:
        play = by_cell(reading.play)
        verdict = judge({**known.board, **by_cell(reading.regrouped)}, play, known.rules)
        weight = np.exp(support - readings[0][1]) * (
            1 if (verdict.legal and play) or not known.board else doubts.ILLEGAL
        )
        outcome = (tuple(verdict.rules), verdict.points, tuple(sorted(play.values()))) if known.board else len(outcomes)
        outcomes[outcome] = max(outcomes.get(outcome, (0, reading)), (weight, reading), key=lambda each: each[0])
    (weight, best), *rivals = sorted(outcomes.values(), key=lambda each: -each[0])
    chance = 1 - weight / sum(each for each, _ in outcomes.values())
    asked = tuple(rival for _, rival in rivals if chance > doubts.RISK)
    return replace(best, rivals=asked, risk=float(best.risk + chance * (1 - best.risk)))
