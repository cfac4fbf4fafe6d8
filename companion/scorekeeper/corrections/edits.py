"""Changes to what is already scored. One that moves any points or verdict is shown before it is saved."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from companion.game import moves
from companion.game.log import Change, differences
from companion.game.match import Entry, Match
from companion.game.tiles import Cell, Tile, Tiles, among, as_placed, without
from companion.problems import N_, Problem
from companion.scorekeeper import answers, drafts
from companion.scorekeeper.reconciling import with_tiles_found
from companion.scorekeeper.sheet import Sheet, not_on_offer, photo_of, tiles_of


def propose(sheet: Sheet, *changes: Change, at_once: bool = False) -> None:
    sheet.check(*changes)
    if not at_once and any(differences(sheet.match, outcome(sheet, changes))):
        sheet.pending.proposal = changes
    else:
        _save(sheet, changes)


def outcome(sheet: Sheet, changes: tuple[Change, ...]) -> Match:
    return sheet.as_if(*with_tiles_found(sheet, changes)).match


def save_proposal(sheet: Sheet) -> None:
    if not sheet.pending.proposal:
        raise not_on_offer()
    _save(sheet, sheet.pending.proposal)


def _save(sheet: Sheet, changes: tuple[Change, ...]) -> None:
    board = sheet.match.board
    sheet.check(*changes)
    sheet.record(*with_tiles_found(sheet, changes), checked=False)
    sheet.pending.proposal = ()
    sheet.tell("corrected")
    left = [(draft, draft.less(sheet.match.board.keys() - board.keys())) for draft in sheet.waiting]
    sheet.wait([draft for was, draft in left if draft.play or not was.play])
    drafts.settle(sheet)


def relaid(entry: Entry, tiles: Tiles) -> Change:
    """Gives an entry other tiles. A turn that is left with none goes."""
    if not isinstance(entry.move, moves.Play | moves.FixBoard):
        raise Problem(N_("Tiles can only be added to a turn in which tiles were laid."))
    stays = tiles or isinstance(entry.move, moves.FixBoard)
    return Change(replace(entry.move, tiles=as_placed(tiles)) if stays else None, entry.id)


def releasing(sheet: Sheet, cells: Collection[Cell]) -> list[Change]:
    """Takes those cells from whichever entries hold them."""
    holders = (entry for entry in sheet.match.entries if among(tiles_of(entry), cells))
    return [relaid(entry, without(tiles_of(entry), cells)) for entry in holders]


def laid_by(sheet: Sheet, cell: Cell) -> Entry | None:
    entries = reversed(sheet.match.entries if cell in sheet.match.board else [])
    return next((entry for entry in entries if cell in tiles_of(entry)), None)


def turn_for(sheet: Sheet, cell: Cell, entry: Entry | None) -> Entry | None:
    """The turn that a tile in that cell is put in: the one that filled it, unless the given one came before."""
    return min(filter(None, [laid_by(sheet, cell), entry]), key=sheet.match.entries.index, default=None)


def fix_tile(sheet: Sheet, cell: Cell, tile: Tile | None, entry: Entry | None = None) -> None:
    """Changes or removes a tile in the turn that laid it, or gives one to a turn, though a later one took it."""
    if not (owner := turn_for(sheet, cell, entry) if tile else laid_by(sheet, cell) or entry):
        raise not_on_offer()
    tiles, vouch = tiles_of(owner), Change(moves.Vouch((cell,)))
    if tiles.get(cell) != tile:
        relaying = relaid(owner, without(tiles, [cell]) | ({cell: tile} if tile else {}))
        propose(sheet, *(releasing(sheet, [cell]) if cell not in tiles else ()), relaying, vouch)
    else:
        (sheet.stage if sheet.pending.draft else sheet.record)(vouch)
    answers.answered(sheet, cell)


def split_turn(sheet: Sheet, entry: Entry, plays: Sequence[Tiles]) -> None:
    """The entry keeps the last play, which is the one that its photo followed."""
    if not isinstance(entry.move, moves.Play):
        raise not_on_offer()
    *earlier, last = (moves.Play(as_placed(play), photo=entry.move.photo) for play in plays)
    changes = *(Change(play, before=entry.id) for play in earlier), Change(last, entry.id)
    propose(sheet, *changes, at_once=entry == sheet.last_turn)


def read_afresh(sheet: Sheet) -> None:
    """Forgets where the tiles lie and keeps the score, so that the next photo is taken as it is."""
    sheet.wait([])
    sheet.add(moves.FixBoard(cleared=tuple(sheet.match.board), falls_behind=True), moves.Look())


def finish_earlier_turn(sheet: Sheet, entry: Entry | None, at_once: bool = False) -> None:
    """For a turn that was photographed half laid: moves an entry's tiles, or the draft's, into the turn before."""
    earlier, tiles = drafts.play_before(sheet, entry), tiles_of(entry) if entry else sheet.draft.play
    if not earlier or not tiles:
        raise Problem(N_("Tiles can only be added to a turn in which tiles were laid."))
    photo = photo_of(entry.move if entry else sheet.draft) or photo_of(earlier.move)
    whole = moves.Play(as_placed(tiles_of(earlier) | tiles), photo=photo, player=getattr(earlier.move, "player", None))
    propose(sheet, *([Change(None, entry.id)] if entry else []), Change(whole, earlier.id), at_once=at_once)


def credit(sheet: Sheet, entry: Entry, player: str | None, points: int | None) -> None:
    """Changes whose a turn is, or what it earns. Its tiles stay where they lie, and no other turn changes."""
    if not isinstance(move := entry.move, moves.TurnMove):
        raise not_on_offer()
    if player:
        move = replace(move, player=None if player == entry.turn_of else player)
    if points is not None and isinstance(move, moves.Play):
        move = replace(move, points=None if points == entry.verdict.points and move.tiles else points)
    elif points is not None and isinstance(move, moves.TypedPoints):
        move = replace(move, points=points)
    elif points:
        move = moves.TypedPoints(points, player=move.player)
    propose(sheet, Change(move, entry.id))


def strike_out(sheet: Sheet, entry: Entry) -> None:
    """It was no turn at all. Its tiles stay where they lie."""
    is_play = isinstance(entry.move, moves.Play) and entry.move.tiles
    left = moves.FixBoard(as_placed(tiles_of(entry)), photo=photo_of(entry.move)) if is_play else None
    propose(sheet, Change(left, entry.id), at_once=entry == sheet.last_turn and not entry.points)


def insert_turn(
    sheet: Sheet, before: Entry | None, cells: Sequence[Cell], tapped: Tiles, points: int | None = None
) -> None:
    """A play that was forgotten. Those of its tiles that are on the board leave the entries that took them."""
    waiting = sheet.pending.draft.play if sheet.pending.draft else {}
    tiles = among(sheet.match.board | waiting, cells) | dict(tapped)
    turn = Change(moves.Play(as_placed(tiles), points=points), before=before.id if before else None)
    # Once its cells are free, but while the entry that it goes before is still there.
    changes = [*releasing(sheet, tiles), turn]
    propose(sheet, *sorted(changes, key=lambda change: bool(before and change.entry == before.id)))
