"""The tiles of a deck that a photo shows, with no board in mind."""

from dataclasses import dataclass

from companion.game.tiles import Tile
from companion.vision.appearance.candidates import find_candidates, likeliest, original_corners
from companion.vision.deck import Deck
from companion.vision.geometry.poses import steps_between
from companion.vision.photo import Photo

WORTH_NAMING = 0.8  # the chance that a name is right


@dataclass(frozen=True)
class Detection:
    corners: list[list[float]]  # in pixels of the upright original
    colour: str
    expression: str
    confidence: float


def detect(photo: Photo, deck: Deck) -> list[Detection]:
    """Every tile of the deck that lies face up in the photo, on the board or not."""
    photo, reader, seen = find_candidates(photo, deck)
    seen = seen.tiles()
    found = []
    for corners, odds, presence in zip(
        original_corners(photo, seen.poses), seen.odds(reader), seen.presence, strict=True
    ):
        colour, expression = likeliest(odds)[0]
        names = deck.legend.colours[colour], deck.legend.expressions[expression]
        found.append(Detection(corners, *names, float(odds.max() * presence)))
    return found


def tile_at_middle(photo: Photo, deck: Deck) -> Tile | None:
    """The one that a camera points at, if it is clear which."""
    photo, reader, seen = find_candidates(photo, deck)
    if not deck.legend.pictured or not len(seen := seen.tiles()):
        return None
    steps = steps_between(seen.poses, photo.size[None] / 2)[:, 0]
    odds = seen.odds(reader)[steps.argmin()]
    return likeliest(odds)[0] if steps.min() < 1 and odds.max() > WORTH_NAMING else None
