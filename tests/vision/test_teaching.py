import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from companion.game.tiles import EVERY_TILE, Tile
from companion.problems import Problem
from companion.vision.deck import Deck
from companion.vision.photo import Photo
from companion.vision.sighting import detect
from companion.vision.teaching.inks import name_colours
from companion.vision.teaching.lesson import teach
from datasets.boxes.faces import Expression
from datasets.decks import random_deck
from datasets.drawing import rounded_square
from datasets.photographer import Photographer
from datasets.surfaces import flowers, wood
from tests.support import kitchen


def assert_sorted_rightly(deck, scene):
    """A sure tile is right, and few are unsure. The deck's own names are free, but each means one true trait."""
    found = detect(Photo(scene.photo), deck)
    sure = {}
    for piece, corners in scene.corners.items():
        nearest = min(found, key=lambda tile: np.linalg.norm(np.mean(tile.corners, 0) - corners.mean(0)))
        if nearest.confidence > 0.8:
            sure[piece.colour, piece.expression] = nearest.colour, nearest.expression
    assert len(set(sure.values())) == len(sure) >= 30
    assert len({(true[0], given[0]) for true, given in sure.items()}) == 6
    assert len({(true[1], given[1]) for true, given in sure.items()}) == 6


@pytest.mark.parametrize("style", ["head", "cut-out", "full-bleed", "ground", "line art", "frame", "symbol", "round"])
def test_a_deck_of_any_style_is_learned_on_a_flowered_cloth(style):
    rng = np.random.default_rng([kitchen.TESTING, *style.encode()])
    drawn = random_deck(rng, style="head" if style == "round" else style)
    if style == "round":
        drawn = replace(drawn, is_round=True, outline=rounded_square(1))
    deck = teach([Photo(Photographer(rng, drawn, flowers(rng)).teaching_photo().photo)])
    assert_sorted_rightly(deck, Photographer(rng, drawn, wood(rng)).teaching_photo())


def test_faces_that_differ_in_one_eyebrow_are_told_apart():
    rng = np.random.default_rng([kitchen.TESTING, 7])
    faces = [Expression("wide", brows, mouth) for mouth in ("smile", "frown", "oh") for brows in ("flat", "quizzical")]
    drawn = random_deck(rng, style="ground", faces=faces)
    deck = teach([Photo(Photographer(rng, drawn, wood(rng)).teaching_photo().photo)])
    assert_sorted_rightly(deck, Photographer(rng, drawn, wood(rng), (800, 600)).teaching_photo(tilt=30))


def test_colours_are_named_by_their_look():
    assert kitchen.taught_deck().legend.colours == ("red", "orange", "yellow", "green", "blue", "purple")
    pastels = np.array(
        [[235, 100, 160], [75, 165, 215], [140, 185, 60], [200, 50, 45], [150, 100, 195], [230, 185, 60]]
    )
    assert name_colours(pastels / 255)[1] == ("red", "yellow", "lime", "blue", "purple", "pink")


def test_two_lost_pairs_are_inferred_and_then_read():
    deck = teach([Photo(kitchen.spread_out([tile for tile in EVERY_TILE if tile not in (Tile(0, 0), Tile(4, 3))]))])
    assert sorted(tile.colour for tile in deck.legend.inferred) == [0, 4]
    assert_sorted_rightly(deck, kitchen.photographer(5, (1600, 1200)).teaching_photo())


def test_several_photos_teach_together():
    deck = teach([Photo(kitchen.spread_out(EVERY_TILE[::2])), Photo(kitchen.spread_out(EVERY_TILE[1::2], seed=1))])
    assert (deck.legend.inferred, deck.legend.box) == ((), 108)
    assert_sorted_rightly(deck, kitchen.photographer(5, (1600, 1200)).teaching_photo())


@pytest.mark.parametrize(
    ("tiles", "missing"),
    [
        ([tile for tile in EVERY_TILE if tile.colour != 1], "found 5 colours"),
        ([tile for tile in EVERY_TILE if tile.colour > 1] * 2, "found 4 colours"),
        ([tile for tile in EVERY_TILE if tile.expression != 2], "found 5 expressions"),
        ([tile for tile in EVERY_TILE if tile.colour != tile.expression], "found 30 of the 36"),
        ([Tile(colour, expression or 1) for colour, expression in EVERY_TILE], "found 5 expressions"),
        (EVERY_TILE[:5], "found 5 tiles"),
    ],
)
def test_teaching_says_what_is_missing(tiles, missing):
    with pytest.raises(Problem, match=missing):
        teach([Photo(kitchen.spread_out(tiles))])


def test_a_deck_file_keeps_everything(deck):
    again = Deck.from_bytes(deck.to_bytes())
    assert again.legend == deck.legend
    assert (again.pictures == deck.pictures).all()


@pytest.mark.parametrize(
    ("change", "extra", "cause"),
    [({"version": 3}, b"", "newer"), ({"colours": ["red"]}, b"", "not a deck"), ({}, bytes(9 * 2**20), "not a deck")],
    ids=["newer", "wrong", "swollen"],
)
def test_a_bad_deck_file_is_refused(deck, change, extra, cause):
    old, out = zipfile.ZipFile(io.BytesIO(deck.to_bytes())), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        new.writestr("deck.json", json.dumps(json.loads(old.read("deck.json")) | change))
        new.writestr("sheet.png", old.read("sheet.png") + extra)
    with pytest.raises(Problem, match=cause):
        Deck.from_bytes(out.getvalue())
