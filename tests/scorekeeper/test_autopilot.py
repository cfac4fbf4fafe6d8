"""With nobody to ask, one wrong guess must not spoil the rest of a game."""

from itertools import chain

from companion.game.tiles import Tile
from companion.scorekeeper.autopilot import Autopilot
from companion.vision.reading import Question
from tests.support.table import Table

MAYBE = Question("presence", ((0, 2),), (Tile(0, 2),))


def scored(*photos):
    table = Table()
    for drawing, *doubts in photos:
        outcome = Autopilot(table).photo(table.picture(drawing, *doubts))
    return outcome.verdict, outcome.player, outcome.replaces, table.totals


def test_a_tile_that_was_wrongly_left_out_joins_its_own_turn():
    assert scored(["r0 r1", MAYBE], ["r0 r1 r2\nb0"]) == ("scored", "Luis", False, [3, 2])


def test_a_tile_that_was_never_there_leaves_its_turn():
    assert scored(["r0 r1 r2", MAYBE], ["r0 r1\nb0"]) == ("scored", "Luis", False, [2, 2])


def test_a_whole_play_that_was_wrongly_left_out_is_credited_with_the_next():
    assert scored(["r0 r1"], ["r0 r1", MAYBE], ["r0 r1 r2\nb0"]) == ("scored", "Ana", False, [4, 3])


def test_after_a_sure_photo_two_plays_are_one_illegal_play():
    assert scored(["r0 r1"], ["r0 r1 r2\nb0"]) == ("illegal", "Luis", False, [2, 0])


def test_a_changed_play_stays_its_players():
    assert scored(["r0 r1"], ["r0 r1\nb0"], ["r0 r1 r2 r3"]) == ("scored", "Luis", True, [2, 4])


def test_a_play_that_was_only_hidden_is_given_back():
    assert scored(["r0 r1"], ["r0 r1\nb0"], ["r0 r1 r2"], ["r0 r1 r2\nb0\ng0"]) == ("scored", "Luis", False, [5, 5])


def test_the_next_player_may_lay_a_moved_tiles_copy_where_it_first_lay():
    photos = ["r0 r1"], ["r0 r1\nr2"], ["r0 r1 r2"], ["r0 r1 r2\nr2"]
    verdict, player, _, totals = scored(*photos)
    assert (verdict, player, totals) == ("scored", "Ana", [4, 3])


def watched(*spells):
    """Each spell is a drawing, and the seconds for which it lies still."""
    table = Table()
    plays = Autopilot(table).watch(chain.from_iterable(table.frames(*spell) for spell in [("r0 r1", 6), *spells]))
    told = [(play.verdict, play.player, play.points, play.sure, play.replaces) for play in plays]
    return told[1:], table.totals


def test_watch_tells_an_illegal_play_once():
    plays, _ = watched(("r0 r1 b3", 6), ("r0 r1 b3 b4", 1), ("r0 r1 b3", 6), ("r0 r1\nb0", 6))
    assert plays == [("illegal", "Luis", 0, True, False), ("scored", "Luis", 2, True, False)]


def test_watch_scores_an_illegal_play_that_the_game_goes_on_over():
    plays, totals = watched(("r0 r1 b3", 6), ("r0 r1 b3\nb0", 6))
    assert ([play[:4] for play in plays[:2]], totals) == (
        [("illegal", "Luis", 0, True), ("scored", "Luis", 3, False)],
        [4, 3],
    )


def test_watch_takes_a_bent_play_for_two_if_the_game_goes_on():
    plays, _ = watched(("r0 r1\nb0", 2), ("r0 r1 r2\nb0", 6), ("r0 r1 r2\nb0\n..", 1), ("r0 r1 r2\nb0\ng0", 6))
    assert [play[1:4] for play in plays] == [("Luis", 2, False), ("Ana", 3, False), ("Luis", 3, True)]


def test_watch_takes_a_bent_play_for_two_if_the_video_ends():
    for spells in ([("r0 r1\nb0", 2), ("r0 r1 r2\nb0", 6)], [("r0 r1 r2\nb0", 6)]):
        assert [(play[0], play[3]) for play in watched(*spells)[0]] == [("scored", False)] * 2


def test_watch_takes_a_bent_play_for_illegal_if_it_is_taken_back():
    plays, totals = watched(("r0 r1\nb0", 2), ("r0 r1 r2\nb0", 6), ("r0 r1\nb0", 6))
    assert ([(*play[:2], play[4]) for play in plays], totals) == (
        [("illegal", "Luis", False), ("scored", "Luis", False)],
        [2, 2],
    )


def test_watch_replaces_a_play_that_was_taken_back_but_not_one_under_a_hand():
    played = ("r0 r1\nb0", 6), ("r0 r1", 6)
    assert watched(*played, ("r0 r1\nb0", 6)) == ([("scored", "Luis", 2, True, False)], [2, 2])
    for spells in (played, played[:1]):
        plays, totals = watched(*spells, ("r0 r1 r2", 6))
        assert (plays[-1], totals) == (("scored", "Luis", 3, False, True), [2, 3])
