"""Whole readings, with the shipped models."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.game.referee import HouseRules, Rule, judge
from companion.game.sketch import sketch
from companion.game.tiles import by_cell
from companion.problems import Problem
from companion.vision.decide.turn import read_turn
from companion.vision.known import Known
from companion.vision.photo import Photo, decode
from companion.vision.sighting import detect
from datasets import layouts
from datasets.light import Light
from tests.support import kitchen

BOARD = """
r0 r1 r2 .. ..
b0 .. g2 g3 g4
y0 .. o2 .. p4
.. .. P2 .. ..
"""


def read(deck, drawing=BOARD, shown=None, known=None, **view):
    board, _ = sketch(drawing)
    return read_turn(Photo(kitchen.scene(shown or drawing, **view).photo), deck, known or Known(board))


@pytest.mark.parametrize(
    "view",
    [
        {"side": 0, "tilt": 0},
        {"side": 45, "tilt": 40},
        {"side": 100, "tilt": 30, "clutter": True},
        {"side": 190, "tilt": 38, "clutter": True, "margin": 5},
        {"side": 280, "light": Light(warmth=0.5, exposure=0.5, shadow=0.4, glare=0.2)},
        {"size": (4000, 3000), "margin": 22, "tilt": 5},
    ],
    ids=str,
)
def test_the_new_tile_is_found_from_any_side(deck, view):
    reading = read(deck, **view)
    assert (by_cell(reading.play), reading.sure) == (sketch(BOARD)[1], True)


def test_detect_gives_each_tile_its_box_and_names(deck):
    scene = kitchen.scene(BOARD, side=30)
    found = detect(Photo(scene.photo), deck)
    assert len(found) == len(scene.corners)
    for piece, corners in scene.corners.items():
        nearest = min(found, key=lambda tile: np.linalg.norm(np.mean(tile.corners, 0) - corners.mean(0)))
        assert (nearest.colour, nearest.expression) == (deck.legend.colours[piece.colour], f"e{piece.expression + 1}")
        assert np.linalg.norm(corners[:, None] - nearest.corners, axis=2).min(1).max() < 0.15 * np.ptp(corners[:, 0])
        assert nearest.confidence > 0.8


def test_a_close_up_of_one_tile_opens_the_game(deck):
    photo = kitchen.scene("r3", tilt=0).photo[300:600, 400:800]
    assert list(by_cell(read_turn(Photo(cv2.resize(photo, (1600, 1200))), deck, Known()).play).values()) == [(0, 3)]


def test_a_rack_that_faces_the_camera_is_not_the_opening(deck):
    rack = tuple(layouts.rack(np.random.default_rng(0), np.array([0.5, 4.0]), 0))
    photographer = kitchen.photographer()
    camera = photographer.aimed([photographer.piece((0, 0), (0, 0))], 38, 0, 4)
    scene = photographer.photo(kitchen.table("r0 r1"), extra=rack, camera=camera)
    assert len(scene.corners) == 8
    assert sorted(by_cell(read_turn(Photo(scene.photo), deck, Known()).play).values()) == [(0, 0), (0, 1)]


def test_a_row_that_touches_nothing_is_a_rack_unless_it_could_be_a_play(deck):
    assert by_cell(read(deck, "r0 r1 R2", "r0 r1 r2\n..\nb3 g4 p0 y5").play) == {(0, 2): (0, 2)}
    assert len(read(deck, "r0 r1 r2\n..\nB3 B4 B0").play) == 3


def test_the_rules_never_make_an_illegal_play_legal(deck):
    reading = read(deck, "r0 r1 r2 O3")
    assert reading.sure
    assert judge(sketch("r0 r1 r2")[0], by_cell(reading.play)).rules == [Rule.MISMATCH]


def test_a_close_legal_reading_is_asked_about_before_accusing(deck):
    reading = read_turn(decode(kitchen.smudged("r0 r1 r2 o3", "r0 r1 r2 r3")), deck, Known(sketch("r0 r1 r2")[0]))
    assert [(question.about, question.cells) for question in reading.questions] == [("face", ((0, 3),))]
    assert {(0, 3), (1, 3)} <= set(reading.questions[0].options)


def test_a_tile_whose_face_is_washed_out_is_guessed_and_asked_about(deck):
    drawing = "r0 r1 r2 r3 r4 R5"
    scene = kitchen.scene(drawing, tilt=0)
    corners = next(corners for piece, corners in scene.corners.items() if piece.expression == 5)
    cv2.circle(scene.photo, corners.mean(0).astype(int).tolist(), int(np.ptp(corners[:, 0]) * 0.33), (205, 55, 60), -1)
    reading = read_turn(Photo(scene.photo), deck, Known(sketch(drawing)[0]))
    assert (by_cell(reading.play), reading.sure) == (sketch(drawing)[1], False)


def test_a_symmetric_board_asks_only_when_the_points_would_differ(deck):
    assert read(deck, "r0 R1").sure
    assert read(deck, "r0 r1\nR1 R0").sure
    unclear = read(deck, "r0 r1 ..\n.. R0 R1\n.. B0 ..")
    assert len(unclear.rivals) >= 1


def test_a_play_at_the_edge_of_the_photo_is_not_sure(deck):
    drawing = "r0 r1 r2 R3\nb0\ny0"
    scene = kitchen.scene(drawing, tilt=0)
    right = int(max(corners[:, 0].max() for corners in scene.corners.values())) + 5
    reading = read_turn(Photo(scene.photo[:, :right].copy()), deck, Known(sketch(drawing)[0]))
    assert ([question.about for question in reading.questions], reading.advice) == (["cut_off"], "cut_off")


def test_a_board_cut_off_far_from_the_play_is_sure(deck):
    drawing = "r0 r1 r2 r3 r4\n.. .. .. .. B4"
    scene = kitchen.scene(drawing, tilt=0)
    left = int(min(corners[:, 0].max() for corners in scene.corners.values()))
    reading = read_turn(Photo(scene.photo[:, left:].copy()), deck, Known(sketch(drawing)[0]))
    assert (by_cell(reading.play), reading.sure) == (sketch(drawing)[1], True)


def test_an_old_tile_is_questioned_once_several_photos_contradict_it(deck):
    shown, known = BOARD.replace("y0", "g0"), Known(sketch(BOARD)[0])
    first = read(deck, shown=shown)
    assert (first.sure, first.contradicted) == (True, ((2, 0),))
    later = read(deck, shown=shown, known=replace(known, suspects={(2, 0)}))
    assert [(question.about, question.options[0]) for question in later.questions] == [("old_face", (3, 0))]


def test_points_only_finds_its_place_on_a_board_of_wrong_faces(deck):
    board = dict.fromkeys(sketch(BOARD)[0], sketch("P5")[1][0, 0])
    reading = read(deck, known=Known(board, HouseRules(points_only=True)), side=120)
    assert (list(by_cell(reading.play)), reading.sure) == ([(3, 2)], True)


def test_a_face_that_is_blurred_past_reading_is_asked_about_with_advice(deck):
    reading = read(deck, light=Light(blur=13))
    assert (reading.sure, reading.advice) == (False, "blurred")


@pytest.mark.parametrize(
    ("view", "advice"),
    [
        ({"light": Light(exposure=0.0008, noise=4)}, "too dark"),
        ({"light": Light(blur=19)}, "blurred"),
        ({"margin": 26, "tilt": 0}, "too small"),
        ({"shown": "g0 g1 g5\n.. y1 ..\n.. o1 o3"}, "does not show the board"),
    ],
)
def test_an_unusable_photo_says_why(deck, view, advice):
    with pytest.raises(Problem, match=advice):
        read(deck, **view)
