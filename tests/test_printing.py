"""The print-and-play deck: printed, cut up, laid on a table and read."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.game.tiles import EVERY_TILE
from companion.printing.artwork import COLOURS, drawn_deck
from companion.printing.printed import EXPRESSIONS, printed_deck
from companion.printing.sheets import PAPERS, SIDE, tile_corner
from datasets.drawing import rounded_square
from datasets.games import random_game
from datasets.light import Light, as_jpeg
from datasets.photographer import Photographer
from datasets.sample_game import sample_deck
from datasets.surfaces import wood
from tests.support.commands import answers, run

PIXELS = 128
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
SIGHT = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def cut_up(page, paper):
    scale = PIXELS / SIDE
    sheet = np.asarray(page.render(scale).to_pil().convert("RGB"))
    corners = {tile: np.round(np.multiply(tile_corner(paper, tile), scale)).astype(int) for tile in EVERY_TILE}
    return {tile: sheet[-y - PIXELS : -y, x : x + PIXELS] for tile, (x, y) in corners.items()}


def on_card(pieces):
    # Home printers give duller colours than the file holds.
    dull = {
        tile: (face * 0.8 + face.mean(2, keepdims=True) * 0.1 + 14).astype(np.uint8) for tile, face in pieces.items()
    }
    return replace(sample_deck(), plates=dull, outline=rounded_square(0.02), thickness=0.03)


@pytest.mark.parametrize(("paper", "language", "word"), [("a4", "en", "Racks"), ("letter", "es", "Atriles")])
def test_the_printed_pieces_are_read_with_no_teaching(paper, language, word, tmp_path):
    assert run("print", "--paper", paper, "--language", language, "--out", tmp_path / "deck.pdf").exit_code == 0
    pages = list(pypdfium2.PdfDocument(tmp_path / "deck.pdf"))
    assert [page.get_size() for page in pages] == [pytest.approx(PAPERS[paper], abs=0.01)] * 6
    assert word in pages[3].get_textpage().get_text_range()
    assert "FACE EXTRA" in pages[5].get_textpage().get_text_range()
    copies = [cut_up(page, paper) for page in pages[:3]]
    assert all((copy[tile] == copies[0][tile]).all() for copy in copies for tile in EVERY_TILE)
    rng = np.random.default_rng([3, len(paper)])
    photographer, turns = (
        Photographer(rng, on_card(copies[0]), wood(rng), (1200, 900)),
        list(random_game(rng, 0.2))[:12],
    )
    for number, turn in enumerate(turns):
        scene = photographer.photo(turn.board | turn.play, Light(warmth=0.25), 25, 50 * number, clutter=True)
        (tmp_path / f"{number}.jpg").write_bytes(as_jpeg(scene.photo, 85))
    for turn, read in zip(turns, answers("score", tmp_path / "*.jpg"), strict=True):
        names = sorted(
            (list(COLOURS)[colour], list(EXPRESSIONS)[expression]) for colour, expression in turn.play.values()
        )
        assert sorted((tile["colour"], tile["expression"]) for tile in read["tiles"]) == names
        assert (read["points"], read["rules"], read["sure"]) == (
            turn.verdict.points * turn.verdict.legal,
            turn.verdict.rules,
            True,
        )


@pytest.mark.parametrize("sight", SIGHT)
def test_every_two_colours_differ_plainly_for_colour_blind_players(sight):
    linear = (np.array(list(COLOURS.values())) / 255) ** 2.2 @ np.transpose(SIGHT[sight])
    lab = cv2.cvtColor(linear.clip(0, 1).astype(np.float32)[None], cv2.COLOR_LRGB2Lab)[0]
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) > 20


def test_the_shipped_deck_is_the_artwork():
    shipped, drawn = printed_deck(), drawn_deck()
    assert shipped.legend == drawn.legend
    assert np.abs(shipped.pictures.astype(int) - drawn.pictures).mean() < 0.5
