"""Read a turn: which tiles are new since the recorded board, and what is in doubt."""

from dataclasses import replace

from companion.arrays import Array
from companion.game.referee import judge
from companion.game.tiles import HAND, Tile, Tiles, by_cell
from companion.problems import N_, Unread
from companion.vision.appearance.candidates import Candidates, examine, find_candidates
from companion.vision.appearance.reader import Reader
from companion.vision.decide.cell_map import second_look
from companion.vision.decide.evidence import CONTRADICTED, Evidence
from companion.vision.decide.opening import is_doubtful, openings
from companion.vision.decide.play import reading_from
from companion.vision.deck import Deck, blank_deck
from companion.vision.detection.outlines import LIKELY
from companion.vision.geometry.align import CLOSE, MOST_RIVALS, Alignments, alignments
from companion.vision.geometry.grid import Grid, grids
from companion.vision.known import Known
from companion.vision.photo import Photo
from companion.vision.quality import ADVICE, flaw, is_far
from companion.vision.reading import Advice, Question, Reading

RECOGNISED = 0.55  # the share of the board's tiles in view that must read as recorded
SAME_SHAPE = 0.9  # the share that must be in their places, for a board whose faces read otherwise
ANCHORS = 4  # old tiles that must show, for a part of a board to be placed with trust
MOST_NEW = 2 * HAND  # tiles, on a board that is known by its shape alone


class OtherTiles(Unread):
    """The photo is clear, but shows another board than this game's, or another deck."""


def read_turn(photo: Photo, deck: Deck, known: Known) -> Reading:
    """Raises `Unread` if the photo does not show the board."""
    photo, reader, everything = find_candidates(photo, deck)
    seen, outlined = everything.tiles(), everything[everything.tileness > LIKELY]
    reading = _by_faces(photo, reader, seen, known)
    if not reading and known.board:
        reading = _by_shape(photo, deck, reader, outlined, known)
    if not reading:
        raise _refusal(flaw(photo, outlined.poses), len(seen) if known.board else 0, len(outlined))
    if not known.board and reading.play and reading.sure and is_doubtful(photo, reading, everything, deck):
        row, col, *tile = reading.play[0]
        reading = replace(reading, questions=(Question("presence", ((row, col),), (Tile(*tile),)),))
    return reading if reading.sure else replace(reading, advice=reading.advice or flaw(photo, outlined.poses))


def _by_faces(photo: Photo, reader: Reader, seen: Candidates, known: Known) -> Reading | None:
    if not len(seen) or is_far(seen.poses):
        return None
    found, odds = grids(seen.poses, reader.is_round), seen.odds(reader)
    if not known.board:
        return _best(photo, reader, seen, openings(photo, seen, found, odds, known.rules), known, RECOGNISED)
    return _aligned(photo, reader, seen, found, odds, known, RECOGNISED)


def _by_shape(photo: Photo, deck: Deck, reader: Reader, outlined: Candidates, known: Known) -> Reading | None:
    """A poor photo may have recorded the wrong faces, or taught a deck blurred ones. The cells are still right."""
    own_reader, seen = reader, outlined.tiles()
    if deck.legend.learning:
        _, reader, everything = find_candidates(photo, blank_deck())
        seen = everything.tiles()
    if not len(seen) or is_far(seen.poses):
        return None
    odds = examine(photo, own_reader, seen.poses, seen.tileness).odds(own_reader)
    likeliest = openings(photo, seen, grids(seen.poses, reader.is_round), odds, known.rules)[:1]
    reading = _aligned(photo, reader, seen, likeliest, odds, replace(known, guessed=known.board.keys()), SAME_SHAPE)
    if not reading or len(reading.play) > MOST_NEW:
        return None
    if confirmed := [(cell, tile) for cell, tile in by_cell(reading.fixes).items() if cell not in known.guessed]:
        cell, tile = confirmed[0]
        reading = replace(
            reading, questions=(Question("old_face", (cell,), (tile, known.board[cell])), *reading.questions)
        )
    return reading


def _aligned(
    photo: Photo, reader: Reader, seen: Candidates, found: list[Grid], odds: Array, known: Known, share: float
) -> Reading | None:
    """A selfie camera may have mirrored this photo, or the one from which the board was recorded."""

    def fitted(to: Known) -> Alignments:
        return alignments(to.board, found, odds, to.board if to.rules.points_only else to.guessed)

    fits, support = fitted(known)
    rows = fits[0].rows if fits else {}
    agreeing = sum(cell in rows and odds[rows[cell]][tile] > CONTRADICTED for cell, tile in known.board.items())
    if agreeing < SAME_SHAPE * len(known.board) and (other := fitted(known.mirrored())).support > support + CLOSE:
        reading = _best(photo, reader, seen, other.fits, known.mirrored(), share)
        return reading and reading.mirrored()
    return _best(photo, reader, seen, fits, known, share)


def _best(
    photo: Photo, reader: Reader, seen: Candidates, fits: list[Grid], known: Known, share: float
) -> Reading | None:
    readings, confirmed = [], {cell: tile for cell, tile in known.board.items() if cell not in known.guessed}
    for grid in _distinct(fits, known.board):
        evidence = Evidence.of(second_look(photo, reader, seen, grid, known.board), reader, confirmed)
        if _recognised(evidence, known, share):
            readings.append(reading_from(evidence, known, reader))
    return _with_rivals(readings, known) if readings else None


def _refusal(advice: Advice | None, of_the_deck: int, of_any_deck: int) -> Unread:
    if advice:
        return Unread(ADVICE[advice])
    if of_the_deck:
        return OtherTiles(N_("This photo does not show the board of this game. Photograph the whole board again."))
    if of_any_deck > 1:
        return OtherTiles(N_("These tiles are not from this game's deck. Check the deck, or teach it again."))
    return Unread(N_("No tiles show in this photo. Point the camera at the board, from above."))


def _distinct(fits: list[Grid], board: Tiles) -> list[Grid]:
    """Fits that take the same tiles for the old ones differ only by a turn of a symmetric board."""
    kept: dict[frozenset[tuple[int, object]], Grid] = {}
    for grid in fits:
        kept.setdefault(frozenset((row, board.get(cell)) for cell, row in grid.rows.items()), grid)
    return list(kept.values())[:MOST_RIVALS]


def _recognised(evidence: Evidence, known: Known, share: float) -> bool:
    board, likely = known.board, evidence.likely_cells()
    agreeing = [
        cell
        for cell in likely & board.keys()
        if known.rules.points_only or cell in known.guessed or not evidence.contradicts(cell, board[cell])
    ]
    in_view = [
        cell for cell in board.keys() - evidence.cell_map.out_of_sight(board) if not evidence.cell_map.is_hidden(cell)
    ]
    return bool(likely) and len(agreeing) >= max(share * len(in_view), min(ANCHORS, len(board) * (share - 0.05)))


def _with_rivals(readings: list[Reading], known: Known) -> Reading:
    """Rival fits matter only if they would score differently. A legal one is the better guess."""
    if not known.board:
        return replace(readings[0], rivals=tuple(readings[1:]))
    outcomes: dict[object, Reading] = {}
    verdicts = [judge({**known.board, **by_cell(r.regrouped)}, by_cell(r.play), known.rules) for r in readings]
    for reading, verdict in sorted(zip(readings, verdicts, strict=True), key=lambda pair: not pair[1].legal):
        play = by_cell(reading.play)
        outcomes.setdefault((tuple(verdict.rules), verdict.points, tuple(sorted(play.values()))), reading)
    best, *rivals = outcomes.values()
    return replace(best, rivals=tuple(rivals))
