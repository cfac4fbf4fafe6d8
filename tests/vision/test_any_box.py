"""Boxes and tables that the models have never met."""

from dataclasses import replace

import numpy as np
import pytest

from companion.game.sketch import sketch
from companion.game.tiles import EVERY_TILE, by_cell
from companion.problems import Problem, Unread
from companion.scorekeeper.eyes import Eyes
from companion.vision.decide.recognising import read_with_any
from companion.vision.decide.table import read_table
from companion.vision.decide.turn import read_turn
from companion.vision.deck import blank_deck
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.sighting import detect, sight
from companion.vision.teaching.lesson import teach
from datasets.boxes.faces import Expression
from datasets.camera import Camera
from datasets.light import Light
from datasets.photographer import Photographer
from datasets.sample_game import FACES, sample_deck
from datasets.scenes import Piece
from datasets.surfaces import checks, printed_grid, squares, wood
from tests.support import kitchen

GRIDS = [(surface, seed) for surface in (squares, printed_grid, checks) for seed in range(2)]


def at_a_table(surface, seed=0, drawn=None):
    rng = np.random.default_rng([kitchen.TESTING, 8, seed])
    return Photographer(rng, drawn or sample_deck(), surface(rng), (1200, 900))


@pytest.mark.parametrize(("surface", "seed"), GRIDS)
def test_the_squares_of_a_cloth_do_not_get_into_a_deck(surface, seed):
    deck = teach([Photo(at_a_table(surface, seed).teaching_photo().photo)])
    found = detect(Photo(kitchen.spread_out(seed=3)), deck)
    assert (deck.legend.inferred, len({(tile.colour, tile.expression) for tile in found})) == ((), 36)


@pytest.mark.parametrize(("surface", "seed"), GRIDS)
def test_an_empty_grid_is_no_board_and_no_deck(surface, seed):
    photo = Photo(at_a_table(surface, seed).photo({}, margin=4).photo)
    assert read_table(photo, blank_deck()).play == ()
    with pytest.raises(Unread):
        read_turn(photo, blank_deck(), Known())
    with pytest.raises(Problem):
        teach([photo])


def test_blank_tiles_do_not_stand_in_for_a_missing_expression():
    drawn = sample_deck()
    drawn.plates[:, 5] = drawn.plates[0, 0, 2, 2]
    with pytest.raises(Problem, match="found 5 expressions"):
        teach([Photo(at_a_table(wood, drawn=drawn).teaching_photo().photo)])


@pytest.mark.parametrize("taught", [True, False], ids=["taught", "untaught"])
@pytest.mark.parametrize("across", [2, 3])
def test_tiles_that_fill_the_picture_are_not_taken_apart(deck, across, taught):
    pieces = tuple(Piece(col, row, 0, *EVERY_TILE[7 * col + 9 * row]) for row in range(2) for col in range(across))
    camera = Camera(420 * across, 840, 420, 8, ((across - 1) / 2, 0.5))
    photo = Photo(kitchen.photographer().photo({}, extra=pieces, camera=camera).photo)
    reading = read_table(photo, deck if taught else blank_deck())
    assert (len(reading.play), reading.loose) == (len(pieces), ())


def test_a_kept_deck_of_another_box_gives_way_to_learning_as_the_board_grows(deck):
    """The two boxes have three expressions in common."""
    strange = [
        Expression("cross", "none", "tongue"),
        Expression("shades", "none", "kiss"),
        Expression("heart", "none", "cat"),
    ]
    table = at_a_table(wood, drawn=sample_deck([*FACES[:3], *strange]))
    opening = Photo(table.photo(kitchen.table("r0 r1")).photo)
    assert read_with_any(opening, blank_deck(), Known(), lambda: [deck])[0] is deck
    board, play = sketch("r0 r1 R3 R4")
    now, reading = read_with_any(Photo(table.photo(board | play).photo), deck, Known(board), lambda: [deck])
    named = {**board, **by_cell(reading.regrouped), **by_cell(reading.play)}
    assert now.legend.learning
    assert [len(set(trait)) for trait in zip(*named.values(), strict=True)] == [1, 4]


def test_the_right_deck_is_kept_in_a_strange_light(deck):
    board, play = sketch("r0 r1 R3 R4\nb0\ng0")
    photo = Photo(kitchen.scene(board | play, light=Light(warmth=0.6, exposure=0.3, shadow=0.5, glare=0.25)).photo)
    assert read_with_any(photo, deck, Known(board), tuple)[0] is deck


@pytest.mark.parametrize("seed", range(4))
def test_a_symmetric_board_is_placed_by_which_way_up_its_tiles_lie(deck, seed):
    table, eyes, (board, play) = kitchen.photographer(seed), Eyes(deck), sketch("r0 b0\nB0 B1")
    first = Photo(table.photo(board).photo)
    known = Known(board, photo=eyes.keep(first, eyes.read(first, Known(board)), board))
    old = table.piece((0, 1), board[0, 1])
    # The copy lies so that a quarter turn of the whole board cannot put it in the old tile's place.
    copy = replace(table.piece((1, 0), play[1, 0]), angle=old.angle + np.pi)
    later = Photo(table.photo(board | {(1, 1): play[1, 1]}, extra=(copy,), side=90 * seed).photo)
    assert by_cell(eyes.read(later, known).play) == play


def test_a_board_that_no_photo_has_shown_is_found_by_which_of_its_tiles_are_alike():
    board, play = sketch("r0 r1 r2 R3\nb0")
    reading = read_turn(Photo(kitchen.scene(board | play, side=200).photo), blank_deck(), Known(board, guessed=board))
    assert (by_cell(reading.play).keys(), reading.sure) == (play.keys(), True)


def test_one_outline_round_two_tiles_gives_way_to_the_two():
    photo = Photo(kitchen.scene("r0 r1", tilt=0).photo)
    tiles = sight(photo, blank_deck()).tiles()
    across = tiles.poses[1, :, 2] - tiles.poses[0, :, 2]
    both = np.column_stack([2 * across, across[::-1] * (-1, 1), tiles.poses[..., 2].mean(0)])
    seen = tiles.plus(both[None], np.ones(1))
    seen.__dict__["comparison"] = seen.comparison._replace(belongs=np.array([8.0, 8.0, 9.0]))
    assert (seen.tiles().poses == tiles.poses).all()
