"""Render tiles on a table, and say exactly where each face is in the picture."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from datasets import surfaces
from datasets.boxes.canvas import SIZE
from datasets.camera import Camera
from datasets.clutter import draw_hand, draw_thing
from datasets.decks import DrawnDeck
from datasets.drawing import SQUARE, Array, fill, stroke, to_bytes, turned
from datasets.light import Light, expose

MOST_EDGE_ON = 0.3  # a face thinner than this share of its length cannot be read, so it gets no label


@dataclass(frozen=True)
class Piece:
    """A tile somewhere on the table."""

    x: float
    y: float
    angle: float  # radians
    colour: int
    expression: int
    face_up: bool = True
    lean: float = 0  # radians up from flat, for a tile in a rack


@dataclass
class Table:
    deck: DrawnDeck
    surface: Array
    pieces: list[Piece]
    surface_angle: float = 0
    things: list[tuple[int, Array]] = field(default_factory=list)  # the seed and place of each cup or pencil
    hand: Array | None = None


@dataclass(frozen=True)
class Scene:
    photo: Array
    corners: dict[Piece, Array]  # of each face that shows, clockwise from its own top left


def _raised(piece: Piece, shape: Array, lift: float) -> tuple[Array, Array]:
    """Where a shape on the tile, that far out from its back, is: its place on the table, and its height."""
    x, y = shape.T / 2
    cos, sin = np.cos(piece.lean), np.sin(piece.lean)
    place = turned(np.stack([x, y * cos + lift * sin], 1), piece.angle) + np.array([piece.x, piece.y])
    return place, (0.5 - y) * sin + lift * cos


def render(rng: Generator, table: Table, camera: Camera, light: Light, room: Generator | None = None) -> Scene:
    """`room` places the patches of light and shade, so that they can stay put from one scene to the next."""
    deck, size = table.deck, np.array([camera.width, camera.height])
    image = _bare_table(table, camera)
    gloss = np.full(image.shape[:2], 255 * rng.uniform(0, 0.5), np.uint8)
    for seed, at in table.things:
        draw_thing(np.random.default_rng(seed), image, camera, at)
    faces = {piece: camera.project(*_raised(piece, SQUARE, deck.thickness)) for piece in table.pieces}
    shown = [piece for piece, face in faces.items() if _in_view(face, size)]
    image = _with_shadows(rng, image, shown, deck, camera)
    rims = {piece: camera.project(*_raised(piece, deck.outline, deck.thickness)) for piece in shown}
    seam = rng.uniform(0.35, 1.3)
    for layer in ([p for p in shown if not p.lean], [p for p in shown if p.lean]):
        for piece in layer:
            base = camera.project(*_raised(piece, deck.outline, 0))
            wall = cv2.convexHull(np.concatenate([base, rims[piece]]).astype(np.float32))[:, 0]
            fill(image, wall, deck.wall * rng.uniform(0.85, 1))
        for piece in layer:
            if piece.face_up and _area(faces[piece]) > 0:
                _print_face(image, deck, piece, faces[piece], rng.uniform(0.94, 1.03))
            else:
                fill(image, rims[piece], deck.back)
            if seam < 0.7 and camera.tile_pixels > 28:
                stroke(image, rims[piece], deck.wall * seam * 1.4, 1, closed=True)
            fill(gloss, rims[piece], 255 * deck.gloss * rng.uniform(0.8, 1))
    hidden = np.zeros_like(gloss) if table.hand is None else draw_hand(rng, image, camera, table.hand)
    labels = {piece: faces[piece] for piece in shown if piece.face_up and _readable(faces[piece], hidden)}
    return Scene(expose(room or rng, image, gloss, light), labels)


def _area(corners: Array) -> float:
    return float(cv2.contourArea(corners.astype(np.float32), oriented=True))


def _in_view(corners: Array, size: Array) -> bool:
    near = np.ptp(corners, axis=0).max() < size.max()
    return bool(near and (corners.max(0) > -8).all() and (corners.min(0) < size + 8).all())


def _readable(corners: Array, hidden: Array) -> bool:
    x, y = np.floor(corners.mean(0)).astype(int)
    if not (0 <= y < hidden.shape[0] and 0 <= x < hidden.shape[1]) or hidden[y, x]:
        return False
    long, short = np.linalg.svd(corners - corners.mean(0), compute_uv=False)
    return bool(_area(corners) > 40 and short > MOST_EDGE_ON * long)


def _bare_table(table: Table, camera: Camera) -> Array:
    surface, scale = table.surface, float(surfaces.PIXELS_PER_TILE)
    while scale > 1.6 * camera.tile_pixels:
        surface, scale = cv2.pyrDown(surface), scale / 2
    to_table = np.eye(3)
    to_table[:2, :2] = turned(np.eye(2), table.surface_angle).T / scale
    to_table[:2, 2] = to_table[:2, :2] @ np.full(2, -len(surface) / 2) + 0.5
    warp = camera.matrix[:, [0, 1, 3]] @ to_table
    return cv2.warpPerspective(surface, warp, (camera.width, camera.height), borderMode=cv2.BORDER_WRAP)


def _with_shadows(rng: Generator, image: Array, pieces: list[Piece], deck: DrawnDeck, camera: Camera) -> Array:
    shadows, slant = np.zeros(image.shape[:2], np.uint8), rng.normal(0, 0.6, 2)
    for piece in pieces:
        place, height = _raised(piece, deck.outline, deck.thickness)
        fill(shadows, camera.project(place + np.outer(height, slant)), 255)
    soft = cv2.blur(shadows, (1 + 2 * int(camera.tile_pixels * rng.uniform(0.01, 0.08)),) * 2)
    lit = 255 - cv2.convertScaleAbs(soft, alpha=rng.uniform(0.05, 0.55))
    return cv2.multiply(image, cv2.merge([lit] * 3), scale=1 / 255)


def _print_face(image: Array, deck: DrawnDeck, piece: Piece, corners: Array, brightness: float) -> None:
    left, top = np.maximum(np.floor(corners.min(0)).astype(int) - 1, 0)
    right, bottom = np.maximum(np.ceil(corners.max(0)).astype(int) + 2, 0)
    patch = image[top:bottom, left:right]
    if not patch.size:
        return
    # Shrinking first keeps thin lines from breaking up.
    size = min(SIZE, 8 * int(np.sqrt(_area(corners)) / 7 + 1))
    source = (SQUARE + 1) * size / 2 - 0.5
    warp = cv2.getPerspectiveTransform(source.astype(np.float32), (corners - (left, top)).astype(np.float32))
    picture = deck.picture(piece.colour, piece.expression, size)
    face = cv2.warpPerspective(picture[..., :3], warp, patch.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpPerspective(picture[..., 3], warp, patch.shape[1::-1])[..., None] / np.float32(255)
    patch[:] = to_bytes(patch + cover * (face * np.float32(brightness) - patch))
