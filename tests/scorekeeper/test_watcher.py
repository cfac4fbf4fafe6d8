"""The watcher, told what moves and what shows. There is no camera and no clock."""

from companion.game.sketch import sketch
from companion.game.tiles import as_placed
from companion.scorekeeper.watching.watcher import Watcher
from companion.vision.reading import Reading

HAND, BLUR = "hand", "blur"
BOARD = {(9, 9)}


def watched(*spells, countdown=4, watcher=None, board=BOARD):
    """A spell is its seconds and what shows: a drawing, a hand, a blur, or None for no frames.

    A drawing that ends in `~` has pixels that never rest. Gives the time of each trusted look, and whether it made
    a play final.
    """
    watcher, now, looks = watcher or Watcher(countdown), 0, []
    for seconds, shown in spells:
        for _ in range(round(seconds * 10)):
            now += 1
            if shown and watcher.tick(now / 10, moved=shown is HAND or shown.endswith("~")):
                play = () if shown in (HAND, BLUR) else as_placed(sketch(shown.rstrip("~"))[1])
                if look := watcher.saw(None if shown is BLUR else Reading(play), board, is_covered=shown is HAND):
                    looks.append((now / 10, look.final and not look.is_old))
    return looks


def finals(*spells, **options):
    return [time for time, final in watched(*spells, **options) if final]


def test_a_play_shows_at_once_is_final_after_the_countdown_and_is_then_looked_at_every_few_seconds():
    assert watched((1, HAND), (11, "R0")) == [(1.1, False), (5.0, True), (8.0, False), (11.0, False)]


def test_the_countdown_can_be_changed():
    assert finals((1, HAND), (60, "R0"), countdown=10) == [11.0]


def test_each_hand_starts_the_countdown_again():
    assert finals((1, HAND), (3, "R0"), (1, HAND), (3, "R0 R1"), (1, HAND), (9, "R0 R1")) == [13.0]


def test_one_changed_frame_that_changes_no_tile_does_not_hold_up_the_countdown():
    assert finals((1, HAND), (2, "R0"), (0.1, HAND), (9, "R0")) == [5.0]
    assert finals((1, HAND), (1.9, "R0"), (0.1, HAND), (9, "R0 R1")) == [7.0]


def test_tiles_that_came_with_no_movement_are_found_and_get_a_countdown_of_their_own():
    assert finals((1, HAND), (6, "R0"), (9, "R0 R1")) == [5.0, 12.0]


def test_one_look_that_differs_for_no_reason_is_passed_over():
    assert finals((1, HAND), (3.9, "R0 R1"), (0.2, "R0"), (9, "R0 R1")) == [5.3]


def test_a_further_tile_that_showed_plainly_even_once_starts_the_countdown_again():
    assert finals((1, HAND), (3.9, "R0"), (0.2, "R0 .. R1"), (2, "R0"), (1, HAND), (9, "R0 R2 R1")) == [12.1]


def test_two_looks_must_name_the_tiles_alike():
    assert finals((1, HAND), (3, "R0"), (9, "R1")) == [5.3]


def test_a_blurred_frame_at_the_countdowns_end_costs_only_a_moment():
    assert finals((1, HAND), (3.9, "R0"), (0.5, BLUR), (9, "R0")) == [5.6]


def test_pixels_that_never_rest_stop_no_scoring():
    first, second = finals((20, "R0~"), (1, HAND), (9, "R0 R1~"))
    assert (first < 20, 25 <= second <= 26.1) == (True, True)


def test_tiles_that_never_read_alike_leave_the_watcher_stuck():
    changing = [(0.1, ".. " * (1 + count % 53) + "R0~") for count in range(300)]
    assert (finals((20, "R0~"), *changing, watcher=(watcher := Watcher()))[1:], watcher.is_stuck) == ([], True)


def test_nothing_is_final_under_a_hand_and_after_20_seconds_the_watcher_is_stuck():
    for seconds, is_stuck in ((20, False), (25, True)):
        assert finals((1, HAND), (1, "R0"), (seconds, HAND), watcher=(watcher := Watcher())) == []
        assert watcher.is_stuck == is_stuck


def test_a_pause_from_an_earlier_turn_does_not_count():
    watched((1, HAND), (1, "R0"), (1, HAND), (5, "..\nB0"), watcher=(watcher := Watcher()))
    watcher.tick(9, moved=True)
    watcher.saw(Reading(as_placed(sketch("R0 R1")[1])), {*BOARD, (1, 0)})
    assert watcher.pauses() == []


def test_an_opening_whose_cells_are_numbered_afresh_is_not_counted_twice():
    assert finals((1, HAND), (2, "R0 R1"), (9, "R0\nR1"), board=()) == [5.0]


def test_frames_are_wanted_often_only_while_things_move_and_whole_only_to_be_read():
    watched((1, HAND), watcher=(busy := Watcher()))
    watched((1, HAND), (1, "R0"), watcher=(idle := Watcher()))
    assert (busy.pace <= 0.2 < idle.pace, busy.wants_look, idle.wants_look) == (True, True, False)


def test_a_device_that_is_behind_passes_over_short_pauses():
    spells, slow = [(1, HAND), (1, "R0"), (1, HAND), (1, "R0 R1"), (1, HAND), (5, "R0 R1 R2")], Watcher()
    slow.behind, slow.patrol = 30, 15
    assert (len(watched(*spells)), watched(*spells, watcher=slow)) == (4, [(7.2, False), (9.0, True)])


def test_the_longest_pause_is_the_likeliest_end_of_a_turn():
    spells = [(1, HAND), (1, "R0"), (1, HAND), (3, "R0 R1"), (1, HAND), (2, ".. G3"), (1, HAND), (1, "R0 R1 R2")]
    watched(*spells, watcher=(watcher := Watcher()))
    assert [sorted(still.new) for still in watcher.pauses()] == [[(0, 0), (0, 1)], [(0, 1)], [(0, 0)]]
