"""Whatever is done, Undo or Discard takes all of it back, and nothing but the log is needed to go on."""

import copy
from dataclasses import fields, is_dataclass
from itertools import islice

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from benchmarks.slips.senses import photo_of
from companion.game import log, moves
from companion.game.board import neighbours
from companion.game.log import Event
from companion.game.tiles import Tile
from companion.problems import Problem
from companion.scorekeeper import actions, marks
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.reading import Question
from datasets.games import random_game
from tests.support.table import Table

EVENTS = TypeAdapter(list[Event])
PLAYS = [turn.play for turn in islice(random_game(np.random.default_rng(4)), 40)]
MOVES = moves.Pass(), moves.Swap(2), moves.TypedPoints(3), moves.TypedPoints(4, 2), moves.Adjust("Ana", 5)
MOVES += moves.GiveTurn("Eva"), moves.Recount(9), moves.End("agreed"), moves.Reseat(("Eva", "Ana", "Luis"))


def state(sheet):
    return vars(sheet.match), marks.marks_of(sheet.played()), sheet.times, sheet.pending.draft, sheet.pending.proposal


def actions_in(offered):
    if isinstance(offered, actions.AnyAction):
        yield offered
    elif isinstance(offered, dict | list | tuple):
        for part in offered.values() if isinstance(offered, dict) else offered:
            yield from actions_in(part)
    elif is_dataclass(offered):
        yield from actions_in([getattr(offered, field.name) for field in fields(offered)])


def begin(table, pick):
    """One thing that someone does at a table where nothing waits."""
    sheet, board = table.sheet, table.sheet.match.board
    free = pick(sorted({beside for cell in board for beside in neighbours(cell)} - board.keys()) or [(0, 0)])
    tile, table.now = Tile(pick(range(2)), pick(range(6))), table.now + 30
    match pick(["photo"] * 4 + ["move", "late move", "tile", "turn", "afresh"]):
        case "photo":
            ahead = [play for play in PLAYS if not play.keys() & board.keys()][: pick([1, 1, 2, 3])]
            shown = board | {cell: each for play in ahead for cell, each in play.items()}
            for gone in pick([[], [], list(board)[-1:]]):
                del shown[gone]
            doubts = [Question("presence", (free,), (tile,)), Question("face", (max(ahead[0]),), (tile,))]
            table.eyes.doubts = pick([(), (), doubts[:1], doubts[1:]])
            table.photo(photo_of(shown), table.now)
        case "move":
            table.act(actions.MakeMove("move", pick(MOVES)), table.now)
        case "late move":
            table.act(actions.MakeMove("move", pick(MOVES[:4])), table.now - pick([45, 75]), table.now)
        case "tile":
            table.act(actions.Place("place", pick([free, *board]), pick([tile, None, *list(board.values())[:1]])))
        case "turn" if sheet.turns:
            table.act(pick(list(actions_in(offers.for_turn(sheet, pick(sheet.turns))))))
        case "afresh":
            table.act(actions.Plain("read_afresh"))


@settings(max_examples=80)
@given(st.data())
def test_undo_or_discard_leaves_the_state_as_it_was_and_the_log_alone_gives_it(data):
    def pick(choices):
        return choices[data.draw(st.integers(0, len(choices) - 1))]

    table = Table("Ana", "Luis", "Eva")
    for _ in range(10):
        before, start = copy.deepcopy(table.sheet), len(table.sheet.events)
        try:
            begin(table, pick)
            for _ in range(pick(range(5))):
                if len(table.sheet.events) == start and (table.sheet.pending.draft or table.sheet.pending.proposal):
                    table.act(pick(list(actions_in(table.prompt))), table.now)
        except Problem:
            table.sheet = before
            continue
        back, steps = Scorekeeper(copy.deepcopy(table.sheet)), range(start + 1, len(table.sheet.events) + 1)
        if back.sheet.pending.draft or back.sheet.pending.proposal:
            back.act(actions.Plain("discard"))
        if log.latest_step(back.sheet.events) in steps:
            back.act(offers.undo(back.sheet).action)
            back.act(actions.Plain("discard"))  # Undo of a ruling brings its tiles back to be judged
        added = [event for number, event in log.standing(back.sheet.events) if number > start]
        assert all(change.move.kind == "look" for event in added for change in event.changes)
        # A photo that scored nothing is evidence and no step, so Undo passes over it.
        assert vars(back.sheet.match) == vars(before.match) if added else state(back.sheet) == state(before)
        table.act(actions.Plain("discard"))
        table.act(actions.Plain("discard"))
        alone = Sheet(table.sheet.setup, EVENTS.validate_json(EVENTS.dump_json(table.sheet.events)))
        assert state(alone) == state(table.sheet)
        assert Scorekeeper(alone).known == table.known
