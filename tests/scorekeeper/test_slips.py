"""What happens between photos, and the corrections that mend it."""

from statistics import median

import pytest

from benchmarks.slips.table import Table as SlippingTable
from companion.game import moves
from companion.game.referee import HouseRules
from companion.game.tiles import Tile
from companion.problems import Problem, Unread
from companion.scorekeeper import readings
from companion.scorekeeper.actions import Credit, InsertTurn, MakeMove, Place, Plain, Score
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.sheet import Draft
from companion.vision.reading import Question, Reading
from tests.support.table import Table

SAVE = Plain("save")


@pytest.fixture
def table():
    (table := Table()).photograph("r0 r1")
    return table


@pytest.mark.parametrize("seed", [*range(18), 958, 970])
def test_a_game_full_of_slips_ends_with_the_true_totals(seed):
    (table := SlippingTable(seed)).play()
    assert table.keeper.sheet.match.totals == table.truth.totals
    assert [slip for slip in table.slips if slip.kind == "photo of 2 turns" and slip.taps > 2] == []
    assert [slip for slip in table.slips if slip.kind == "none"] == []


def test_a_photo_for_each_round_of_four_takes_few_taps():
    tables = [SlippingTable(seed, players=4) for seed in range(3)]
    for table in tables:
        table.play_by_rounds()
        assert table.keeper.sheet.match.totals == table.truth.totals
    assert median(slip.taps for table in tables for slip in table.slips) <= 4


def test_splitting_an_old_turn_moves_every_later_turn_one_seat_on():
    table = Table("Ana", "Luis", "Eva")
    for drawing in ("r0 r1", "r0 r1 r2 r3", "r0 r1 r2 r3\nb0"):
        table.photograph(drawing)
    assert table.totals == [2, 4, 2]
    assert table.tap(offers.for_turn(table.sheet, table.sheet.turns[1]).two_turns[0].action, SAVE) == [4, 3, 4]


def test_a_photo_that_comes_unusually_late_puts_two_turns_in_view(table):
    for drawing, after in [("r0 r1\nb0", 30), ("r0 r1\nb0\ng0\ny0", 30)]:
        table.photograph(drawing, after=after)
    assert table.sheet.pending.news.notice is None
    table.photograph("r0 r1 r2 r3\nb0\ng0\ny0", after=65)
    assert (table.sheet.pending.news.notice, table.prompt.screen, len(table.prompt.two_turns)) == (
        "long_wait",
        "result",
        1,
    )


def test_photos_are_taken_in_the_order_that_they_were_shot(table):
    assert table.photograph("r0 r1 r2 r3", after=60) == [2, 4]
    assert table.photograph("r0 r1 r2", after=5, ago=35) == [6, 3]
    assert table.photograph("r0 r1 r2", after=5) == [6, 3]
    assert table.sheet.pending.news.notice == "old_news"


def test_after_an_unread_photo_one_line_may_be_two_turns(table, monkeypatch):
    def refuse(*_):
        raise Unread("blurred")

    with monkeypatch.context() as patch, pytest.raises(Unread):
        patch.setattr(table.eyes, "read", refuse)
        table.photograph("r0 r1 r2")
    assert (table.photograph("r0 r1 r2 r3"), table.prompt.gap) == ([2, 0], "unread")
    assert table.tap(table.prompt.as_one) == [2, 4]


def test_after_undo_with_the_tiles_still_there_the_next_play_is_not_accused(table):
    table.photograph("r0 r1\nb0")
    table.tap(offers.undo(table.sheet).action)
    table.photograph("r0 r1 r2\nb0")
    assert (table.prompt.screen, table.tap(table.prompt.likeliest.action)) == ("share", [5, 2])


