"""Each photo goes through a Scorekeeper. After a turn that went wrong, the sheet is put right, as players would."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.accuracy.games import Game, TurnPhoto
from companion.arrays import Array
from companion.game import moves
from companion.game.referee import HouseRules, Rule
from companion.game.tiles import EVERY_TILE, TRAITS, Cell, Tile, Tiles, as_placed, by_cell
from companion.problems import Problem
from companion.scorekeeper.actions import Plain
from companion.scorekeeper.autopilot import Autopilot
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.crops import Cropper
from companion.vision.deck import Deck, blank_deck
from companion.vision.geometry.grid import carried, mirrored
from companion.vision.photo import decode
from companion.vision.reading import Outline
from companion.vision.sighting import sight
from companion.vision.teaching.learning import learned
from companion.vision.teaching.lesson import teach

RIGHT, ASKED, WRONG = "right", "asked", "silently wrong"
SETUP = moves.Setup(("A", "B"), rules=HouseRules(no_target=True))


@dataclass(frozen=True)
class Judged:
    result: str
    cause: str = ""
    is_right: bool = False  # the first guess
    risk: float | None = None  # as stated
    bare: tuple[Cell, ...] = ()  # cells that were asked about, and guessed to hold no tile


@dataclass(frozen=True)
class Outcome:
    name: str
    judged: Judged
    mishap: str | None
    conditions: dict[str, str]
    in_scope: bool  # up to 40 degrees, and from 32 pixels a tile
    picture: Array | None  # round the new tiles, for a turn that was not right


def outcomes(seed: int, game: Game, taught: bool) -> Iterator[Outcome]:
    try:
        deck = teach([decode(game.teaching_jpeg)]) if taught else blank_deck()
    except Problem as problem:
        refused = Judged(ASKED, f"teaching: {problem}")
        yield from (_outcome(f"{seed}.{n}", game, photo, refused) for n, photo in enumerate(game.photos))
        return
    names = (
        names_in(deck, game.teaching_jpeg, game.teaching_tiles, game.teaching_poses)
        if taught
        else dict(zip(EVERY_TILE, EVERY_TILE, strict=True))
    )
    keeper = Scorekeeper(Sheet(SETUP), Eyes(deck))
    for number, photo in enumerate(game.photos):
        turn = photo.turn
        table = {cell: names[tile] for cell, tile in {**turn.board, **turn.play}.items()}
        if photo.spoilt:
            aside = Scorekeeper(copy.deepcopy(keeper.sheet), Eyes(keeper.deck))
            judged = _judged(aside, photo, photo.spoilt[1], table, taught, photo.spoilt[0] == "mirrored")
            yield _outcome(f"{seed}.{number}", game, photo, judged, photo.spoilt)
        judged = _judged(keeper, photo, photo.jpeg, table, taught)
        yield _outcome(f"{seed}.{number}", game, photo, judged)
        if not judged.is_right:
            board = table if turn.verdict.legal else {cell: table[cell] for cell in turn.board}
            keeper = _put_right(deck, photo, board)
        elif keeper.sheet.pending.draft:
            keeper.act(Plain("take_back"))
        if judged.result != RIGHT:
            # The players have answered, so nothing is left in doubt, and "No tile there" is remembered.
            empty = as_placed(dict.fromkeys(judged.bare, EVERY_TILE[0])) if judged.is_right else ()
            keeper.sheet.add(moves.Look(settled=tuple(keeper.sheet.match.board), empty=empty))


def _put_right(deck: Deck, photo: TurnPhoto, board: Tiles) -> Scorekeeper:
    outlines = [Outline(cell, (corners + 0.5).tolist()) for cell, corners in photo.corners.items()]
    (sheet := Sheet(SETUP)).add(moves.FixBoard(as_placed(board)))
    return Scorekeeper(sheet, Eyes(learned(deck, decode(photo.jpeg), outlines, board)))


def _judged(
    keeper: Scorekeeper, photo: TurnPhoto, jpeg: bytes, table: Tiles, faces: bool, mirror: bool = False
) -> Judged:
    """With a deck that is being learned, faces count only through the verdict."""
    outcome, truth = Autopilot(keeper).photo(decode(jpeg)), photo.turn.verdict
    if outcome.verdict == "unreadable":
        return Judged(ASKED, f"refused: {outcome.message}")
    seen = {**outcome.match.board, **by_cell(outcome.reading.play)}
    views = [table, {mirrored(cell): tile for cell, tile in table.items()}][: 1 + mirror]
    is_right = (
        shape(seen, faces) in [shape(view, faces) for view in views]
        and set(outcome.rules) == set(truth.rules) - {Rule.FOURTH_COPY}
        and outcome.points == truth.points * truth.legal
    )
    if not outcome.sure:
        questions = outcome.reading.questions
        cause = questions[0].about if questions else "rivals" if outcome.reading.rivals else "turns"
        bare = tuple(q.cells[0] for q in questions if q.about == "presence" and q.cells[0] not in seen)
        return Judged(ASKED, cause, is_right, outcome.reading.risk, bare)
    told = f"{outcome.points} {list(map(str, outcome.rules))} should be {truth.points} {list(map(str, truth.rules))}"
    return Judged(RIGHT if is_right else WRONG, "" if is_right else told, is_right, outcome.reading.risk)


def names_in(deck: Deck, lesson: bytes, tiles: list[Tile], poses: Array) -> dict[Tile, Tile]:
    """What the taught deck calls each true tile."""
    odds = sight(decode(lesson), deck)[[]].plus(poses, np.ones(len(tiles))).odds
    truth = np.eye(TRAITS)[np.array(tiles).T]
    colours, expressions = (linear_sum_assignment(-truth[trait].T @ odds.sum(2 - trait))[1] for trait in (0, 1))
    return {Tile(c, e): Tile(int(colours[c]), int(expressions[e])) for c in range(TRAITS) for e in range(TRAITS)}


def shape(tiles: Tiles, faces: bool) -> object:
    """The same for any origin and quarter turn."""
    views = [sorted((carried(cell, quarters), faces and tile) for cell, tile in tiles.items()) for quarters in range(4)]
    return min([(row - view[0][0][0], col - view[0][0][1], tile) for (row, col), tile in view] for view in views)


def _band(value: float, *edges: float) -> str:
    index = int(np.searchsorted(edges, value, "right"))
    return f"{index} " + (
        f"under {edges[0]}"
        if not index
        else f"{edges[-1]} up"
        if index == len(edges)
        else f"{edges[index - 1]} to {edges[index]}"
    )


def _outcome(
    name: str, game: Game, photo: TurnPhoto, judged: Judged, spoilt: tuple[str, bytes] | None = None
) -> Outcome:
    light = photo.light
    conditions = {
        "tilt (degrees)": _band(photo.tilt, 20, 40),
        "tile size (px)": _band(photo.tile_pixels, 24, 32, 48, 80),
        "light": "2 dim" if light.exposure < 0.5 else "1 warm lamp" if light.warmth > 0.25 else "0 day",
        "glare": _band(light.glare, 0.01, 0.15),
        "blur (px)": _band(light.blur + light.shake / 3.5, 0.6, 1),
        "tile style": f"0 {game.style}",
        "board (tiles)": _band(len(photo.turn.board), 10, 50),
        "play": "0 legal" if photo.turn.verdict.legal else "1 illegal",
    }
    picture = None
    if judged.result != RIGHT and len(photo.new_poses):
        middle = np.column_stack([np.eye(2) * photo.tile_pixels, photo.new_poses[..., 2].mean(0)])
        picture = Cropper(decode(spoilt[1] if spoilt else photo.jpeg).pixels).cut(middle[None], span=5, size=240)[0]
    return Outcome(
        name, judged, spoilt and spoilt[0], conditions, photo.tilt <= 40 and photo.tile_pixels >= 32, picture
    )
