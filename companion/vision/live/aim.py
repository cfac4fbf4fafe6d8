"""What a propped-up camera can see, for whoever aims it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from companion.arrays import Array
from companion.game.referee import HouseRules, judge
from companion.game.tiles import Tiles, by_cell
from companion.vision.detection.outlines import CLEAR_OUTLINE, outlines
from companion.vision.geometry.poses import corners_of, poses_of, sizes_of
from companion.vision.overlays import NEW
from companion.vision.photo import Photo
from companion.vision.quality import flaw
from companion.vision.reading import Corners, Reading

SMALL = 30  # pixels a tile, below which questions become common
ROOM = 1.2  # tile sides between the board and the picture's edge: enough for the next tile
WHOLE_GAME = 14  # tiles across and down that a picture should hold
# How far from the middle an opening may lie, as a share of the way to the edge: if it is a legal line, and if not.
LINE_REACH, OTHER_REACH = 0.75, 0.4
LOW, FLAT = 0.55, 0.45  # a face's width over its length: seen from too low a place, and standing in a rack

Way = Literal["left", "up", "right", "down", "back"]  # in the picture
Flaw = Literal["small", "low", "dark", "blurred"]
Trouble = Way | Flaw | Literal["no_board", "covered", "unsteady"]
SIDES: tuple[Way, ...] = "left", "up", "right", "down"


@dataclass(frozen=True)
class Aim:
    outlines: tuple[Corners, ...] = ()  # as shares of the picture's width and height
    flaw: Flaw | None = None
    way: Way | None = None  # to move the camera, since the board is near the picture's edge
    lacks_board: bool = False
    room: tuple[int, int] | None = None  # tiles that would fit across and down

    @property
    def warning(self) -> Trouble | None:
        return self.flaw or self.way or ("no_board" if self.lacks_board else None)

    @property
    def holds_a_game(self) -> bool:
        return bool(self.room and min(self.room) >= WHOLE_GAME)

    def drawn_on(self, picture: Array) -> Array:
        from companion.backends.native import drawing  # for a laptop's own camera; a phone draws for itself

        drawing.outline(picture, np.reshape(self.outlines, (-1, 4, 2)) * picture.shape[1::-1], NEW, 2)
        return picture


def aim(photo: Photo, reading: Reading | None, board: Tiles) -> Aim:
    if reading:
        table = {*board, *by_cell(reading.play)}
        on_board = np.reshape([each.corners for each in reading.outlines if each.cell in table], (-1, 4, 2))
        corners, poses = np.concatenate([on_board, np.reshape(reading.loose, (-1, 4, 2))]), poses_of(on_board)
    else:
        found = outlines(photo)[1]
        corners = corners_of(poses := found.poses[found.tileness > CLEAR_OUTLINE])
    # Racks and spares lie further out, and some of those stand up.
    off_middle = np.abs(poses[..., 2] / photo.size * 2 - 1).max(1)
    middle = poses[np.argsort(off_middle)[: int((off_middle < LINE_REACH).any())]]
    return Aim(
        tuple((corners / photo.size).round(4).tolist()),
        _flaw(photo, poses, reading) or ("low" if len(middle) and _flatness(middle) < LOW else None),
        _way(photo, poses) if reading and len(poses) else None,
        bool(board and not reading),
        _room(photo, middle[0]) if len(middle) else None,
    )


def _flaw(photo: Photo, poses: Array, reading: Reading | None) -> Flaw | None:
    if len(poses) and np.median(sizes_of(poses)) < SMALL:
        return "small"
    if not (reading and reading.sure) and (fault := flaw(photo, poses)) in ("dark", "blurred"):
        return fault
    return None


def _way(photo: Photo, poses: Array) -> Way | None:
    wanted = corners_of(poses * (1 + 2 * ROOM, 1 + 2 * ROOM, 1)).reshape(-1, 2)
    spare = np.concatenate([wanted.min(0), photo.size - wanted.max(0)])  # pixels, at each of the sides
    if spare.min() >= 0:
        return None
    # Turning the camera helps only if the far side has a tile or two to give.
    return SIDES[spare.argmin()] if (spare[:2] + spare[2:]).min() > 2 * np.median(sizes_of(poses)) else "back"


def _room(photo: Photo, middle: Array) -> tuple[int, int]:
    """By the tile nearest the middle. A tilted view holds more at its far side, and as many fewer at its near one."""
    across, down = photo.size * np.hypot(*np.linalg.inv(middle[:, :2]))
    return int(across), int(down)


def _flatness(poses: Array) -> float:
    long, short = np.linalg.svd(poses[..., :2], compute_uv=False).mean(0)
    return float(short / long)


def is_an_opening(photo: Photo, reading: Reading, rules: HouseRules) -> bool:
    """Nobody chose this moment for a photo, so racks and spares may be all that it shows."""
    if not (play := by_cell(reading.play)) or (len(play) == 1 and not reading.sure):
        return False
    poses = poses_of(np.array([reading.corners(cell) for cell in play]))
    reach = LINE_REACH if len(play) > 1 and judge({}, play, rules).legal else OTHER_REACH
    return bool(_flatness(poses) > FLAT and np.abs(poses[..., 2].mean(0) / photo.size * 2 - 1).max() < reach)
