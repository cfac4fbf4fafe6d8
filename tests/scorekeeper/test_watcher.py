"""The watcher, told what moves and what shows. There is no camera and no clock."""

from companion.game.sketch import sketch
from companion.game.tiles import as_placed
from companion.scorekeeper.watching.watcher import Watcher
from companion.vision.reading import Reading

HAND = "hand"


def watched(*spells, countdown=4, watcher=None):
    """A spell is its seconds, and a hand, a drawing, or None for no frames. Gives each look's time and finality."""
    watcher, now, looks = watcher or Watcher(countdown), 0, []
    for seconds, shown in spells:
        for _ in range(round(seconds * 10)):
            now += 1
            if shown and watcher.tick(now / 10, moved=shown is HAND):
                looks.append((now / 10, watcher.saw(Reading(as_placed(sketch(shown)[1])))))
    return looks


def finals(*spells, **options):
    return [time for time, final in watched(*spells, **options) if final]


def test_a_play_shows_at_once_is_final_after_the_countdown_and_is_then_left_alone():
    assert watched((1, HAND), (60, "R0")) == [(1.3, False), (5.0, True)]


def test_the_countdown_can_be_changed():
    assert finals((1, HAND), (60, "R0"), countdown=10) == [11.0]


def test_each_hand_starts_the_countdown_again():
    assert finals((1, HAND), (3, "R0"), (1, HAND), (3, "R0 R1"), (1, HAND), (9, "R0 R1")) == [13.0]


def test_one_changed_frame_that_changes_no_tile_does_not_hold_up_the_countdown():
    assert finals((1, HAND), (2, "R0"), (0.1, HAND), (9, "R0")) == [5.0]
    assert finals((1, HAND), (1.9, "R0"), (0.1, HAND), (9, "R0 R1")) == [7.0]


def test_a_pause_from_an_earlier_turn_does_not_count():
    watched((1, HAND), (1, "R0"), (1, HAND), (5, "..\nB0"), (1, HAND), (1, "R0 R1"), watcher=(watcher := Watcher()))
    assert watcher.pauses() == []


def test_nothing_is_read_while_a_hand_moves():
    assert watched((30, HAND)) == []


def test_time_without_frames_is_not_stillness():
    assert finals((1, HAND), (1, "R0"), (20, None), (9, "R0")) == [26.1]


def test_a_last_look_that_differs_from_the_first_gets_a_countdown_of_its_own_once():
    assert finals((1, HAND), (2, "R0"), (4, "R0 R1"), (9, "R0")) == [9.0]


def test_an_opening_whose_cells_are_numbered_afresh_is_not_counted_twice():
    assert finals((1, HAND), (2, "R0 R1"), (9, "R0\nR1")) == [5.0]


def test_frames_are_wanted_often_only_while_things_move():
    watched((1, HAND), watcher=(busy := Watcher()))
    watched((1, HAND), (1, "R0"), watcher=(idle := Watcher()))
    assert busy.pace <= 0.1 < idle.pace


def test_the_longest_pause_is_the_likeliest_end_of_a_turn():
    spells = [(1, HAND), (1, "R0"), (1, HAND), (3, "R0 R1"), (1, HAND), (2, ".. G3"), (1, HAND), (1, "R0 R1 R2")]
    watched(*spells, watcher=(watcher := Watcher()))
    assert [sorted(still.new) for still in watcher.pauses()] == [[(0, 0), (0, 1)], [(0, 1)], [(0, 0)]]
