"""A spoilt photo is read rightly or asked about, and does no lasting harm."""

import cv2
import numpy as np
import pytest

from companion.game import moves
from companion.game.referee import judge
from companion.game.sketch import sketch
from companion.game.tiles import by_cell
from companion.problems import Unread
from companion.scorekeeper.autopilot import Autopilot
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.decide.table import read_table
from companion.vision.decide.turn import read_turn
from companion.vision.deck import blank_deck
from companion.vision.known import Known
from companion.vision.live.aim import is_an_opening
from companion.vision.photo import Photo
from datasets import spoiling
from datasets.camera import Camera
from datasets.games import Turn
from datasets.light import Light
from datasets.murals import mural_board, mural_deck
from datasets.photographer import Photographer
from datasets.sample_game import sample_deck
from datasets.scenes import Table, render
from datasets.surfaces import printed_grid, wood
from tests.support import kitchen

GAME = "R0 R1 R2", "r0 r1 r2\nB0\nG0", "r0 r1 r2\nb0\ng0 G3 G4", "r0 r1 r2 R3\nb0\ng0 g3 g4"
POINTS = [3, 3, 3, 4]
SKIN = 224, 172, 140


@pytest.mark.parametrize("taught", [True, False], ids=["taught", "untaught"])
@pytest.mark.parametrize("spoilt", [0, 1], ids=["opening", "second turn"])
@pytest.mark.parametrize("kind", spoiling.KINDS)
def test_a_spoilt_photo_is_never_sure_and_wrong_and_clear_ones_are_then_read(deck, kind, spoilt, taught):
    rng, photographer = np.random.default_rng([kitchen.TESTING, 5]), kitchen.photographer(size=(800, 600))
    keeper = Scorekeeper(Sheet(moves.Setup(("Ana", "Luis"))), Eyes(deck if taught else blank_deck()))
    for number, (drawing, points) in enumerate(zip(GAME, POINTS, strict=True)):
        if number == spoilt:
            pieces = [photographer.piece(cell, tile) for cell, tile in kitchen.table(drawing).items()]
            turn, camera = Turn(*sketch(drawing), judge(*sketch(drawing))), photographer.aimed(pieces, 15, 0, 2)
            outcome = Autopilot(keeper).photo(
                Photo(spoiling.spoilt_photo(rng, kind, photographer, turn, Light(), camera).photo)
            )
            assert not outcome.sure or outcome.points == points
        else:
            outcome = Autopilot(keeper).photo(Photo(photographer.photo(kitchen.table(drawing), side=50 * number).photo))
    assert (outcome.points, len(keeper.sheet.match.board)) == (POINTS[-1], 8)


def test_a_fingertip_on_a_tile_far_from_the_rest_of_the_play_is_asked_about(deck):
    drawing = "r0 r1 r2 r3 r4\nB0 .. .. .. G4"
    scene = kitchen.scene(drawing, tilt=0)
    corners = list(scene.corners.values())[-1]
    tile = np.linalg.norm(corners[1] - corners[0])
    finger = cv2.ellipse(
        scene.photo.copy(), (np.add(corners.mean(0), (0, 1.7 * tile)), (0.8 * tile, 4 * tile), 0), SKIN, -1
    )
    reading = read_turn(Photo(finger), deck, Known(sketch(drawing)[0]))
    assert (1, 4) in {cell for question in reading.questions for cell in question.cells}


def test_a_tile_that_was_dropped_partly_on_another_is_asked_about(deck):
    scene = kitchen.scene("r0 r1 r2\nb0", extra=(kitchen.lying(0.3, 2.65, "r3", 0.5),))
    reading = read_turn(Photo(scene.photo), deck, Known(kitchen.table("r0 r1 r2\nb0")))
    assert {(0, 2), (0, 3)} & {cell for question in reading.questions for cell in question.cells}


def test_a_mixed_row_that_lies_at_an_angle_to_the_board_is_no_part_of_the_play(deck):
    rack = [kitchen.lying(2.6 + n / 2, 1.5 + n * 0.87, mark, 0.52) for n, mark in enumerate(["g1", "y4", "p2", "o5"])]
    board, play = sketch("r0 r1 r2 R3\nb0")
    reading = read_turn(Photo(kitchen.scene(board | play, extra=tuple(rack)).photo), deck, Known(board))
    assert (by_cell(reading.play), reading.sure) == (play, True)


def test_an_illegal_opening_at_the_photos_edge_may_be_a_rack(deck):
    photo = kitchen.scene("g1 y4 p2 o5", tilt=0, margin=6).photo
    assert read_turn(Photo(photo), deck, Known()).sure
    assert not read_turn(Photo(photo[340:].copy()), deck, Known()).sure


