"""The picture that is kept of a turn, and where its cells lie."""

from dataclasses import dataclass

import numpy as np

from companion.vision.photo import Photo, decode
from companion.vision.reading import Outline


@dataclass(frozen=True)
class Layout:
    """Where the kept picture and the cells lie, in pixels of the original."""

    box: tuple[float, float, float, float]  # left, top, width, height
    outlines: tuple[Outline, ...]


@dataclass(frozen=True)
class KeptPhoto:
    jpeg: bytes
    layout: Layout

    def opened(self) -> tuple[Photo, list[Outline]]:
        """With its cells in its own pixels."""
        photo, box = decode(self.jpeg), self.layout.box
        origin, zoom = np.array(box[:2]), photo.size / box[2:]
        return photo, [Outline(each.cell, ((each.corners - origin) * zoom).tolist()) for each in self.layout.outlines]
