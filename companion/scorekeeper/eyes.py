"""What a scorekeeper sees with: a deck that it may still be learning, and the pictures that it keeps."""

import secrets
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from companion.arrays import Array
from companion.game.tiles import Cell, Tiles
from companion.problems import Problem
from companion.scorekeeper.kept_photos import KeptPhoto, Layout
from companion.vision.board_pictures import board_picture
from companion.vision.decide.recognising import read_with_any
from companion.vision.deck import Deck
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.reading import Outline, Reading
from companion.vision.teaching.learning import finished, learned

PHOTOS_HELD = 8  # only the latest is looked at again


class Eyes:
    def __init__(
        self,
        deck: Deck,
        others: Callable[[], Sequence[Deck]] = tuple,
        stored: Callable[[str], KeptPhoto | None] = lambda _name: None,
    ) -> None:
        """A deck that is still to be learned gives way to any of `others` that the opening shows."""
        self.deck, self._others, self._stored = deck, others, stored
        self.photos: dict[str, KeptPhoto] = {}  # taken or changed, and not stored yet

    def read(self, photo: Photo, known: Known) -> Reading:
        self.deck, reading = read_with_any(photo, self.deck, known, self._others, lambda: self._faces_in(known.photo))
        return reading

    def _faces_in(self, name: str | None) -> dict[Cell, Array]:
        with suppress(Problem):
            if kept := self.kept(name):
                photo, outlines = kept.opened()
                crops = photo.cropper.cut(photo.poses_of([each.corners for each in outlines]))
                return dict(zip((each.cell for each in outlines), crops, strict=True))
        return {}

    def keep(self, photo: Photo, reading: Reading, board: Collection[Cell]) -> str | None:
        if not reading.outlines:
            return None
        jpeg, box = board_picture(photo, reading, board)
        self.photos = dict(list(self.photos.items())[-PHOTOS_HELD:])
        self.photos[name := secrets.token_hex(6)] = KeptPhoto(jpeg, Layout(box, reading.outlines))
        return name

    def kept(self, name: str | None) -> KeptPhoto | None:
        return self.photos.get(name) or self._stored(name) if name else None

    def move_outlines(self, name: str | None, outlines: tuple[Outline, ...]) -> None:
        """For when the table chose a rival reading, whose cells lie elsewhere."""
        if name and (kept := self.kept(name)):
            self.photos[name] = replace(kept, layout=replace(kept.layout, outlines=outlines))

    def learn(self, photo: Photo, outlines: Sequence[Outline], before: Tiles, table: Tiles) -> None:
        self.deck = learned(self.deck, photo, outlines, table, before)

    def learn_again(self, name: str | None, before: Tiles, table: Tiles) -> None:
        """After the players changed a tile. If the picture is lost, the next photo serves as well."""
        with suppress(Problem):
            if self.deck.legend.learning and table != before and (kept := self.kept(name)):
                self.learn(*kept.opened(), before, table)

    def finish(self) -> None:
        self.deck = finished(self.deck)
