"""Makes the films, and keeps their backdrops on disk so that a second run need not draw them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.arrays import Array
from datasets.decks import random_deck
from datasets.drawing import pick
from datasets.games import random_game
from datasets.rooms import random_room
from datasets.scenes import Scene
from datasets.screenplay import Habits, Screenplay, Still
from datasets.surfaces import random_surface
from datasets.videos import ROUND_THE_TABLE, Film

FILMS = 5  # the first word of every seed; training's is another
ILLEGAL = 0.06
SIZE = 1920, 1440  # as the page sends it
SEATINGS = *ROUND_THE_TABLE.values(), (0, 180), (0, 90), (0, 180), (0, 90, 180, 270), (0, 25)  # the last, side by side


class KeptFilm(Film):
    folder: Path

    def backdrop(self, still: Still) -> Array:
        path = self.folder / f"{hashlib.sha256(repr(still).encode()).hexdigest()[:16]}.jpg"
        if not path.exists():
            path.write_bytes(cv2.imencode(".jpg", super().backdrop(still), [cv2.IMWRITE_JPEG_QUALITY, 98])[1].tobytes())
        return np.asarray(cv2.imread(str(path)))


@dataclass(frozen=True)
class Reel:
    film: Film
    lesson: Scene
    seats: tuple[float, ...]


def reel(seed: int, folder: Path) -> Reel:
    rng = np.random.default_rng([FILMS, seed])
    deck, surface, room, seats = random_deck(rng), random_surface(rng), random_room(rng), pick(rng, SEATINGS)
    screenplay = Screenplay(rng, list(random_game(rng, ILLEGAL)), Habits(), len(seats))
    film = KeptFilm(rng, deck, surface, screenplay, SIZE, room, seats)
    film.folder = folder / str(seed)
    film.folder.mkdir(parents=True, exist_ok=True)
    return Reel(film, film.photographer.teaching_photo(), seats)