def test_a_turns_points_and_player_change_with_its_tiles_left_lying(table):
    table.photograph("r0 r1 r2")
    table.photograph("r0 r1 r2 r3")
    board, second = table.sheet.match.board, table.sheet.turns[1]
    assert table.tap(offers.for_turn(table.sheet, second).void, SAVE) == [6, 0]
    assert table.tap(Credit("credit", second.id, "Ana", 9), SAVE) == [15, 0]
    assert table.tap(offers.for_turn(table.sheet, table.sheet.turns[1]).strike_out, SAVE) == [2, 4]
    assert table.sheet.match.board == board


def test_a_forgotten_play_is_put_in_from_tiles_that_were_accepted_for_no_points(table):
    table.photograph("r0 r1 r2\nb0")
    table.tap(table.prompt.as_one)
    table.tap(table.prompt.accept)
    table.photograph("r0 r1 r2\nb0\ng0")
    assert table.tap(InsertTurn("insert_turn", table.sheet.last_turn.id, ((0, 2),)), SAVE) == [5, 3]


def test_undo_names_what_it_undoes_and_redo_brings_it_back(table):
    table.photograph("r0 r1 b3")
    table.tap(table.prompt.take_back)
    undo = offers.undo(table.sheet)
    assert [entry.move.kind for entry in undo.entries] == ["dispute"]
    assert (table.tap(undo.action), table.prompt.screen) == ([2, 0], "illegal")
    table.tap(offers.undo(table.sheet).action)
    undo = offers.undo(table.sheet)
    assert table.tap(undo.action) == [0, 0]
    with pytest.raises(Problem):
        table.tap(undo.action)
    assert [entry.points for entry in offers.redo(table.sheet).entries] == [2]
    assert table.tap(offers.redo(table.sheet).action) == [2, 0]


def test_what_a_photo_or_typed_points_push_aside_is_told(table):
    table.tap(Credit("credit", "1.0", points=9))
    table.photograph("r0 r1 r2")
    assert table.sheet.pending.news.lost_correction
    table.tap(Place("place", (1, 0), Tile(4, 0)), MakeMove("move", moves.TypedPoints(5)))
    assert table.sheet.pending.news.lost_tiles == ((1, 0, 4, 0),)


def test_a_tapped_play_on_a_stale_board_asks_for_its_points(table):
    table.tap(MakeMove("move", moves.TypedPoints(5)), Place("place", (0, 2), Tile(0, 5)))
    assert table.prompt.is_stale
    assert table.tap(Score("score", points=12)) == [14, 5]


def test_a_play_waits_until_the_correction_that_it_hangs_on_is_saved(table):
    table.photograph("r0 r1 r2")
    table.photograph("r0 r1 r2\n.. .. g2", Question("old_face", ((0, 2),), (Tile(4, 4), Tile(0, 2))))
    assert (table.tap(table.prompt.tiles[0]), table.prompt.screen) == ([2, 3], "proposal")
    assert (table.tap(SAVE), table.prompt.verdict.rules) == ([2, 3], ["mismatch"])


def test_an_old_tile_becomes_suspect_after_two_photos_until_someone_vouches_for_it(table):
    suspects = []
    for _ in range(2):
        readings.take_photo(table.sheet, Draft(Reading(contradicted=((0, 1),)), "photo"))
        suspects.append(table.known.suspects)
    table.tap(Place("place", (0, 1), Tile(0, 1)))
    assert [*suspects, table.known.suspects] == [set(), {(0, 1)}, set()]


def test_every_point_has_a_line():
    table = Table(box=12, totals={"Ana": 5}, head_start={"Luis": 10})
    table.tap(MakeMove("move", moves.TypedPoints(12, 6)))
    lines = [(line.player, line.reason, line.points) for line in table.sheet.match.lines]
    assert lines == [
        ("Ana", "starting_total", 5),
        ("Luis", "head_start", 10),
        ("Ana", "entry", 12),
        ("Ana", "last_tile", 6),
    ]
    assert table.totals == [23, 10]


def test_the_last_round_is_known():
    table = Table(rules=HouseRules(finish_round=True))
    table.tap(MakeMove("move", moves.TypedPoints(100)))
    assert (table.sheet.match.last_round, table.prompt.screen) == (True, "result")
