"""Draw the sample game that ships with the page. Run as `python -m datasets.sample_game`."""

from pathlib import Path

import numpy as np

from companion.assets import WEB
from companion.game.referee import judge
from companion.game.tiles import Cell, Placed, Tile, by_cell
from companion.vision.deck import PICTURE, Deck, Legend
from datasets.boxes.canvas import SIZE, Canvas
from datasets.boxes.faces import Expression, Illustrator
from datasets.boxes.palettes import INKS
from datasets.decks import DrawnDeck
from datasets.drawing import arc, hsv, rounded_square, to_bytes
from datasets.games import Turn
from datasets.light import Light, as_jpeg
from datasets.photographer import Photographer
from datasets.surfaces import wood

SEED = 2
TABLE = 0  # a seed that gives pale wood
CARD, HEAD = np.array([233.0, 232, 219]), 0.744
PAINTS = np.array([[8.0, 8, 8], [248, 248, 248], [235, 82, 108]])  # ink, white and accent
MANNER = {
    "line": 0.06, "eye_x": 0.386, "eye_y": -0.193, "eye": 0.161, "eye_stretch": 1.332, "mouth_y": 0.344, "mouth": 0.346,
    "bend": 0.175, "eye_whites": False, "nose": False, "glints": False,
}  # fmt: skip
COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")
FACES = [
    Expression("dot", "none", "smile"),
    Expression("dot", "sad", "frown", "tear"),
    Expression("glaring", "angry", "zigzag"),
    Expression("wide", "raised", "gape"),
    Expression("shut", "none", "oh"),
    Expression("wink", "none", "grin"),
]
# Row, column, colour and expression. The fifth play repeats a tile, and the seventh earns FACE EXTRA POINTS.
PLAYS = [
    [(0, 0, 2, 0), (0, 1, 2, 1), (0, 2, 2, 2)],
    [(1, 0, 4, 0), (2, 0, 0, 0)],
    [(-1, 2, 3, 2), (1, 2, 5, 2), (2, 2, 1, 2)],
    [(0, 3, 2, 3), (0, 4, 2, 4)],
    [(-1, 0, 4, 0)],
    [(2, -1, 0, 5), (2, -2, 0, 3)],
    [(0, 5, 2, 5), (1, 5, 3, 5), (2, 5, 4, 5)],
    [(-1, 4, 5, 4), (-2, 4, 1, 4)],
]


def sample_deck(faces: list[Expression] = FACES) -> DrawnDeck:
    illustrator, plates = Illustrator(np.random.default_rng(SEED)), np.zeros((6, 6, SIZE, SIZE, 3), np.uint8)
    vars(illustrator).update(MANNER)
    colours = {name: hsv(*INKS[name][:3]) * 0.9 + 22 for name in COLOURS}
    for colour, expression in np.ndindex(6, 6):
        head = Canvas.of(CARD).part(0, 0, HEAD)
        head.stroke(arc(0, 0, 1, 1), PAINTS[0], 0.22)
        head.fill(arc(0, 0, 1, 1), colours[COLOURS[colour]])
        layers = illustrator.draw(faces[expression], SIZE, HEAD) / 255
        plates[colour, expression] = to_bytes(
            head.pixels * (1 - layers.sum(2, keepdims=True)).clip(0) + layers @ PAINTS
        )
    return DrawnDeck(
        "head", colours, plates, rounded_square(0.12), False, 0.06, CARD * 0.92, np.array([161, 142, 193]), 0.2
    )


def sample_turns() -> list[Turn]:
    board: dict[Cell, Tile] = {}
    turns = []
    for placed in PLAYS:
        play = by_cell(Placed(*tile) for tile in placed)
        turns.append(Turn(board, play, judge(board, play)))
        board = board | play if turns[-1].verdict.legal else board
    return turns


def write(folder: Path) -> None:
    rng, deck = np.random.default_rng(SEED), sample_deck()
    folder.mkdir(exist_ok=True)
    pictures = np.array([[deck.picture(c, e, PICTURE)[..., :3] for e in range(6)] for c in range(6)])
    (folder / "tiles.deck").write_bytes(Deck(Legend(COLOURS), pictures).to_bytes())
    photographer = Photographer(rng, deck, wood(np.random.default_rng(TABLE)), (1280, 960))
    for number, turn in enumerate(sample_turns(), 1):
        tilt, side = rng.uniform(10, 32), rng.normal(0, 25)
        scene = photographer.photo({**turn.board, **turn.play}, Light(warmth=0.1, noise=1), tilt, side, clutter=True)
        (folder / f"turn-{number}.jpg").write_bytes(as_jpeg(scene.photo, 75))


if __name__ == "__main__":
    write(WEB / "sample")