def test_the_squares_of_a_printed_table_are_seldom_asked_about(deck):
    (board, play), readings = sketch("r0 r1 r2\nb0\ng0 G3 G4"), []
    for seed in range(10):
        rng = np.random.default_rng([kitchen.TESTING, 7, seed])
        photo = Photographer(rng, sample_deck(), printed_grid(rng), (900, 700)).photo(board | play).photo
        readings.append(read_turn(Photo(photo), deck, Known(board)))
    assert all(by_cell(reading.play) == play for reading in readings if reading.sure)
    assert sum(reading.sure for reading in readings) >= 9


def test_a_close_up_of_a_full_line_asks_nothing_about_its_end(deck):
    drawing = "r0 r1 r2 r3 r4 R5\nb0\ny0"
    scene = kitchen.scene(drawing, tilt=0)
    right = int(max(corners[:, 0].max() for corners in scene.corners.values())) + 30
    reading = read_turn(Photo(scene.photo[:, :right].copy()), deck, Known(sketch(drawing)[0]))
    assert (by_cell(reading.play), reading.sure) == (sketch(drawing)[1], True)


@pytest.mark.parametrize("seed", range(4))
def test_a_knot_in_the_wood_opens_no_game(seed):
    photo = kitchen.scene({}, seed).photo
    for ring in range(5 + seed, 0, -1):
        cv2.ellipse(
            photo, ((600, 450), (14 * ring, 11 * ring), 30 * seed), (70 + ring % 2 * 45, 45 + ring % 2 * 25, 25), -1
        )
    try:
        reading = read_turn(Photo(photo := cv2.GaussianBlur(photo, (0, 0), 1.5)), blank_deck(), Known())
    except Unread:
        return
    assert not is_an_opening(Photo(photo), reading, Known().rules)


def test_tiles_whose_art_runs_across_the_seams_are_found():
    found = 0
    for seed in range(4):
        rng = np.random.default_rng([kitchen.TESTING, 6, seed])
        pieces = mural_board(rng, 12)
        middle = tuple(np.mean([(piece.x, piece.y) for piece in pieces], 0))
        scene = render(rng, Table(mural_deck(rng), wood(rng), pieces), Camera(900, 900, 80, 20, middle), Light())
        reading = read_table(Photo(scene.photo), blank_deck())
        centres = np.array([np.mean(reading.corners(tile[:2]), 0) for tile in reading.play]).reshape(-1, 1, 2)
        found += sum(
            (np.linalg.norm(centres - corners.mean(0), axis=2) < 20).any() for corners in scene.corners.values()
        )
    assert found >= 0.7 * 4 * 12


@pytest.mark.parametrize("reach", [0.0, 0.1, 0.2])
def test_a_face_half_under_a_fingertip_is_asked_about(deck, reach):
    drawing = "r0 r1 r2 R3"
    scene = kitchen.scene(drawing, tilt=0)
    corners = list(scene.corners.values())[-1]
    tile = np.linalg.norm(corners[1] - corners[0])
    tip = np.add(corners.mean(0), (0, (2 - reach) * tile))
    finger = cv2.ellipse(scene.photo.copy(), (tip, (0.8 * tile, 4 * tile), 0), SKIN, -1)
    assert not read_turn(Photo(finger), deck, Known(sketch(drawing)[0])).sure


@pytest.mark.parametrize("taught", [True, False], ids=["taught", "untaught"])
@pytest.mark.parametrize("kind", [*spoiling.VEILS, "askew"])
@pytest.mark.parametrize("seed", range(3))
def test_a_lone_new_tile_that_is_covered_or_askew_never_passes_for_nothing_new(deck, kind, seed, taught):
    rng, photographer = np.random.default_rng([kitchen.TESTING, 9, seed]), kitchen.photographer(seed, (800, 600))
    keeper = Scorekeeper(Sheet(moves.Setup(("Ana", "Luis"))), Eyes(deck if taught else blank_deck()))
    Autopilot(keeper).photo(Photo(photographer.photo(kitchen.table("r0 r1 r2")).photo))
    board, play = sketch("r0 r1 r2\nB0")
    camera = photographer.aimed([photographer.piece(*each) for each in (board | play).items()], 15, 0, 2)
    scene = spoiling.spoilt_photo(rng, kind, photographer, Turn(board, play, judge(board, play)), Light(), camera)
    outcome = Autopilot(keeper).photo(Photo(scene.photo))
    assert not outcome.sure or outcome.points == 2


def test_an_askew_tile_that_would_break_two_lines_is_still_asked_about(deck):
    scene = kitchen.scene("r0 r1 r2\nb0", extra=(kitchen.lying(1.35, 1.35, "y5", 0.6),))
    reading = read_turn(Photo(scene.photo), deck, Known(kitchen.table("r0 r1 r2\nb0")))
    assert [question.about for question in reading.questions] == ["presence"]
