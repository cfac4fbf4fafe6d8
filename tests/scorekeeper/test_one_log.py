"""Photos, typed turns, passes and corrections that meet, in the twelve turns of one game."""

from dataclasses import replace

import pytest

from benchmarks.slips.senses import photo_of
from companion.game import moves
from companion.game.log import Change
from companion.game.referee import HouseRules
from companion.game.sharings import Said
from companion.game.tiles import Placed, Tile
from companion.scorekeeper import drafts, prompts
from companion.scorekeeper.actions import Correct, Credit, MakeMove, Place, Plain
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.latecomers import MayBeTwice, check_unseen
from companion.scorekeeper.sheet import tiles_of
from companion.vision.reading import Question
from tests.support import kitchen
from tests.support.table import Table

BOARD = kitchen.table("""
r0 r1 r2
b0 .. o2 .. g4 g1 g2
g0 .. p2 p3 p4
y0 y1
.. b1 .. y5
.. o1 o3 o5
.. .. .. b5
.. .. .. g5
.. .. .. p5
.. .. .. r5 r3 r4
""".strip())  # fmt: skip
TURNS = (
    "0.0 0.1 0.2", "1.0 2.0 3.0", "1.2 2.2", "2.3 2.4", "1.4", "3.1",
    "4.1 5.1", "5.2 5.3", "6.3 7.3", "4.3 8.3 9.3", "1.5 1.6", "9.4 9.5",
)  # fmt: skip
SAVE, PASS = Plain("save"), MakeMove("move", moves.Pass())
FINGER = Question("presence", ((0, 2),), (Tile(0, 2),))


def after(turn):
    cells = (tuple(map(int, cell.split("."))) for cell in " ".join(TURNS[:turn]).split())
    return photo_of({cell: BOARD[cell] for cell in cells})


def typed(points):
    return MakeMove("move", moves.TypedPoints(points))


def game(*players, turns=8):
    table = Table(*players)
    shoot(table, *range(1, turns + 1))
    return table


def shoot(table, *turns):
    """Each photo is taken at its own turn's time, whenever it is sent."""
    for turn in turns:
        table.now = max(table.now, 1000 + 30 * turn)
        table.photo(after(turn), 1000 + 30 * turn, table.now)
    return table.totals


def points(table):
    return [(turn.player[0], turn.points) for turn in table.sheet.turns]


def test_two_skipped_photos_are_asked_about_and_nobody_is_accused():
    shoot(table := game("Ana", "Luis", "Eva", turns=9), 12)
    assert (table.prompt.screen, len(table.prompt.likeliest.turns)) == ("share", 3)
    prompt = prompts.prompt_for(table.sheet, (Said(4, 3, 0, True), Said(1, 5, 1, True)))
    assert table.tap(prompt.likeliest.action) == [21, 12, 11]


def test_it_was_one_turn_gives_the_verdict_and_the_way_back():
    shoot(table := game(turns=2), 4)
    table.tap(table.prompt.as_one)
    assert (table.prompt.screen, table.prompt.verdict.rules) == ("illegal", ["not_one_line"])
    assert table.tap(table.prompt.several_turns) == [3, 4]
    assert table.tap(table.prompt.likeliest.action) == [6, 7]


def test_points_typed_into_the_past_take_their_tiles_from_the_next_photo():
    shoot(table := game("Ana", "Luis", "Eva"), 10)
    table.tap(Correct("correct", (Change(moves.TypedPoints(3), before=table.sheet.last_turn.id),)), SAVE)
    assert shoot(table, 11, 12) == [21, 12, 11]


def test_a_pass_that_is_changed_to_points_is_not_scored_again():
    (table := game()).tap(PASS)
    totals = table.tap(Credit("credit", table.sheet.last_turn.id, points=3), SAVE)
    assert (shoot(table, 9), len(tiles_of(table.sheet.last_turn)), table.prompt.screen) == (totals, 2, "result")


def test_a_photo_fills_in_typed_turns_among_passes_and_tapped_ones():
    table = game(turns=2)
    table.tap(
        typed(3), PASS, typed(3), MakeMove("move", moves.Play((Placed(1, 4, *BOARD[1, 4]),), overruled=True, points=2))
    )
    assert shoot(table, 6) == [3 + 3 + 3 + 2, 4 + 2]
    assert ([len(tiles_of(turn)) for turn in table.sheet.turns], table.sheet.corrected) == (
        [3, 3, 2, 0, 2, 1, 1],
        set(),
    )


def test_typed_points_that_the_tiles_do_not_make_are_asked_about_and_kept():
    (table := game(turns=2)).tap(typed(9))
    shoot(table, 4)
    assert (table.tap(table.prompt.likeliest.action), table.sheet.match.behind) == ([12, 7], False)


