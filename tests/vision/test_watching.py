"""What a propped-up camera makes of a real room: what moves, whose arm it is, and how it is aimed."""

from cmath import phase
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.films.phone import frame_at
from companion.game import moves
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.decide.turn import read_turn
from companion.vision.deck import open_deck
from companion.vision.geometry.align import as_it_lay
from companion.vision.geometry.grid import within
from companion.vision.geometry.poses import rotations
from companion.vision.known import Known
from companion.vision.live.aim import aim
from companion.vision.live.balance import WhiteBalance
from companion.vision.live.motion import Motion
from companion.vision.live.untouched import Untouched
from companion.vision.photo import Photo
from companion.vision.reading import Question
from datasets.rooms import Room
from tests.support import kitchen
from tests.support.servers import DECK_FILE

LINE, DECK = "r0 r1 r2 r3", open_deck(DECK_FILE)


@pytest.mark.parametrize(
    "trouble",
    [{"flicker": 0.07}, {"television": 0.25}, {"exposure": 0.2}, {"focus": 0.003}, {"shadows": 0.3}, {"shake": 0.003}],
    ids=str,
)
def test_a_rooms_light_is_no_movement_and_a_hand_in_it_is(trouble):
    film, motion = kitchen.filmed(LINE.upper()[:5], room=Room(**trouble)), Motion()
    still, hand = next(moment for moment in film.screenplay.moments if moment[0].tiles)
    film.moment = lambda time: (still, hand if time > 12 else None)
    moved = [motion.moved(frame_at(film, time, time == 3).glimpse) for time in np.arange(26) / 2]
    assert np.flatnonzero(moved).tolist() == [0, 25]


def test_the_arms_of_two_who_face_each_other_come_from_opposite_sides():
    film = kitchen.filmed("R0 R1", "r0 r1\nB0\nG0", room=Room(tilt=40, flicker=0.07))
    keeper, time = Scorekeeper(Sheet(moves.Setup(("Ana", "Luis"))), Eyes(DECK)), 0
    while time < film.screenplay.length:
        keeper.frame(frame_at(film, time, keeper.camera.watcher.wants_look))
        time += keeper.camera.watcher.pace
    first, second = (sum(keeper.camera.bearings[tile[:2]] for tile in turn.move.tiles) for turn in keeper.sheet.turns)
    assert abs(phase(first / second)) > 2.3


def test_a_passing_colour_is_taken_out_of_a_frame():
    balance, grey = WhiteBalance(), np.full((16, 16, 3), 120, np.uint8)
    for time in range(20):
        balance.follow(time, grey)
    assert balance.applied(grey) is grey
    balance.follow(20, red := (grey * (1.25, 1, 0.85)).astype(np.uint8))
    assert np.ptp(balance.applied(red)) < np.ptp(red) / 4


def test_a_doubt_about_a_cell_goes_if_it_looks_as_it_did_and_stays_if_not():
    photographer, untouched = kitchen.photographer(), Untouched()
    camera = photographer.aimed([photographer.piece(*pair) for pair in kitchen.table(LINE).items()], 10, 0, 3)
    before, after = (Photo(photographer.photo(kitchen.table(each), camera=camera).photo) for each in (LINE[:8], LINE))
    reading = read_turn(before, DECK, Known(board := kitchen.table(LINE[:8])))
    untouched.settle(before, reading, board)
    doubts = [Question("presence", ((0, 3),)), Question("presence", ((0, -1),)), Question("missing", ((0, 1),))]
    assert untouched.applied(after, replace(reading, questions=tuple(doubts)), board).questions == (doubts[0],)
    # The reader now misses the new tile, and is sure. Once the tile has really gone, so has the doubt.
    assert [untouched.applied(photo, reading, board).questions for photo in (after, before)] == [(doubts[0],), ()]


@pytest.mark.parametrize(
    ("x", "y", "way"), [(0, 0, None), (3.4, 0, "left"), (-3.4, 0, "right"), (0, 3.4, "up"), (0, -3.4, "down")]
)
def test_the_aim_says_how_much_fits_and_which_way_to_turn(x, y, way):
    photographer, board = kitchen.photographer(), kitchen.table(LINE)
    camera = photographer.aimed([photographer.piece(*pair) for pair in board.items()], 0, 0, 3)
    camera = replace(camera, tile_pixels=100, roll=0, target=(camera.target[0] + x, y))
    photo = Photo(photographer.photo(board, camera=camera).photo)
    seen = aim(photo, read_turn(photo, DECK, Known(board)), board)
    assert seen.way == way
    assert way or (np.abs(np.subtract(seen.room, (12, 9))).max() <= 1 and not seen.holds_a_game)


def test_a_board_that_lies_where_it_did_keeps_its_cells_and_one_that_has_moved_does_not():
    board, middles = [(0, 0), (0, 1), (1, 1)], {cell: 50.0 * np.array(cell[::-1]) for cell in within([(0, 0)], 3)}
    # Round tokens, each at an angle of its own. The last is new.
    places = np.array([middles[cell] for cell in [*board, (2, 1)]])
    poses = np.concatenate([46 * rotations(np.arange(4.0)), places[..., None]], -1)
    assert as_it_lay(board, middles, poses, True).rows == {(0, 0): 0, (0, 1): 1, (1, 1): 2, (2, 1): 3}
    poses[..., 2] += (50, 0)
    assert as_it_lay(board, middles, poses, True) is None
