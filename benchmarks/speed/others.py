"""Teaching, a rack, and a game's first photo among many kept decks, each timed through the server."""

import tempfile
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.serving import server, timed
from companion.game.tiles import EVERY_TILE
from companion.vision.deck import PICTURE, Deck, Legend
from datasets.decks import DrawnDeck, random_deck
from datasets.drawing import Array
from datasets.light import as_jpeg
from datasets.photographer import Photographer
from datasets.racks import Seat, rack_photo
from datasets.sample_game import sample_deck
from datasets.surfaces import wood

KEPT_DECKS = 40
PHONE_PHOTO = 2560, 1920  # what the page shrinks a photo to


def _file_of(drawn: DrawnDeck) -> bytes:
    pictures = np.reshape([drawn.picture(*tile, PICTURE)[..., :3] for tile in EVERY_TILE], (6, 6, PICTURE, PICTURE, 3))
    return Deck(Legend(tuple("abcdef"), shape="round" if drawn.is_round else "square"), pictures).to_bytes()


def _sent(photo: Array) -> bytes:
    return as_jpeg(cv2.resize(photo, PHONE_PHOTO), 90)


def report() -> None:
    rng = np.random.default_rng([4, 1])
    drawn, surface, opening = sample_deck(), wood(rng), {(0, col): EVERY_TILE[col] for col in range(3)}
    photographer = Photographer(rng, drawn, surface)
    lessons = {count: _sent(photographer.teaching_photo(EVERY_TILE * (count // 36)).photo) for count in (36, 108)}
    rack = _sent(rack_photo(rng, drawn, surface, list(EVERY_TILE[::7]), opening, Seat()))
    with tempfile.TemporaryDirectory() as scratch:
        with server(Path(scratch)) as (owner, _):
            for each in [*(random_deck(rng) for _ in range(KEPT_DECKS - 1)), drawn]:
                ours = owner.ask("/api/decks/import", _file_of(each))[0]["id"]
        with server(Path(scratch)) as (owner, _):
            for label in ("after a start", "again"):
                url = "/api/matches/" + owner.ask("/api/matches", {"players": ["A", "B"], "deck": "learn"})[0]["id"]
                spent = timed(partial(owner.ask, f"{url}/photo", _sent(photographer.photo(opening).photo)))
                if owner.ask(url)[0]["deck"] != ours:
                    raise RuntimeError("the deck was not recognised")
                print(f"a first photo with {KEPT_DECKS} kept decks, {label}: {spent:.0f} ms")
            url = "/api/matches/" + owner.ask("/api/matches", {"players": ["A", "B"], "deck": ours})[0]["id"]
            racks = [timed(partial(owner.ask, f"{url}/rack/photo?purpose=start&player=B", rack)) for _ in range(5)]
            print(f"a rack: {np.median(racks):.0f} ms")
            for count, lesson in lessons.items():
                print(f"teaching {count} tiles: {timed(partial(owner.ask, '/api/decks/teach', lesson)):.0f} ms")