def test_two_offline_phones_that_took_turns_leave_nothing_to_ask():
    table = game(turns=5)
    shoot(table, 7, 9)
    assert table.prompt.screen == "share"
    shoot(table, 6, 8)
    assert (table.prompt.screen, points(table)) == ("result", points(game(turns=9)))
    assert len({turn.move.photo for turn in table.sheet.turns}) == 9, "each late photo is kept"


def test_taking_back_an_illegal_play_keeps_the_turn_that_waited_before_it():
    shoot(table := game(turns=2), 4)
    table.photo(photo_of(after(4).table | {(2, 5): Tile(0, 0)}), table.now + 30)
    table.tap(table.prompt.likeliest.action)
    assert table.tap(table.prompt.take_back) == [6, 7]


def test_a_late_pass_goes_where_its_time_puts_it():
    table = game(turns=4)
    table.act(PASS, 1000 + 30 * 2.5, table.now)
    assert (points(table), table.prompt.screen) == ([("A", 3), ("L", 4), ("A", 0), ("L", 3), ("A", 3)], "result")


def test_a_late_move_that_adds_a_turn_is_asked_about_unless_the_table_put_it_in():
    (table := game(turns=4)).act(PASS)
    before = table.sheet.match
    table.act(PASS, table.now + 1, table.now + 9)
    check_unseen(before, table.sheet, PASS.move)
    table.act(PASS, table.now + 2, table.now + 9)
    with pytest.raises(MayBeTwice, match="would count for Luis"):
        check_unseen(before, table.sheet, PASS.move)


def test_a_late_pass_among_the_turns_of_one_photo_is_asked_about():
    shoot(table := game(turns=2), 4)
    table.tap(table.prompt.likeliest.action)
    table.act(PASS, 1000 + 30 * 3, table.now)
    table.tap(prompts.prompt_for(table.sheet, (Said(1, 2, 0, True),)).likeliest.action)
    assert (points(table)[2:], table.prompt.screen) == ([("A", 3), ("L", 0), ("A", 3)], "result")


def test_a_round_may_pass_the_target_before_its_photo():
    table = Table(target=10, head_start={"Ana": 4})
    shoot(table, 1, 2, 4)
    assert (table.tap(table.prompt.likeliest.action), table.sheet.match.winners) == ([10, 4], ["Ana"])


def test_no_tile_there_holds_until_the_cell_is_seen_clear():
    (table := Table()).photograph("r0 r1")
    table.photograph("r0 r1\nb0", FINGER)
    table.tap(table.prompt.no_tile)
    assert table.photograph("r0 r1\nb0\ng0", FINGER) == [5, 2]
    table.photograph("r0 r1\nb0\ng0\ny0")
    assert (table.photograph("r0 r1\nb0\ng0\ny0", FINGER), table.prompt.question) == ([5, 6], FINGER)


def test_a_discarded_correction_vouches_for_nothing():
    table = game(turns=3)
    table.tap(Place("place", (0, 1), Tile(5, 5)), Plain("discard"))
    assert table.known.vouched_for == []


def test_the_record_of_an_illegal_play_keeps_its_blame_when_tiles_are_renamed():
    (table := Table()).photograph("r0 r1")
    table.photograph("r0 r1 r1")
    faults = table.prompt.verdict.faults
    table.tap(table.prompt.take_back)
    drafts.rename(table.sheet, [Placed(0, 0, 0, 1), Placed(0, 1, 0, 0)])
    record = table.sheet.match.entries[-1].move
    assert (record.faults, record.unnamed) == (faults, True)


def test_undo_and_redo_name_every_turn():
    shoot(table := game(turns=2), 4)
    table.tap(table.prompt.likeliest.action)
    named = [(entry.player, entry.points) for entry in offers.undo(table.sheet).entries]
    table.tap(offers.undo(table.sheet).action)
    assert named == [(entry.player, entry.points) for entry in offers.redo(table.sheet).entries]
    assert named == [("Ana", 3), ("Luis", 3)]


def test_redo_outlives_a_change_of_settings():
    (table := Table()).tap(typed(100), Plain("discard"))
    table.tap(offers.undo(table.sheet).action, MakeMove("move", moves.AllowHints(("Ana",))))
    table.tap(MakeMove("move", moves.ChangeRules(replace(HouseRules(), no_target=True))))
    assert (table.tap(offers.redo(table.sheet).action), table.sheet.match.ending) == ([100, 0], None)


def test_a_missed_tile_goes_to_its_old_turn_though_a_later_one_took_it():
    table = Table()
    for drawing in ("r0 r1", "r0 r1 r2 r3"):
        table.photograph(drawing)
    assert table.tap(Place("place", (0, 2), Tile(0, 2), "1.0"), SAVE) == [3, 4]
