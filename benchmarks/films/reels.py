"""Draws the films, and keeps them on disk so that a second run only watches."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from datasets.decks import random_deck
from datasets.games import random_game
from datasets.light import as_jpeg
from datasets.surfaces import random_surface
from datasets.videos import Film, Habits, Laid

FILMS = 5  # the first word of every seed; training's is another
ILLEGAL = 0.06
SIZE = 1440, 1080


@dataclass(frozen=True)
class Reel:
    video: Path
    teaching_jpeg: bytes
    laid: list[Laid]


def reel(seed: int, folder: Path) -> Reel:
    video, notes = (folder / f"{seed}.{suffix}" for suffix in ("mp4", "pickle"))
    if not notes.exists():
        folder.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng([FILMS, seed])
        film = Film(rng, random_deck(rng), random_surface(rng), list(random_game(rng, ILLEGAL)), SIZE, Habits())
        lesson = as_jpeg(film.photographer.teaching_photo().photo, 90)
        film.write(video)
        notes.write_bytes(pickle.dumps((lesson, film.laid)))
    return Reel(video, *pickle.loads(notes.read_bytes()))
