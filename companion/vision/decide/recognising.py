"""Tell from a game's first photo whether its deck is one that is already known, and keep checking that it is."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from companion.arrays import Array
from companion.game.tiles import HAND, TRAITS, Cell
from companion.problems import Unread
from companion.vision.crops import FACE, shrunk
from companion.vision.decide.table import table_in
from companion.vision.decide.turn import turn_in
from companion.vision.deck import Deck, blank_deck
from companion.vision.faces.reader import compared, encoded
from companion.vision.faces.turning import sameness
from companion.vision.geometry.poses import steps_between
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.quality import FULL, flaw
from companion.vision.reading import Reading
from companion.vision.sighting import Sighting, likeliest, sight

# Log odds that a tile is one of a deck's. Failing to know a deck only means learning it again.
OURS, NOT_OURS = 2.0, -3.0
ONE_PRINT = 0.8  # sameness; nine rendered openings in ten have more with their own deck, and one in eight with its like
CLIPPED = 0.05  # of a tile's pixels
SHORTLIST = 3  # decks

Decks = Callable[[], Sequence[Deck]]


def read_with_any(
    photo: Photo, deck: Deck, known: Known, decks: Decks, earlier: Callable[[], Mapping[Cell, Array]] = dict
) -> tuple[Deck, Reading]:
    """As `read_turn`, with the deck to use from now on.

    One that is still to be learned gives way to a known one that the opening shows. A whole one that the board has
    outgrown gives way to learning, and the reading then renames the old tiles.
    """
    seen = replace(sight(photo, deck), earlier=earlier)
    if known.board and not deck.legend.learning and (reading := _of_another_box(seen, known)):
        return blank_deck(), reading
    reading = turn_in(seen, known)
    if deck.legend.learning and not known.board and (found := _recognised(seen, reading, decks())):
        return found, turn_in(_seen_with(seen, found), known)
    return deck, reading


def read_table_with_any(photo: Photo, deck: Deck, decks: Decks) -> tuple[Deck, Reading]:
    """The same, for `read_table`."""
    reading = table_in(seen := sight(photo, deck))
    if deck.legend.learning and (found := _recognised(seen, reading, decks())):
        return found, table_in(_seen_with(seen, found))
    return deck, reading


def _seen_with(seen: Sighting, deck: Deck) -> Sighting:
    return replace(seen.with_deck(deck), is_round=deck.legend.shape == "round")


def _kinship(seen: Sighting) -> Array:
    """(things,): log odds that each is of the deck's box, and has one of its colours and one of its expressions."""
    return np.asarray(np.minimum(seen.comparison.belongs, seen.fits.max(2).min(0)))


def _rows_of(seen: Sighting, reading: Reading, cells: list[Cell]) -> list[int]:
    poses = seen.photo.poses_of([reading.corners(cell) for cell in cells])
    steps = steps_between(poses, seen.poses[..., 2])
    return [int(row) for row in steps.argmin(1)[steps.min(1) < 0.5]]


def _recognised(seen: Sighting, opening: Reading, decks: Sequence[Deck]) -> Deck | None:
    """Of an opening, every tile must fit: one colour that the deck lacks would spoil the game."""
    whole = [deck for deck in decks if not deck.legend.learning]
    if not whole or not (rows := _rows_of(seen, opening, [tile[:2] for tile in opening.play])):
        return None
    tiles = seen[rows].studied(slice(HAND))
    if len(whole) > SHORTLIST:
        # By one picture of each expression and colour, since remembering every kept deck would take a second.
        samples = encoded(shrunk(np.concatenate([deck.pictures[range(TRAITS), range(TRAITS)] for deck in whole]), FACE))
        photos = np.repeat([1, 0], [len(tiles.tokens[:HAND]), TRAITS])
        found = [compared(np.vstack([tiles.tokens[:HAND], own]), photos) for own in np.split(samples, len(whole))]
        merits = [each.belongs.sum() + each.odds[:, :-TRAITS, -TRAITS:].max(2).sum() for each in found]
        whole = [whole[index] for index in np.argsort(np.negative(merits), kind="stable")[:SHORTLIST]]
    kinships = {deck: np.sort(_kinship(tiles.with_deck(deck)))[len(rows) // 10 :] for deck in whole}
    best = max(whole, key=lambda deck: (kinships[deck][0] > OURS, kinships[deck].sum()))
    # The reader takes one smile for another however they are drawn, which makes two boxes too alike.
    pictures = np.array([best.pictures[likeliest(odds)[0]] for odds in tiles.with_deck(best).odds])
    is_one_print = (
        sameness(seen.photo.cropper.cut(tiles.poses), pictures, best.legend.shape == "round").mean() > ONE_PRINT
    )
    return best if kinships[best][0] > OURS and is_one_print else None


def _of_another_box(seen: Sighting, known: Known) -> Reading | None:
    """The reading with no deck, if in a clear photo it finds tiles on the board that are plainly none of the deck's."""
    strange = (_kinship(seen) < NOT_OURS) & (seen.outline > -NOT_OURS)
    if not strange.any() or seen.deck.model:
        return None
    afresh = seen.with_deck(blank_deck())
    if not (strange & (afresh.comparison.belongs > OURS)).any() or flaw(seen.photo, afresh.tiles().poses):
        return None
    with suppress(Unread):
        reading = turn_in(afresh, replace(known, guessed=known.board.keys(), vouched_for=(), suspects=()))
        rows = _rows_of(seen, reading, [*known.board, *(tile[:2] for tile in reading.play)])
        tiles = seen[rows].studied()
        # Too much light changes a tile's colour. One odd tile may be stained; if it is of another box, more will come.
        is_clipped = (seen.photo.cropper.cut(tiles.poses) >= FULL).any(3).mean((1, 2)) > CLIPPED
        kinship = np.where(is_clipped, tiles.fits[1].max(1), _kinship(tiles))
        if reading.advice != "covered" and (kinship < NOT_OURS).sum() > 1:
            return reading
    return None
