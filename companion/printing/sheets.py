"""The print-and-play PDF: 108 tiles, racks and a rules card."""

import io
from collections.abc import Callable

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from companion.game.tiles import COPIES, EVERY_TILE, TRAITS, Tile
from companion.printing.artwork import picture
from companion.printing.printed import Paper
from companion.problems import N_

PAPERS = {"a4": A4, "letter": LETTER}
SIDE = 30 * mm  # six across leave room for cut marks on either paper
DOTS = 360  # along a tile: 300 to the inch
MARK = (2 * mm, 7 * mm)  # from the tiles to each end of a cut mark
RACKS = 4
RACK_PANELS = (25 * mm, 28 * mm, 28 * mm, 16 * mm, 8 * mm)  # base, back, front, ledge and lip
RULES = [
    (
        N_("Setting up"),
        N_(
            "Shuffle the 108 tiles face down. Each player draws 6 and hides them. Whoever can lay the most tiles "
            "of one colour or one expression starts, and turns pass to the right."
        ),
    ),
    (
        N_("Lines"),
        N_(
            "A row or column has one colour and no expression twice, or one expression and no colour twice. So no"
            " line is longer than 6."
        ),
    ),
    (
        N_("A turn"),
        N_(
            "Lay tiles in one straight line, touching the board, then draw back to 6. If you cannot play, swap 1 "
            "to 6 tiles with the bag, or pass."
        ),
    ),
    (
        N_("Points"),
        N_(
            "Score 1 for each tile in every line that you made or extended. Bringing a line to 6 tiles earns 6 "
            "more: FACE EXTRA POINTS."
        ),
    ),
    (
        N_("The end"),
        N_(
            "The first to 100 points wins, or agree on a target of up to 500. Once the bag is empty, whoever lays"
            " their last tile earns 6 and ends the game, and the highest total wins."
        ),
    ),
]


def tile_corner(paper: Paper, tile: Tile) -> tuple[float, float]:
    """Of its lower left, in points from the lower left of a page of tiles."""
    width, height = PAPERS[paper]
    return width / 2 + (tile.expression - TRAITS / 2) * SIDE, height / 2 + (TRAITS / 2 - 1 - tile.colour) * SIDE


def pdf(paper: Paper, translate: Callable[[str], str]) -> bytes:
    file = io.BytesIO()
    pages = _Pages(Canvas(file, PAPERS[paper], invariant=True), paper, translate)
    for _ in range(COPIES):
        pages.tiles()
    for _ in range(RACKS // 2):
        pages.racks()
    pages.rules()
    pages.canvas.save()
    return file.getvalue()


class _Pages:
    def __init__(self, canvas: Canvas, paper: Paper, translate: Callable[[str], str]) -> None:
        self.canvas, self._paper, self._translate = canvas, paper, translate
        self._width, self._height = PAPERS[paper]
        self._left = (self._width - TRAITS * SIDE) / 2
        self._pictures = {tile: ImageReader(picture(tile, DOTS)) for tile in EVERY_TILE}
        canvas.setTitle("FACEGRAM")

    def tiles(self) -> None:
        canvas = self.canvas
        self._heading(N_("Print on matt paper, glue to card that no light shows through, and cut between the marks."))
        for tile, image in self._pictures.items():
            canvas.drawImage(image, *tile_corner(self._paper, tile), SIDE, SIDE)
        left, bottom = tile_corner(self._paper, Tile(TRAITS - 1, 0))
        across, up = ([start + step * SIDE for step in range(TRAITS + 1)] for start in (left, bottom))
        canvas.setLineWidth(0.4)
        for way, x, y in ((-1, across[0], up[0]), (1, across[-1], up[-1])):
            near, far = (way * gap for gap in MARK)
            canvas.lines([(at, y + near, at, y + far) for at in across] + [(x + near, at, x + far, at) for at in up])
        canvas.setStrokeGray(0.7)
        canvas.grid(across, up)
        canvas.showPage()

    def racks(self) -> None:
        canvas, length = self.canvas, TRAITS * SIDE + 8 * mm
        self._heading(
            N_("Racks: cut along the solid lines, fold along the dashed ones, and tape the base under the ledge.")
        )
        left, top = (self._width - length) / 2, self._height - 40 * mm
        for _ in range(2):
            canvas.setDash()
            canvas.rect(left, top - sum(RACK_PANELS), length, sum(RACK_PANELS))
            canvas.setDash(4, 3)
            names = N_("base"), N_("back"), N_("tiles lean here"), N_("ledge"), N_("lip")
            for number, (panel, name) in enumerate(zip(RACK_PANELS, names, strict=True)):
                if number:
                    canvas.line(left, top, left + length, top)
                canvas.drawCentredString(self._width / 2, top - panel / 2 - 3, self._translate(name))
                top -= panel
            top -= 8 * mm
        canvas.showPage()

    def rules(self) -> None:
        canvas, width = self.canvas, TRAITS * SIDE
        self._heading(N_("The rules in brief"))
        top = self._height - 45 * mm
        for title, text in RULES:
            canvas.setFont("Helvetica-Bold", 15)
            canvas.drawString(self._left, top, self._translate(title))
            canvas.setFont("Helvetica", 13)
            for line in simpleSplit(self._translate(text), "Helvetica", 13, width):
                canvas.drawString(self._left, top := top - 17, line)
            top -= 32
            if title == "Lines":
                for step in range(TRAITS):
                    for tile, start in ((Tile(4, step), 0), (Tile(step, 0), width / 2 + 6 * mm)):
                        canvas.drawImage(
                            self._pictures[tile], self._left + start + step * 14 * mm, top - 8 * mm, 14 * mm, 14 * mm
                        )
                top -= 18 * mm
        canvas.showPage()

    def _heading(self, advice: str) -> None:
        self.canvas.setFont("Helvetica-Bold", 20)
        self.canvas.drawString(self._left, self._height - 22 * mm, "FACEGRAM")
        self.canvas.setFont("Helvetica", 10)
        self.canvas.drawString(self._left, self._height - 29 * mm, self._translate(advice))
        size = self._translate(N_("Print at 100 per cent (actual size), not fitted to the page."))
        self.canvas.drawRightString(self._width - self._left, self._height - 22 * mm, size)
