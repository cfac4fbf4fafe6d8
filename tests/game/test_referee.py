import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.game.referee import HouseRules, Rule, board_faults, judge
from companion.game.sharings import straight_part
from companion.game.sketch import sketch
from companion.game.tiles import Tile
from companion.vision.geometry.grid import carried
from datasets.games import random_game

FORKS = HouseRules(forks=True)


def verdict(drawing, rules=HouseRules()):  # noqa: B008
    return judge(*sketch(drawing), rules)


@pytest.mark.parametrize(
    ("drawing", "points"),
    [
        pytest.param("R0", 1, id="a lone opening tile"),
        pytest.param("R0 R1 R2", 3, id="an opening line"),
        pytest.param("R0 r1 r2 R3", 4, id="both ends of a line"),
        pytest.param("r0 r1\nb0 B1", 4, id="a tile counts in its row and its column"),
        pytest.param("r0 r1 r2 r3 r4 R5", 12, id="a sixth tile earns twelve"),
        pytest.param("r0 r1 R2 r3 r4 r5", 12, id="joining two runs"),
    ],
)
def test_points(drawing, points):
    assert (verdict(drawing).legal, verdict(drawing).points) == (True, points)


def test_the_best_possible_play_earns_84():
    board = {(row, col): Tile(row, col) for row in range(5) for col in range(6)}
    assert judge(board, {(5, col): Tile(5, col) for col in range(6)}).points == 84


@pytest.mark.parametrize(
    ("drawing", "faults"),
    [
        ("r0 R1\nB0 ..", {Rule.NOT_ONE_LINE: ((0, 1), (1, 0))}),
        ("b0 b1 b2\nR0 .. R2", {Rule.GAP: ((1, 1),)}),
        ("r0 ..\n.. R1", {Rule.NOT_CONNECTED: ((1, 1),)}),
        ("r0 r1 B2", {Rule.MISMATCH: ((0, 2),)}),
        ("B2 r0", {Rule.MISMATCH: ((0, 0),)}),
        ("r0 R0", {Rule.DUPLICATE: ((0, 0), (0, 1))}),
        ("r0 r1 r2 r3 r4 r5 R1", {Rule.DUPLICATE: ((0, 1), (0, 6)), Rule.TOO_LONG: ((0, 6),)}),
        ("r0 .. B3 .. G1", {Rule.GAP: ((0, 3),), Rule.NOT_CONNECTED: ((0, 2), (0, 4))}),
        ("r0 r1 .. ..\n.. r0 r2 ..\n.. .. r0 r3\n.. .. .. R0", {Rule.FOURTH_COPY: ((0, 0), (1, 1), (2, 2), (3, 3))}),
    ],
)
def test_every_broken_rule_is_named_with_its_cells(drawing, faults):
    assert {fault.rule: fault.cells for fault in verdict(drawing).faults} == faults


def test_an_occupied_cell_is_reported_alone():
    assert judge({(0, 0): Tile(0, 0)}, {(0, 0): Tile(1, 1), (5, 5): Tile(2, 2)}).rules == [Rule.OCCUPIED]


@pytest.mark.parametrize(
    ("drawing", "allowed"),
    [
        pytest.param("g0 G1 G2\n.. .. G3", True, id="an L"),
        pytest.param(".. G4\ng0 G1\n.. G3", True, id="a straight line"),
        pytest.param("g0 G1 G2 G4\n.. .. G3 ..", True, id="a T"),
        pytest.param("g0 G1\nG2 ..", False, id="crossing at an old tile"),
        pytest.param("g0 G1 G2\n.. .. B2", False, id="no shared trait"),
        pytest.param("g0 G1 G2 ..\n.. .. G3 G4", False, id="two corners"),
    ],
)
def test_the_house_rule_for_forks(drawing, allowed):
    assert verdict(drawing, FORKS).rules == ([] if allowed else [Rule.NOT_ONE_LINE])


def test_later_plays_answer_only_for_faults_that_they_add():
    assert verdict("r0 r1 b2 R3").legal
    assert verdict("r0 r0 R3").legal
    assert verdict("r0 r1 b2 G3").rules == [Rule.MISMATCH]
    assert verdict("r0 r0 r1 R1").rules == [Rule.DUPLICATE]


def test_a_line_earns_its_bonus_once():
    assert verdict("r0 r1 r2 r3 r4 r5 R1").points == 7


def test_points_only_judges_places_but_not_faces():
    assert verdict("r0 B1 B1", HouseRules(points_only=True)).legal
    assert verdict("r0 .. B1", HouseRules(points_only=True)).rules == [Rule.NOT_CONNECTED]


def test_a_board_with_no_history_shows_every_faulty_line():
    board, _ = sketch("r0 r1 r0\nb3 .. ..")
    assert {fault.rule for fault in board_faults(board)} == {Rule.DUPLICATE, Rule.MISMATCH}


def test_the_straight_part_of_a_corner_is_its_best_line():
    assert sorted(straight_part(*sketch("g0 G1 G2\n.. .. G3"), HouseRules())) == [(0, 1), (0, 2)]


@given(st.integers(0, 5), st.integers(1, 3), st.integers(-9, 9))
def test_a_verdict_is_the_same_from_any_side(seed, quarters, shift):
    for turn, _ in zip(random_game(np.random.default_rng(seed), illegal=0.4), range(6), strict=False):
        board, play = (
            {carried(c, quarters, (shift, 2)): t for c, t in tiles.items()} for tiles in (turn.board, turn.play)
        )
        assert (set(judge(board, play).rules), judge(board, play).points) == (
            set(turn.verdict.rules),
            turn.verdict.points,
        )
