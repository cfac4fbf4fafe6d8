"""Tell from a game's first photo whether its deck is one that is already known."""

from collections.abc import Callable, Sequence

import numpy as np

from companion.arrays import Array
from companion.game.tiles import HAND, TRAITS
from companion.vision.appearance.candidates import examine, likeliest, reader_for
from companion.vision.appearance.embeddings import angles_for, embed, embed_turned
from companion.vision.appearance.matcher import matched, same_expression
from companion.vision.appearance.reader import GOOD_FIT
from companion.vision.crops import shrunk
from companion.vision.decide.table import read_table
from companion.vision.decide.turn import read_turn
from companion.vision.deck import Deck
from companion.vision.geometry.poses import poses_of
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.reading import Reading

# Taking another deck for a known one spoils the game, and failing to know a deck only means learning it again.
LEAST_LIKENESS, USUAL_LIKENESS = 0.85, 0.93
SAME_BOX, SURELY_SAME = 1.5, 5.0  # log odds; the second is of a colour, and outweighs a poorly sampled swatch
SHORTLIST = 3  # decks

Decks = Callable[[], Sequence[Deck]]


def read_with_any(photo: Photo, deck: Deck, known: Known, decks: Decks) -> tuple[Deck, Reading]:
    """As `read_turn`, but a deck that is still to be learned gives way to a known one that the opening shows."""
    reading = read_turn(photo, deck, known)
    if deck.legend.learning and not known.board and (found := recognised(photo, reading, decks())):
        return found, read_turn(photo, found, known)
    return deck, reading


def read_table_with_any(photo: Photo, deck: Deck, decks: Decks) -> tuple[Deck, Reading]:
    """The same, for `read_table`."""
    reading = read_table(photo, deck)
    if deck.legend.learning and (found := recognised(photo, reading, decks())):
        return found, read_table(photo, found)
    return deck, reading


def recognised(photo: Photo, opening: Reading, decks: Sequence[Deck]) -> Deck | None:
    """`opening` is the photo as read with no deck."""
    if not opening.play or not (whole := [deck for deck in decks if not deck.legend.learning]):
        return None
    poses = poses_of(np.array([opening.corners(tile[:2]) for tile in opening.play]) / photo.scale - 0.5)
    fits = {deck: _fit(photo, poses, deck) for deck in _shortlist(photo.cropper.cut(poses[:HAND]), whole)}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else None


def _shortlist(crops: Array, decks: list[Deck]) -> list[Deck]:
    """By one picture of each expression and colour, since making a reader for every kept deck would take seconds."""
    if len(decks) <= SHORTLIST:
        return decks
    samples = shrunk(np.concatenate([deck.pictures[range(TRAITS), range(TRAITS)] for deck in decks]))
    turned = embed_turned(crops, angles_for(any(deck.legend.shape == "round" for deck in decks)))
    faces = same_expression((turned @ embed(samples).T).max(1))
    by_trait = np.reshape([faces, matched(crops, samples).relit_colour], (-1, len(decks), TRAITS))
    return [decks[index] for index in np.argsort(-by_trait.max(2).sum(0), kind="stable")[:SHORTLIST]]


def _fit(photo: Photo, poses: Array, deck: Deck) -> float:
    """The tiles' mean likeness to the deck's, or 0 if anything tells them apart."""
    reader = reader_for(deck)
    seen = examine(photo, reader, poses, np.ones(len(poses)))
    likeness, (odds, misfits) = seen.likeness.max(1), reader.odds(seen.likeness, seen.measures)
    match = matched(photo.cropper.cut(poses), shrunk(np.array([deck.pictures[likeliest(each)[0]] for each in odds])))
    faces = likeness.min() > LEAST_LIKENESS and likeness.mean() > USUAL_LIKENESS
    # Of an opening, every tile: one colour that the deck lacks would spoil the game.
    same = match.relit_colour.diagonal()
    colours = ((same > SURELY_SAME) | ((same > 0) & (misfits < GOOD_FIT))).mean() >= (1 if len(poses) <= HAND else 0.9)
    return float(likeness.mean()) if faces and colours and match.box.diagonal().mean() > SAME_BOX else 0.0
