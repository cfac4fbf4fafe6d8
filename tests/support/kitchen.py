"""Photos for tests, from the generator, of boards written as text."""

from functools import cache

import cv2
import numpy as np

from companion.assets import WEB
from companion.game.referee import judge
from companion.game.sketch import sketch
from companion.game.tiles import EVERY_TILE
from companion.vision.decide.turn import read_turn
from companion.vision.deck import open_deck
from companion.vision.known import Known
from companion.vision.photo import Photo, decode
from companion.vision.teaching.lesson import teach
from datasets.decks import random_deck
from datasets.games import Turn
from datasets.light import as_jpeg
from datasets.photographer import Photographer
from datasets.racks import Seat, rack_photo
from datasets.rooms import Room
from datasets.sample_game import sample_deck
from datasets.scenes import Piece
from datasets.screenplay import CALM, Screenplay
from datasets.surfaces import flowers, wood
from datasets.videos import Film

TESTING = 3  # no training seed starts with this


@cache
def _props():
    return sample_deck(), wood(np.random.default_rng(0))


def photographer(seed=0, size=(1200, 900)):
    return Photographer(np.random.default_rng([TESTING, seed]), *_props(), size)


def table(drawing):
    board, play = sketch(drawing)
    return board | play


def scene(drawing, seed=0, size=(1200, 900), **view):
    return photographer(seed, size).photo(table(drawing) if isinstance(drawing, str) else drawing, **view)


def shot(drawing, **view):
    return as_jpeg(scene(drawing, **view).photo, 88)


def smudged(drawing, other, **view):
    """A photo between two tables, in which the last tile could be either. The blend is sought, since models differ."""
    photos, low, high = [scene(each, **view).photo for each in (drawing, other)], 0, 1
    *old, (_, tile) = table(drawing).items()
    for _ in range(12):
        data = as_jpeg(cv2.addWeighted(photos[0], 1 - (share := (low + high) / 2), photos[1], share, 0), 92)
        reading = read_turn(decode(data), _sample_file(), Known(dict(old)))
        if not reading.sure:
            return data
        low, high = (share, high) if reading.play[0][2:] == tile else (low, share)
    raise AssertionError("no blend of the two tiles is asked about")


@cache
def _sample_file():
    return open_deck(WEB / "sample" / "tiles.deck")


def lying(row, col, mark, angle=0.0):
    """A tile that is not part of a drawing."""
    (tile,) = table(mark).values()
    return Piece(col * 1.05, row * 1.05, angle, *tile)


def rack_shot(marks, board="r0 r1 r2", props=None, **seat):
    rack, rng = list(table(marks).values()), np.random.default_rng([TESTING, 3])
    return as_jpeg(rack_photo(rng, *(props or _props()), rack, table(board), Seat(**seat)), 88)


def spread_out(tiles=EVERY_TILE, seed=0):
    return photographer(seed, (1600, 1200)).teaching_photo(tiles).photo


@cache
def taught_deck():
    return teach([Photo(spread_out())])


def filmed(*drawings, habits=CALM, room=None, size=(960, 720)):
    """A film in which each drawing's new tiles are laid in turn."""
    turns = [Turn(*sketch(drawing), judge(*sketch(drawing))) for drawing in drawings]
    rng = np.random.default_rng([TESTING, 1])
    return Film(rng, *_props(), Screenplay(rng, turns, habits), size, room or Room())


def film(path, *drawings, **options):
    """Writes it as a video. Gives what was laid, and when."""
    (made := filmed(*drawings, **options)).write(path)
    return made.screenplay.laid


def other_props(rng, **style):
    return random_deck(rng, **style), flowers(rng)


def other_rack_shot(marks, seed, **style):
    """With the tiles of `other_box`."""
    return rack_shot(marks, props=other_props(np.random.default_rng([TESTING, 2, seed]), **style))


def other_box(seed, **style):
    """A photographer at a table with a deck that nothing has been taught."""
    rng = np.random.default_rng([TESTING, 2, seed])
    return Photographer(rng, *other_props(rng, **style), (1200, 900))
