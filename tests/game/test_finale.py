from companion.game import finale, moves
from companion.game.match import Match


def typed(*points, players=("Ana", "Luis", "Eva"), **setup):
    return Match(moves.Setup(players, **setup), [(str(n), moves.TypedPoints(each)) for n, each in enumerate(points)])


def test_each_award_is_true_and_whoever_never_scored_has_none():
    assert finale.awards(typed(12, 8, 3, 1, 8, 2)) == {
        "Ana": finale.Award("best_play", 12),
        "Luis": finale.Award("per_turn", 8),
        "Eva": finale.Award("own_best", 3),
    }
    assert list(finale.awards(typed(5))) == ["Ana"]


def test_the_moments_are_the_best_play_the_lasting_lead_and_the_last_play():
    match = typed(3, 12, 6, 1, 6, 1, 5, players=("Ana", "Luis"), target=20)
    assert [(kind, turn.id) for kind, turn in finale.moments(match)] == [("best", "1"), ("lead", "4"), ("last", "6")]


def test_a_higher_target_reopens_the_game_and_outlasts_other_changes_of_rule():
    match = typed(90, 5, 5, 12)
    match.apply(finale.playing_on(match))
    match.apply(moves.ChangeRules(match.rules))
    assert (match.target, match.ending) == (150, None)


def test_no_two_players_have_one_face():
    assert typed(faces=(1, 1)).faces == {"Ana": 1, "Luis": 0, "Eva": 2}
