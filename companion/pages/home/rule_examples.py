"""The small boards of the rules page. The referee judges them, so the page cannot disagree with it."""

from companion.game.referee import HouseRules, Verdict, judge
from companion.game.sketch import sketch
from companion.pages.pictures import Art, BoardPicture

BOARDS = {
    "one_colour": "r0 r1 r2 r3",
    "one_expression": "r0 y0 g0 b0",
    "mismatch": "r0 r1 B2",
    "duplicate": "g0 g1 g2 G1",
    "gap": "b0 b1 b2\nR0 .. R2",
    "not_connected": "y0 y1 .. ..\n.. .. G2 G3",
    "two_lines": "r0 r1 r2\n.. B1 B2",
    "six": "p0 p1 p2 p3 p4 P5",
    "both_ends": "O0 o1 o2 O3",
    "corner": "g0 G1 G2\n.. .. G3",
}


def examples(art: Art) -> dict[str, tuple[BoardPicture, Verdict]]:
    found = {}
    for name, drawing in BOARDS.items():
        board, play = sketch(drawing)
        verdict = judge(board, play, HouseRules(forks=name == "corner"))
        found[name] = BoardPicture(art, board | play, play, verdict), verdict
    return found
