"""Who played, by the side that the arm came from."""

import pytest

from companion.scorekeeper.autopilot import Autopilot
from tests.support.table import Table

NORTH, EAST, SOUTH, WEST = -1j, 1, 1j, -1
STAIRS = "r0 r1", "b0", "g0 g3", ".. y3 y4", ".. .. p4 p5", ".. .. .. o5"
SEEN = "\n".join(STAIRS)
LATER = SEEN + "\n.. .. .. b5 b1"


def seated(*sides, players=("Ana", "Luis")):
    """After six turns, whose arms came from those sides, round and round."""
    table = Table(*players)
    for count in range(len(STAIRS)):
        table.watch("\n".join(STAIRS[: count + 1]), side=sides[count % len(sides)])
    assert len(table.sheet.turns) == len(STAIRS)
    return table


@pytest.fixture
def table():
    return seated(NORTH, SOUTH)


def test_a_play_from_the_other_side_is_asked_about_and_changes_no_score_until_then(table):
    before = table.totals
    assert (table.watch(LATER, side=SOUTH), table.prompt.seat) == (before, "Luis")
    assert table.tap(table.prompt.passed) == [before[0], before[1] + 5]
    assert table.sheet.match.player == "Ana"


def test_the_table_may_say_that_nobody_passed(table):
    before = table.totals
    table.watch(LATER, side=SOUTH)
    assert table.tap(table.prompt.as_due) == [before[0] + 5, before[1]]


def test_two_who_passed_in_a_row_are_asked_about_in_turn():
    table = seated(NORTH, EAST, SOUTH, WEST, players=("Ana", "Luis", "Eva", "Leo"))
    table.watch(LATER, side=NORTH)
    for _ in range(2):
        assert table.prompt.seat == "Ana"
        table.tap(table.prompt.passed)
    assert (table.sheet.last_turn.player, table.sheet.last_turn.points) == ("Ana", 5)


def test_two_quick_plays_in_one_line_are_told_apart_by_their_arms(table):
    before = table.totals
    table.watch(SEEN + "\n.. .. .. b5", seconds=2, side=NORTH)
    assert table.watch(LATER, side=SOUTH) == before
    assert table.tap(table.prompt.two_turns[0].action) == [before[0] + 3, before[1] + 2]


@pytest.mark.parametrize(("second", "points"), [(NORTH, [5, 2]), (SOUTH, [3, 4]), (0, [0, 0])])
def test_quick_plays_that_could_be_split_at_either_pause_go_by_their_arms_or_are_asked_about(table, second, points):
    before, bent = table.totals, LATER + "\n.. .. .. .. g1"
    for drawing, side in ((SEEN + "\n.. .. .. b5", NORTH), (LATER, second), (bent, SOUTH)):
        table.watch(drawing, seconds=2, side=side)
    assert [now - then for now, then in zip(table.watch(bent), before, strict=True)] == points


def test_the_arm_tells_whether_tiles_finish_the_last_play(table):
    table.watch(SEEN + " o1", side=SOUTH)
    assert table.prompt.join.earlier.player == "Luis"
    (table := seated(NORTH, SOUTH)).watch(SEEN + " o1", side=NORTH)
    assert (table.sheet.last_turn.player, table.prompt.join) == ("Ana", None)


@pytest.mark.parametrize(
    "sides", [(SOUTH,), (SOUTH, SOUTH + 0.4), (NORTH, SOUTH, EAST, WEST, SOUTH, NORTH), (0,)],
    ids=["one lays for both", "side by side", "from anywhere", "no arm seen"],
)  # fmt: skip
def test_it_keeps_quiet_where_the_sides_do_not_tell_players_apart(sides):
    for side in (NORTH, SOUTH):
        (table := seated(*sides)).watch(LATER, side=side)
        assert (table.prompt.screen, table.sheet.last_turn.player) == ("result", "Ana")


def test_with_nobody_to_ask_the_turn_stays_in_order_and_is_not_sure(table):
    table.camera.side = SOUTH
    (play,) = Autopilot(table).watch(table.frames(LATER))
    assert (play.player, play.sure, [question.about for question in play.reading.questions]) == (
        "Ana",
        False,
        ["whose"],
    )
