import numpy as np

from companion.vision.deck import Deck
from companion.vision.faces.moods import stood_upright, with_moods
from companion.vision.photo import Photo
from companion.vision.teaching.lesson import teach
from datasets.decks import random_deck
from datasets.photographer import Photographer
from datasets.surfaces import wood
from tests.support import kitchen
from tests.support.names import MOODS


def test_an_old_deck_gains_moods(deck):
    assert (deck.legend.moods, with_moods(deck).moods) == (None, MOODS)


def test_a_taught_deck_has_them():
    assert sorted(kitchen.taught_deck().legend.moods) == sorted(MOODS)


def test_faces_are_stood_upright(deck):
    lying = np.stack([np.rot90(deck.pictures[:, each], each, (1, 2)) for each in range(6)], 1)
    assert np.abs(stood_upright(Deck(deck.legend, lying)).pictures.astype(int) - deck.pictures).mean() < 1


def test_shapes_have_no_mood():
    rng = np.random.default_rng([kitchen.TESTING, 8])
    scene = Photographer(rng, random_deck(rng, style="symbol"), wood(rng)).teaching_photo()
    assert teach([Photo(scene.photo)]).legend.moods == (None,) * 6
