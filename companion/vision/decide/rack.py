"""Read a player's own tiles. No rule of the game backs a rack, so each face must be clear by itself."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from companion.arrays import Array
from companion.game.tiles import COPIES, HAND, Tile
from companion.vision.appearance.candidates import Candidates, examine, find_candidates, likeliest
from companion.vision.appearance.reader import Reader
from companion.vision.decide.cell_map import GLANCES
from companion.vision.decide.rack_faces import odds_while_learning
from companion.vision.deck import PICTURE, Deck
from companion.vision.detection.outlines import CLEAR_OUTLINE, LIKELY
from companion.vision.detection.squarer import HOPELESS, square
from companion.vision.geometry.poses import corners_of, moved, rotations, steps_between
from companion.vision.geometry.racks import free_places, nearest_rack
from companion.vision.photo import Photo, as_jpeg
from companion.vision.quality import flaw
from companion.vision.reading import Advice

OPTIONS = 3
SURE_FACE = 0.98
SURELY_A_TILE = 0.9
SHOWING = 0.7  # of a tile's width: a place is in the photo if this much of its middle is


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
    photo, reader, everything = find_candidates(photo, deck)
    seen = everything.tiles()
    if not len(seen):
        return RackReading(advice=flaw(photo, everything.poses[everything.tileness > LIKELY]))
    rack = nearest_rack(seen.poses, photo.size)
    for _ in range(HAND - len(rack.rows)):
        if not len(missed := _missed(photo, reader, everything, seen, rack.rows)):
            break
        seen += missed
        rack = nearest_rack(seen.poses, photo.size)
    own = seen[rack.rows]
    ends, holes = free_places(own.poses)
    is_cut = not _in_sight(photo, ends).all()
    is_all = len(own) == held if held else len(own) == HAND or not (is_cut or len(holes))
    advice = flaw(photo, own.poses) or ("cut_off" if is_cut and not is_all else None)
    return RackReading(tuple(_named(photo, reader, deck, own, laid)), rack.is_apart and is_all, advice)


def _missed(photo: Photo, reader: Reader, everything: Candidates, seen: Candidates, rows: list[int]) -> Candidates:
    """The likeliest tile at an end of the row, or in a hole: one that the finder missed, or whose face is spoilt."""
    places = np.concatenate(free_places(seen.poses[rows]))
    places = places[_in_sight(photo, places)]
    squared = square(photo, places)
    squared = squared.only(np.flatnonzero(squared.tileness > HOPELESS).tolist())
    found = everything + examine(photo, reader, squared.poses, squared.tileness)
    centres = found.poses[..., 2]
    is_placed = (steps_between(places, centres) < 0.5).any(0) & (steps_between(seen.poses, centres) > 0.7).all(0)
    found = found[is_placed & ((found.presence > LIKELY / 2) | (found.tileness > CLEAR_OUTLINE))]
    return found[np.argsort(-found.presence)[:1]]


def _named(photo: Photo, reader: Reader, deck: Deck, own: Candidates, laid: Collection[Tile]) -> list[RackTile]:
    glances = reader.read(photo, np.concatenate([moved(own.poses, warp) for warp in GLANCES]))
    own = Candidates(
        own.poses, own.tileness, *(part.reshape(-1, len(own), *part.shape[1:]).mean(0) for part in glances)
    )
    odds = own.odds(reader)
    if deck.legend.learning:
        odds = odds_while_learning(photo.cropper.cut(own.poses), deck, reader.is_round, laid)
    tiles = [likeliest(each)[0] for each in odds]
    is_clear = (odds.max((1, 2)) > SURE_FACE) & (own.presence > SURELY_A_TILE) & _in_sight(photo, own.poses)
    is_clear &= [[*laid, *tiles].count(tile) <= COPIES for tile in tiles]
    faces = photo.cropper.cut(_as_seen(own.poses), size=PICTURE)
    return [
        RackTile(tile, as_jpeg(face, 80), () if clear else tuple(likeliest(each, OPTIONS)))
        for tile, face, clear, each in zip(tiles, faces, is_clear, odds, strict=True)
    ]


def _as_seen(poses: Array) -> Array:
    """Each pose turned by quarters, so that its crop is the way up that the player sees it."""
    angles = np.arctan2(poses[:, 1, 0], poses[:, 0, 0])
    return moved(poses, rotations(-np.round(angles / (np.pi / 2)) * np.pi / 2))


def _in_sight(photo: Photo, poses: Array) -> Array:
    corners = corners_of(poses * (SHOWING, SHOWING, 1))
    return np.asarray(((corners >= 0) & (corners < photo.size)).all((1, 2)))
