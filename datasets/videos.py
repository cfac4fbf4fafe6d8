"""Films of games from a propped-up camera. A frame is drawn only when it is asked for, and at the size asked for."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from companion.game.tiles import Cell, Tile, by_cell
from datasets.camera import Camera
from datasets.clutter import draw_hand
from datasets.decks import DrawnDeck
from datasets.drawing import Array, any_colour, arc, fill, turned
from datasets.light import Light
from datasets.photographer import Photographer
from datasets.rooms import Room
from datasets.scenes import Piece, Scene, Table, render
from datasets.screenplay import RATE, Hand, Screenplay, Still

SEATED, SLEEVE = 18, 16  # tile sides: from the opening to a player, and from a wrist to the shoulder
ROUND_THE_TABLE = {2: (0, 180), 3: (0, 90, 180), 4: (0, 90, 180, 270)}  # degrees
GRAIN = 2.5  # grey levels


class Film:
    def __init__(
        self,
        rng: Generator,
        deck: DrawnDeck,
        surface: Array,
        screenplay: Screenplay,
        size: tuple[int, int],
        room: Room,
        seats: tuple[float, ...] = (),
    ) -> None:
        """`seats` are degrees round the table."""
        self.screenplay, self.room, self.size, self._seed = screenplay, room, size, int(rng.integers(2**31))
        self.photographer = photographer = Photographer(rng, deck, surface, size)
        # In this order now, since each piece's small offset is drawn when it is first asked for.
        for still in dict.fromkeys(still for still, _ in screenplay.moments):
            everything = [photographer.piece(*pair) for pair in by_cell(still.tiles).items()]
        # The opening lies in the middle, with room all round.
        mirrored = [replace(piece, x=-piece.x, y=-piece.y) for piece in everything]
        self._cameras = [photographer.aimed(everything + mirrored, room.tilt, rng.uniform(0, 360), 1.8)]
        for _ in range(3):
            x, y = (camera := self._cameras[-1]).target + rng.normal(0, 0.25, 2)
            self._cameras.append(replace(camera, target=(x, y), roll=camera.roll + rng.normal(0, 2)))
        cluttered = photographer.cluttered(Table(deck, surface, everything, rng.uniform(0, 6.3)))
        self._table = replace(cluttered, pieces=cluttered.pieces[len(everything) :])
        light = Light(warmth=rng.normal(0, 0.08), glare=rng.uniform(0, 0.08), noise=0)
        self._lights = light, replace(light, warmth=rng.uniform(0.25, 0.5), exposure=rng.uniform(0.5, 1.1))
        self._push, first = rng.normal(0, 0.4, 2), rng.uniform(0, 360)
        self._seats = [
            np.radians(first + each + rng.normal(0, 8)) for each in seats or ROUND_THE_TABLE[screenplay.seats]
        ]
        self._grain = rng.normal(0, GRAIN, (size[1] + RATE, size[0], 1)).astype(np.int16).repeat(3, 2)
        self._backdrop = lru_cache(4)(self._shrunk)

    def write(self, path: Path) -> None:
        """A frame that is dropped shows the one before it again."""
        video = cv2.VideoWriter(
            str(path), cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v")), RATE, self.size
        )
        for count in range(len(self.screenplay.moments)):
            if not count or not self.room.drops_frame(count / RATE):
                frame = cv2.cvtColor(self.picture(count / RATE), cv2.COLOR_RGB2BGR)
            video.write(frame)
        video.release()

    def moment(self, time: float) -> tuple[Still, Hand | None]:
        return self.screenplay.moments[min(int(time * RATE + 1e-6), len(self.screenplay.moments) - 1)]

    def picture(self, time: float, shrink: int = 1) -> Array:
        still, hand = self.moment(time)
        picture, camera = self._backdrop(still, shrink).copy(), self._cameras[still.bumps]
        height, width = picture.shape[:2]
        camera = replace(camera, width=width, height=height, tile_pixels=camera.tile_pixels / shrink)
        if self.room.elbow:
            self._draw_elbow(picture, camera, still, time)
        if hand:
            self._draw_hand(picture, camera, still, hand)
        picture = self.room.filmed(picture, time)
        grain = self._grain[round(time * RATE) % RATE :][:height]
        return picture if shrink > 1 else cv2.add(picture, grain, dtype=cv2.CV_8U)

    def pieces(self, still: Still) -> dict[Cell, Piece]:
        x, y = self._push * still.is_pushed
        laid = {cell: self.photographer.piece(cell, tile) for cell, tile in by_cell(still.tiles).items()}
        return {cell: replace(piece, x=piece.x + x, y=piece.y + y) for cell, piece in laid.items()}

    def scene(self, still: Still) -> Scene:
        table = replace(self._table, pieces=[*self._table.pieces, *self.pieces(still).values()])
        rng, room = (np.random.default_rng(self._seed) for _ in range(2))
        return render(rng, table, self._cameras[still.bumps], self._lights[still.is_relit], room)

    def backdrop(self, still: Still) -> Array:
        return self.scene(still).photo

    def _shrunk(self, still: Still, shrink: int) -> Array:
        if shrink == 1:
            return self.backdrop(still)
        return cv2.resize(self._backdrop(still, 1), None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)

    def _place(self, cell: Cell, still: Still) -> Array:
        piece = self.photographer.piece(cell, Tile(0, 0))
        return np.asarray(np.array([piece.x, piece.y]) + self._push * still.is_pushed)

    def _draw_hand(self, picture: Array, camera: Camera, still: Still, hand: Hand) -> None:
        place = self._place(hand.cell, still)
        arm = turned(np.array([SEATED, hand.lean]), self._seats[hand.seat]) - place
        tip, looks = place + arm / np.hypot(*arm) * (hand.distance - 1), np.random.default_rng([self._seed, hand.seat])
        draw_hand(looks, picture, camera, tip, np.arctan2(arm[1], arm[0]), SLEEVE)

    def _draw_elbow(self, picture: Array, camera: Camera, still: Still, time: float) -> None:
        """It lies two or three tiles from the board, and is never quite still."""
        rng, progress = self.room.spell("elbow", time, 60, 60 * self.room.elbow)
        if progress is not None:
            angle = self._seats[rng.integers(len(self._seats))] + rng.normal(0, 0.3)
            way = turned(np.array([1.0, 0]), angle)
            edge = max((float(way @ (piece.x, piece.y)) for piece in self.pieces(still).values()), default=0.0)
            start = edge + rng.uniform(2, 3) + 0.25 * np.sin(time * rng.uniform(0.5, 3))
            arm = turned(arc(5, 0, 5, 1.4), rng.normal(0, 0.4) + 0.03 * np.sin(2 * time)) + np.array([start, 0])
            fill(picture, camera.project(turned(arm, angle), 0.8), any_colour(rng))
