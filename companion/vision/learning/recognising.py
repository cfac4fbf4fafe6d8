"""Tell from a game's first photo whether its deck is one that is already known."""

from collections.abc import Callable, Sequence

import numpy as np

from companion.vision.crops import CROP
from companion.vision.deck import Deck
from companion.vision.frames import Array, frames_of
from companion.vision.known import Known
from companion.vision.learning.likeness import matched
from companion.vision.photo import Photo
from companion.vision.reader import GOOD_FIT
from companion.vision.reading import Reading
from companion.vision.sighting import examine, likeliest, reader_for
from companion.vision.swatches import shrunk
from companion.vision.turn import read_turn

# Taking another deck for a known one spoils the game, and failing to know a deck only means learning it again.
LEAST_LIKENESS, USUAL_LIKENESS = 0.85, 0.93
SAME_BOX = 1.5  # log odds


def read_with_any(photo: Photo, deck: Deck, known: Known, decks: Callable[[], Sequence[Deck]]) -> tuple[Deck, Reading]:
    """As `read_turn`, but a deck that is still to be learned gives way to a known one that the opening shows."""
    reading = read_turn(photo, deck, known)
    if deck.legend.learning and not known.board and (found := recognised(photo, reading, decks())):
        return found, read_turn(photo, found, known)
    return deck, reading


def recognised(photo: Photo, opening: Reading, decks: Sequence[Deck]) -> Deck | None:
    """`opening` is the photo as read with no deck."""
    corners = np.reshape([opening.corners(tile[:2]) for tile in opening.play], (-1, 4, 2))
    frames = frames_of(corners / photo.scale - 0.5)
    fits = [0.0 if deck.legend.learning or not len(frames) else _fit(photo, frames, deck) for deck in decks]
    return decks[int(np.argmax(fits))] if any(fits) else None


def _fit(photo: Photo, frames: Array, deck: Deck) -> float:
    """The tiles' mean likeness to the deck's, or 0 if anything tells them apart."""
    reader = reader_for(deck)
    seen = examine(photo, reader, frames, np.ones(len(frames)))
    likeness, (odds, misfits) = seen.likeness.max(1), reader.odds(seen.likeness, seen.measures)
    pictures = shrunk(np.array([deck.pictures[likeliest(each)[0]] for each in odds]), CROP)
    box = matched(photo.cropper.cut(frames), pictures).box.diagonal()
    alike = likeness.min() > LEAST_LIKENESS and likeness.mean() > USUAL_LIKENESS
    return float(likeness.mean()) if alike and np.median(misfits) < GOOD_FIT and box.mean() > SAME_BOX else 0.0
