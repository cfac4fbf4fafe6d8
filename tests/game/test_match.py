import numpy as np
import pytest

from companion.game import moves
from companion.game.log import Change, Event
from companion.game.match import Ending, Match
from companion.game.referee import HouseRules
from companion.game.results import results
from companion.game.sketch import sketch
from companion.game.tiles import as_placed
from companion.problems import Problem
from companion.scorekeeper.sheet import Sheet
from datasets.games import random_game


def played(*made, players=("Ana", "Luis"), **setup):
    sheet = Sheet(moves.Setup(players, **setup))
    for move in made:
        is_drawing = isinstance(move, str)
        sheet.add(
            moves.Play(as_placed(sketch(move)[1]))
            if is_drawing
            else moves.TypedPoints(move)
            if isinstance(move, int)
            else move
        )
    return sheet


def test_turns_go_round_and_hands_are_drawn_back_to_six():
    match = played("R0 R1", moves.Swap(3), moves.Pass(), "r0 r1 R2", players=("Ana", "Luis", "Eva")).match
    assert (match.totals, match.player, match.bag) == ({"Ana": 5, "Luis": 0, "Eva": 0}, "Luis", 87)
    assert set(match.hands.values()) == {6}


def test_reaching_the_target_ends_the_game_at_once():
    match = played(100).match
    assert (match.ending, match.winners, match.needs_confirming) == (Ending.TARGET, ["Ana"], False)


def test_finishing_the_round_lets_the_last_player_overtake():
    rules = HouseRules(finish_round=True)
    assert played(100, rules=rules).match.ending is None
    assert played(100, 101, rules=rules).match.winners == ["Luis"]


def test_with_no_target_play_goes_on():
    assert played(400, 400, rules=HouseRules(no_target=True)).match.ending is None


def test_the_last_tile_bonus_counts_towards_the_winner():
    match = played(moves.Adjust("Luis", 17), "R0 R1 R2 R3 R4 R5", box=12).match
    assert (match.totals, match.winners, match.needs_confirming) == ({"Ana": 18, "Luis": 17}, ["Ana"], True)


def test_everyone_passing_ends_the_game_only_when_the_bag_is_empty():
    assert played(moves.Pass(), moves.Pass()).match.ending is None
    match = played(moves.Pass(), moves.Pass(), box=12).match
    assert (match.ending, match.winners, match.totals) == (Ending.ALL_PASSED, ["Ana", "Luis"], {"Ana": 0, "Luis": 0})


def test_a_whole_game_needs_no_counting():
    turns = list(random_game(np.random.default_rng([3, 1])))
    match = played(*(moves.Play(as_placed(turn.play)) for turn in turns), rules=HouseRules(no_target=True)).match
    assert match.ending is Ending.WENT_OUT
    assert sum(match.totals.values()) == sum(turn.verdict.points for turn in turns) + 6
    assert len(match.board) + sum(match.hands.values()) == 108


def test_a_leaver_returns_their_tiles_and_cannot_win():
    sheet = played(50, 5, 7, moves.Reseat(("Eva", "Luis")), moves.End("agreed"), players=("Ana", "Luis", "Eva"))
    assert (sheet.match.bag, sheet.match.player, sheet.match.winners) == (96, "Luis", ["Eva"])
    assert [(result.name, result.rank) for result in results(sheet.match)] == [("Eva", 1), ("Luis", 2), ("Ana", None)]


def test_a_correction_that_ends_the_game_sooner_voids_later_turns():
    sheet = played(60, 10, 30, 20)
    sheet.record(Change(moves.TypedPoints(70), entry="1.0"))
    assert (sheet.match.totals, sheet.match.entries[-1].void) == ({"Ana": 100, "Luis": 10}, True)
    sheet.append(Event())
    assert sheet.match.totals == {"Ana": 90, "Luis": 30}


@pytest.mark.parametrize(
    ("made", "cause"),
    [
        ((moves.Recount(2), moves.Swap(3)), "too few tiles for that swap"),
        (("R0", "r0 B1"), "against the rules"),
        (("R0", "R1"), "already holds"),
        ((100, moves.Pass()), "game is over"),
        ((moves.GiveTurn("Eva"),), "Eva is not in this game"),
        ((moves.Reseat(("Ana", "ANA")),), "same name"),
        ((moves.Recount(0), moves.Reseat(("Ana", "Luis", "Eva"))), "no tiles left"),
    ],
)
def test_refusals(made, cause):
    with pytest.raises(Problem, match=cause):
        played(*made)


def test_an_adjustment_from_before_a_player_joined_is_worth_nothing():
    played = [moves.Adjust("Eva", 5), moves.Reseat(("Ana", "Luis", "Eva"))]
    match = Match(moves.Setup(("Ana", "Luis")), [("", move) for move in played])
    assert (match.entries[0].points, match.totals["Eva"]) == (0, 0)
