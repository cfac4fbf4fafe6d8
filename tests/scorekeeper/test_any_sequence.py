"""Whatever the table does, the sheet equals a fresh replay of its stored log, and there is a way to go on."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from pydantic import TypeAdapter

from companion.game import moves
from companion.game.board import neighbours
from companion.game.match import Match
from companion.game.referee import HouseRules
from companion.problems import Problem
from companion.scorekeeper.actions import Action
from companion.scorekeeper.reducer import perform
from companion.scorekeeper.sheet import Sheet
from companion.store import matches
from companion.store.database import Database

ACTION = TypeAdapter(Action)
NAMES = ["Ana", "Luis", "Eva"]
tiles = st.tuples(st.integers(0, 1), st.integers(0, 5))
index = st.integers(0, 999)
other_moves = st.one_of(
    st.just({"kind": "pass"}),
    st.fixed_dictionaries({"kind": st.just("swap"), "count": st.integers(1, 6)}),
    st.fixed_dictionaries({"kind": st.just("points"), "points": st.integers(0, 70), "count": st.integers(0, 6)}),
    st.fixed_dictionaries(
        {"kind": st.just("adjust"), "player": st.sampled_from(NAMES), "points": st.integers(-50, 50)}
    ),
    st.fixed_dictionaries({"kind": st.just("give_turn"), "player": st.sampled_from(NAMES)}),
    st.fixed_dictionaries(
        {"kind": st.just("seats"), "players": st.lists(st.sampled_from(NAMES), min_size=2, unique=True)}
    ),
    st.fixed_dictionaries({"kind": st.just("recount"), "bag": st.integers(0, 3)}),
    st.fixed_dictionaries({"kind": st.just("end"), "how": st.sampled_from(["confirmed", "agreed", "abandoned"])}),
    st.just({"kind": "dispute", "outcome": "upheld"}),
)


def standing(match):
    return match.board, match.totals, match.player, match.bag, match.hands, match.ending, match.winners


class Table(RuleBasedStateMachine):
    @initialize(box=st.sampled_from([14, 108]), finish_round=st.booleans())
    def sit_down(self, box, finish_round):
        self.folder = tempfile.TemporaryDirectory()
        self.db = Database(Path(self.folder.name))
        self.db.run("PRAGMA synchronous = OFF")
        self.setup = moves.Setup(("Ana", "Luis"), rules=HouseRules(finish_round=finish_round), box=box)
        self.id, self.sheet = matches.create(self.db, self.setup, None), Sheet(self.setup)
        self.before_each_event = []

    def teardown(self):
        if hasattr(self, "folder"):
            self.folder.cleanup()

    def do(self, action, **fields):
        def change(sheet):
            perform(sheet, ACTION.validate_python({"action": action, **fields}))
            self.sheet = sheet

        before = self.sheet
        try:
            matches.update(self.db, self.id, change)
        except Problem:
            assert matches.load(self.db, self.id).sheet.events == before.events
        assert self.sheet.events[: len(before.events)] == before.events, "the log only grows"
        for event in self.sheet.events[len(before.events) :]:
            if event.can_be_undone:
                self.before_each_event.append(standing(before.match))
            elif not event.changes:
                assert standing(self.sheet.match) == self.before_each_event.pop(), "undo restores what was there"

    def free_cell(self, which):
        board = self.sheet.match.board
        free = sorted({beside for cell in board for beside in neighbours(cell)} - board.keys()) or [(0, 0)]
        return free[which % len(free)]

    def entry(self, which):
        return self.sheet.match.entries[which % len(self.sheet.match.entries)].id

    @rule(which=index, tile=tiles, overrule=st.booleans())
    def play(self, which, tile, overrule):
        self.do("place", cell=self.free_cell(which), tile=tile)
        self.do("score", overrule=overrule)

    @rule(move=other_moves)
    def move(self, move):
        self.do("move", move=move)

    @precondition(lambda self: self.sheet.match.entries)
    @rule(which=index, move=other_moves, how=st.sampled_from(["pass before", "insert", "replace", "remove", "finish"]))
    def correct(self, which, move, how):
        entry = self.entry(which)
        if how == "finish":
            self.do("finish_earlier_turn", entry=entry)
        else:
            change = {
                "pass before": {"move": {"kind": "pass"}, "before": entry},
                "insert": {"move": move, "before": entry},
                "replace": {"move": move, "entry": entry},
                "remove": {"entry": entry},
            }[how]
            self.do("correct", changes=[change])
        self.do("save")

    @precondition(lambda self: self.sheet.match.board)
    @rule(which=index, tile=st.none() | tiles, saved=st.booleans())
    def edit_a_tile(self, which, tile, saved):
        cells = sorted(self.sheet.match.board)
        self.do("place", cell=cells[which % len(cells)], tile=tile)
        if saved:
            self.do("save")

    @rule()
    def undo(self):
        self.do("undo")

    @invariant()
    def equals_a_fresh_replay(self):
        stored = matches.load(self.db, self.id).sheet.match
        assert stored.entries == self.sheet.match.entries
        as_if_never_corrected = Match(self.setup, [(entry.id, entry.move) for entry in stored.entries])
        assert standing(stored) == standing(self.sheet.match) == standing(as_if_never_corrected)
        totals = dict(map(tuple, self.db.run("SELECT name, total FROM seats WHERE match = ?", self.id)))
        by_hand = {name: sum(e.points for e in stored.entries if e.player == name) for name in totals}
        assert totals == {name: points + 6 * (name == stored.went_out) for name, points in by_hand.items()}

    @invariant()
    def leaves_a_way_to_go_on(self):
        sheet = matches.load(self.db, self.id).sheet
        while sheet.match.ending:
            perform(sheet, ACTION.validate_python({"action": "undo"}))
        player = sheet.match.player
        perform(sheet, ACTION.validate_python({"action": "move", "move": {"kind": "points", "points": 1}}))
        assert (sheet.match.entries[-1].player, sheet.match.entries[-1].points) == (player, 1)
        assert sheet.match.bag >= 0


TestTable = Table.TestCase
TestTable.settings = settings(max_examples=60, stateful_step_count=30)
