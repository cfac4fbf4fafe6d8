"""Read a player's own tiles. No rule of the game backs a rack, so each face must be clear by itself."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from companion.arrays import Array
from companion.game.tiles import COPIES, HAND, Tile
from companion.vision.decide.cell_map import SURELY_THERE
from companion.vision.decide.doubts import RISK
from companion.vision.deck import PICTURE, Deck
from companion.vision.detection.cover import cover
from companion.vision.detection.outlines import CLEAR_OUTLINE, LIKELY
from companion.vision.detection.squarer import HOPELESS, square
from companion.vision.faces.naming import namings
from companion.vision.geometry.poses import moved, rotations, steps_between
from companion.vision.geometry.racks import free_places, nearest_rack
from companion.vision.photo import Photo, as_jpeg
from companion.vision.quality import flaw
from companion.vision.reading import OPTIONS, Advice
from companion.vision.sighting import Sighting, likeliest, sight


@dataclass(frozen=True)
class RackTile:
    tile: Tile  # the best guess
    jpeg: bytes  # its face, as photographed
    options: tuple[Tile, ...] = ()  # if it is in doubt: the likeliest first


@dataclass(frozen=True)
class RackReading:
    tiles: tuple[RackTile, ...] = ()  # from left to right
    is_whole: bool = False  # these are surely the player's tiles, and all of them
    advice: Advice | None = None

    @property
    def sure(self) -> bool:
        return self.is_whole and not any(each.options for each in self.tiles)


def read_rack(photo: Photo, deck: Deck, laid: Collection[Tile] = (), held: int | None = None) -> RackReading:
    """`laid` are the board's tiles, and `held` is how many the player should have, where a game says so."""
    everything = sight(photo, deck)
    photo, seen = everything.photo, everything.tiles()
    if not len(seen):
        return RackReading(advice=flaw(photo, everything.poses[everything.tileness > LIKELY]))
    rack = nearest_rack(seen.poses, photo.size)
    for _ in range(HAND - len(rack.rows)):
        if not len(missed := _missed(everything, seen, rack.rows)):
            break
        seen = seen.plus(missed.poses, missed.tileness)
        rack = nearest_rack(seen.poses, photo.size)
    poses = seen.poses[rack.rows]
    ends, holes = free_places(poses)
    is_cut = not photo.shows(ends).all()
    is_covered = not is_cut and (cover(photo, ends) > 0).any()
    is_all = len(poses) == held if held else len(poses) == HAND or not (is_cut or is_covered or len(holes))
    advice = flaw(photo, poses) or ("cut_off" if is_cut and not is_all else None)
    return RackReading(tuple(_named(seen.studied(rack.rows), rack.rows, laid)), rack.is_apart and is_all, advice)


def _missed(everything: Sighting, seen: Sighting, rows: list[int]) -> Sighting:
    """The likeliest tile at an end of the row, or in a hole: one that the finder missed, or whose face is spoilt."""
    places = np.concatenate(free_places(seen.poses[rows]))
    places = places[seen.photo.shows(places)]
    squared = square(seen.photo, places)
    found = everything.plus(*squared.only(squared.tileness > HOPELESS)[:2])
    centres = found.poses[..., 2]
    is_placed = (steps_between(places, centres) < 0.5).any(0) & (steps_between(seen.poses, centres) > 0.7).all(0)
    likely = np.flatnonzero(is_placed & ((found.presence > LIKELY / 2) | (found.tileness > CLEAR_OUTLINE)))
    return found[likely[np.argsort(-found.presence[likely])[:1]]]


def _named(seen: Sighting, rows: list[int], laid: Collection[Tile]) -> list[RackTile]:
    """A colour or an expression that the game has not shown yet takes a free number."""
    values = np.vstack([np.full((len(seen), 2), -1), seen.reader.names]).T
    colours, expressions = (
        namings(odds, known, [np.array([row]) for row in rows]).of_each()[rows]
        for odds, known in zip(seen.comparison.odds, values, strict=True)
    )
    odds, poses = colours[:, :, None] * expressions[:, None], seen.poses[rows]
    tiles = [likeliest(each)[0] for each in odds]
    is_clear = (odds.max((1, 2)) > 1 - RISK) & (seen.presence[rows] > SURELY_THERE) & seen.photo.shows(poses)
    is_clear &= [[*laid, *tiles].count(tile) <= COPIES for tile in tiles]
    faces = seen.photo.cropper.cut(_as_seen(poses), size=PICTURE)
    return [
        RackTile(tile, as_jpeg(face, 80), () if clear else tuple(likeliest(each, OPTIONS)))
        for tile, face, clear, each in zip(tiles, faces, is_clear, odds, strict=True)
    ]


def _as_seen(poses: Array) -> Array:
    """Each pose turned by quarters, so that its crop is the way up that the player sees it."""
    angles = np.arctan2(poses[:, 1, 0], poses[:, 0, 0])
    return moved(poses, rotations(-np.round(angles / (np.pi / 2)) * np.pi / 2))
