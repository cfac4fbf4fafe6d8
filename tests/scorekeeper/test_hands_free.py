"""What a watched table does to the score."""

import pytest

from benchmarks.slips.senses import PerfectCamera
from companion.game.tiles import Tile
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Place, Share, Step
from companion.vision.reading import Question
from tests.support.table import Table

UNCLEAR = Question("face", ((0, 2),), (Tile(0, 2), Tile(0, 3)))


@pytest.fixture
def table():
    (table := Table()).watch("r0 r1")
    return table


def test_tiles_laid_one_at_a_time_and_taken_back_score_once(table):
    for drawing in ("r0 r1\nb0", "r0 r1\nb0\n..\ny0", "r0 r1", "r0 r1\ng0"):
        assert table.watch(drawing, seconds=2) == [2, 0]
    assert (table.prompt.verdict.points, table.watch("r0 r1\ng0")) == (2, [2, 2])
    assert ([entry.move.kind for entry in table.sheet.match.entries], table.sheet.pending.news.notice) == (
        ["play"] * 2,
        None,
    )


def test_a_tap_makes_a_play_final(table):
    table.watch("r0 r1\nb0", seconds=2)
    assert table.tap(table.prompt.finalise) == table.watch("r0 r1\nb0") == [2, 2]


def test_tiles_that_could_finish_the_last_play_are_pointed_out_and_one_tap_moves_them(table):
    assert table.watch("r0 r1 r2") == [2, 3]
    assert (table.tap(table.prompt.join.action), table.sheet.match.player) == ([3, 0], "Luis")


def test_that_doubt_is_pointed_out_after_a_question_too(table):
    table.watch("r0 r1 r2", UNCLEAR)
    assert (table.tap(table.prompt.tiles[1]), table.prompt.join.earlier.player) == ([2, 3], "Ana")


def test_an_illegal_play_waits_and_clears_when_its_tiles_go(table):
    assert (table.watch("r0 r1 b3"), table.prompt.verdict.rules) == ([2, 0], ["mismatch"])
    table.watch("r0 r1", seconds=2)
    last = table.sheet.match.entries[-1]
    assert (table.prompt.screen, last.move.outcome, last.turn_of) == ("result", "taken_back", "Luis")


def test_two_quick_plays_are_split_in_the_order_seen_and_one_tap_joins_them(table):
    table.watch("r0 r1\nb0", seconds=2)
    assert (table.watch("r0 r1 r2\nb0"), len(table.prompt.split)) == ([5, 2], 2)
    assert (table.tap(table.prompt.unsplit), table.prompt.verdict.rules) == ([2, 0], ["not_one_line"])


def test_two_plays_in_an_unseen_order_are_not_guessed(table):
    assert (table.watch("r0 r1 r2\nb0"), len(table.prompt.in_two)) == ([2, 0], 1)


def test_a_hand_changes_nothing_and_a_play_taken_back_offers_an_undo(table):
    table.watch("r0 r1\nb0")
    table.watch("r0 r1", seconds=2)
    assert table.prompt.screen == "result"
    table.watch(".. r1")
    assert table.prompt.screen == "question"
    assert table.watch("r0 r1") == [2, 2]
    assert (table.tap(table.prompt.undo), table.sheet.match.player) == ([2, 0], "Luis")


def test_a_play_changed_in_one_movement_stays_its_players(table):
    table.watch("r0 r1\nb0")
    table.watch("r0 r1 r2 r3")
    assert (table.prompt.instead.points, table.tap(table.prompt.undo)) == (4, [2, 4])


def test_after_a_pass_the_play_is_the_next_players(table):
    table.watch("r0 r1\nb0", seconds=2)
    table.tap(table.prompt.skip)
    assert table.watch("r0 r1\nb0") == [4, 0]


def test_the_camera_leaves_tiles_that_are_being_tapped_in_alone(table):
    table.tap(Place("place", (0, 2), Tile(0, 2)))
    assert (table.watch("r0 r1\nb0"), table.sheet.draft.play) == ([2, 0], {(0, 2): (0, 2)})
    table.tap(prompts.DISCARD)
    assert table.watch("r0 r1\nb0") == [2, 2]


def test_one_line_laid_while_the_camera_was_away_is_a_question(table):
    table.now += 24
    assert table.watch("r0 r1 r2 r3") == [2, 0]
    assert (type(table.prompt), table.prompt.gap, table.prompt.verdict.points) == (prompts.ShareOut, "away", 4)
    assert table.tap(table.prompt.in_two[0].action) == [6, 3]


def test_five_plays_from_a_long_gap_are_shared_out_one_by_one(table):
    table.now += 200
    table.watch("r0 r1 r2\nb0\ng0 g3\n.. y3 y4")
    for cell in [(0, 2), (1, 0), (2, 0), (2, 1)]:
        table.tap(Share("share", ((cell,),)))
    assert table.tap(table.prompt.as_one) == [2 + 2 + 2, 3 + 3 + 4]


def test_a_gap_in_which_nothing_was_laid_asks_nothing(table):
    table.now += 60
    table.watch("r0 r1")
    assert table.watch("r0 r1\nb0\ng0") == [2, 3]


def test_plays_that_were_each_seen_once_12_seconds_apart_are_scored_one_by_one(table):
    rows = ["r0 r1", "b0", "g0 g3", ".. y3 y4", ".. .. p4 p5", ".. .. .. o5"]
    for count in range(2, len(rows) + 1):
        table.now += 11
        table.watch("\n".join(rows[:count]), seconds=1)
    table.watch("\n".join(rows))
    assert [(turn.player, turn.points) for turn in table.sheet.turns][1:] == [
        ("Luis", 2), ("Ana", 5), ("Luis", 4), ("Ana", 4), ("Luis", 2)
    ]  # fmt: skip


def test_a_tile_that_was_laid_in_a_short_gap_between_frames_joins_its_play(table):
    table.watch("r0 r1 r2", seconds=3)
    table.now += 2
    assert table.watch("r0 r1 r2 r3") == [2, 4]


def test_more_tiles_than_a_rack_holds_are_never_called_one_illegal_play(table):
    table.watch("r0 r1 r2 r3 r4\nb0\ng0\ny0\np3")
    assert (table.totals, table.prompt.screen) == ([2, 0], "catch_up")


def test_a_blurred_last_look_does_not_spoil_a_clear_first_one(table):
    table.watch("r0 r1 r2", seconds=2)
    assert table.watch("r0 r1 r2", UNCLEAR) == [2, 3]


def test_a_play_that_was_undone_is_not_scored_again_while_nothing_moves(table):
    table.watch("r0 r1\nb0")
    table.tap(Step("undo"))
    assert table.watch("r0 r1\nb0", seconds=30) == [2, 0]


def test_frames_that_a_photo_has_overtaken_change_nothing(table):
    table.photograph("r0 r1\nb0", after=8)
    table.now, table.camera.watcher.behind = table.now - 8, 8
    assert (table.watch("r0 r1"), table.prompt.screen) == ([2, 2], "result")


def test_a_play_that_is_read_late_goes_before_a_pass_that_was_tapped_meanwhile(table):
    table.act(prompts.PASS, table.now + 20)
    table.camera.watcher.behind = 30
    assert (table.watch("r0 r1\nb0"), table.sheet.last_turn.player) == ([2, 2], "Ana")


def test_a_clock_that_is_put_back_stops_no_scoring(table):
    table.camera, table.now = PerfectCamera(), table.now - 600
    assert table.watch("r0 r1\nb0") == [2, 2]
