"""What the table is being told or asked. Each prompt carries the actions that it offers."""

from dataclasses import dataclass, replace
from typing import ClassVar

from companion.game import moves
from companion.game.board import groups
from companion.game.log import differences
from companion.game.match import Entry, Match
from companion.game.referee import Verdict, judge
from companion.game.sharings import Said, straight_part
from companion.game.tiles import Cell, Tile, Tiles, among, by_cell, without
from companion.scorekeeper import drafts
from companion.scorekeeper.actions import CatchUp, Compare, MakeMove, Pick, Place, Plain, Score, SetAside, Split
from companion.scorekeeper.corrections import edits, offers, undoing
from companion.scorekeeper.corrections.offers import Join, Sharing, Turn
from companion.scorekeeper.reconciling import Stretch, in_doubt
from companion.scorekeeper.sheet import Draft, Gap, Sheet
from companion.scorekeeper.watching import sides
from companion.vision.reading import Question

DISCARD, TAKE_BACK, PASS = Plain("discard"), Plain("take_back"), MakeMove("move", moves.Pass())
GO_ON, CONFIRM, ACCEPT, UNSPLIT = Plain("go_on"), Plain("confirm"), Plain("accept_missing"), Plain("unsplit")


@dataclass(frozen=True)
class Result:
    screen: ClassVar = "result"
    last: Entry | None
    two_turns: list[Sharing]
    join: Join | None  # where a camera could not tell whose the tiles were
    split: list[Entry]  # the last turns, if a camera saw them as one heap
    unsplit: Plain = UNSPLIT
    skip: MakeMove = PASS


@dataclass(frozen=True)
class Provisional:
    screen: ClassVar = "provisional"
    verdict: Verdict
    finalise: Plain = Plain("finalise")
    skip: MakeMove = PASS


@dataclass(frozen=True)
class TakenBack:
    screen: ClassVar = "taken_back"
    turns: list[Entry]
    instead: Verdict | None  # on what lies there in their place
    undo: Plain
    go_on: Plain = CONFIRM
    accept: Plain = ACCEPT


@dataclass(frozen=True)
class Rivals:
    screen: ClassVar = "rivals"
    choices: list[tuple[Verdict, Pick]]


@dataclass(frozen=True)
class Doubt:
    """Which of the answers are on offer depends on what the question is about."""

    screen: ClassVar = "question"
    question: Question
    tiles: list[Place]
    no_tile: Place | None = None
    spare: SetAside | None = None
    same: Compare | None = None
    different: Compare | None = None
    accept: Plain | None = None
    confirm: Plain = CONFIRM
    guess: Plain = GO_ON


@dataclass(frozen=True)
class Whose:
    """The tiles came from another player's side."""

    screen: ClassVar = "whose"
    seat: str
    points: int
    two_turns: list[Sharing]  # if only the later tiles did
    join: Join | None  # if that player could have been finishing the last turn
    passed: MakeMove = PASS
    as_due: Score = Score("score")


@dataclass(frozen=True)
class CatchingUp:
    """The player adds the cells of the latest play to `action`."""

    screen: ClassVar = "catch_up"
    action: CatchUp = CatchUp("catch_up")


@dataclass(frozen=True)
class ShareOut:
    screen: ClassVar = "share"
    gap: Gap | None
    board: Tiles  # before the turns
    likeliest: Sharing
    in_two: list[Sharing]  # the other ways, if it can be two plays
    counts: list[int]  # of turns, that it can be
    said: tuple[Said, ...]
    as_one: Score | Plain | None
    verdict: Verdict  # on all the tiles as one play
    skip: MakeMove | None


@dataclass(frozen=True)
class Ready:
    screen: ClassVar = "ready"
    verdict: Verdict
    is_stale: bool  # the board lacks tiles, so the points may be too few
    join: Join | None
    score: Score = Score("score")
    discard: Plain = DISCARD


@dataclass(frozen=True)
class Corner:
    """The one fault on which the rulebook can be read two ways."""

    straight_points: int
    straighten: Plain = Plain("keep_straight_part")
    allow: Score = Score("score", allow_forks=True)


@dataclass(frozen=True)
class Illegal:
    screen: ClassVar = "illegal"
    verdict: Verdict
    is_stale: bool
    corner: Corner | None
    several_turns: Plain | None
    join: Join | None
    spares: dict[Cell, tuple[Tile, SetAside]]
    accept: CatchUp | None
    take_back: Plain = TAKE_BACK
    overrule: Score = Score("score", overrule=True)


@dataclass(frozen=True)
class Proposal:
    screen: ClassVar = "proposal"
    changes: list[tuple[Entry | None, Entry | None]]
    after: Match
    save: Plain = Plain("save")
    discard: Plain = DISCARD


@dataclass(frozen=True)
class ConfirmEnd:
    screen: ClassVar = "confirm_end"
    confirm: MakeMove = MakeMove("move", moves.End("confirmed"))


@dataclass(frozen=True)
class Winner:
    screen: ClassVar = "winner"


Prompt = (
    Result | Provisional | TakenBack | Rivals | Doubt | Whose | CatchingUp | ShareOut | Ready | Illegal | Proposal
    | ConfirmEnd | Winner
)  # fmt: skip


def prompt_for(sheet: Sheet, said: tuple[Said, ...] = (), turns: int | None = None) -> Prompt:
    """`said` and `turns` are what the table has said so far against the likeliest sharing."""
    match, draft = sheet.match, sheet.pending.draft
    if sheet.pending.proposal:
        after = edits.outcome(sheet, sheet.pending.proposal)
        return Proposal(list(differences(match, after)), after)
    if not draft and (stretch := in_doubt(sheet)):
        return share_out(stretch, said, turns)
    if not draft:
        return ConfirmEnd() if match.needs_confirming else Winner() if match.ending else _result(sheet)
    if draft.provisional:
        return Provisional(sheet.verdict)
    if gone := undoing.taken_back(sheet):
        then, instead = sheet.before(gone[0]), undoing.played_instead(sheet)
        verdict = judge(then.board, instead, then.rules) if instead else None
        return TakenBack(gone, verdict, Plain("change_play" if instead else "undo_play"))
    if draft.reading.rivals:
        plays = (by_cell(reading.play) for reading in (draft.reading, *draft.reading.rivals))
        return Rivals([(judge(match.board, play, match.rules), Pick("choose", n)) for n, play in enumerate(plays)])
    if draft.reading.questions:
        return _doubt(draft.reading.questions[0])
    if other := sides.other_hand(sheet):
        return _whose(sheet, other)
    if drafts.may_be_turns(sheet):
        return share_out(Stretch.of_draft(sheet), said, turns)
    if draft.photo and (sheet.before(sheet.following).behind or drafts.is_a_heap(draft)):
        return CatchingUp()
    return (
        Ready(sheet.verdict, match.behind, offers.join(sheet, None)) if sheet.verdict.legal else _illegal(sheet, draft)
    )


def share_out(stretch: Stretch, said: tuple[Said, ...] = (), turns: int | None = None) -> ShareOut:
    """If no way is left, what was said first is forgotten, so that tapping on comes round again."""
    sheet, is_draft = stretch.sheet, bool(stretch.photo.play)
    while not (ways := replace(stretch, said=said).ways):
        said = said[1:]
    then = stretch.start

    def sharing(index: int) -> Sharing:
        match, made = Match(then.setup, [(entry.id, entry.move) for entry in then.entries]), []
        for step in ways[index].steps:
            move = moves.Pass() if step.claim is None else stretch.claimed[step.claim].move
            points = step.points or (0 if step.claim is None else stretch.claimed[step.claim].points)
            if isinstance(move, moves.TurnMove):
                made.append(
                    Turn(move.player or match.player, points, among(stretch.tiles, step.cells), step.miscounted)
                )
            match.apply(moves.Swap(1) if isinstance(move, moves.TurnMove) else move)
        entry = None if is_draft else stretch.entries[-1].id
        return Sharing(tuple(made), Split("split", index, entry, said))

    likeliest = sharing(next((index for index, way in enumerate(ways) if way.turns == turns), 0))
    in_two = {offers.worth(likeliest.turns): likeliest}
    for other in (sharing(index) for index, way in enumerate(ways) if len(way.plays) == 2 and not way.claimed):
        in_two.setdefault(offers.worth(other.turns), other)
    is_plain = sheet.verdict.legal and not sheet.match.behind
    return ShareOut(
        stretch.photo.gap, then.board, likeliest, list(in_two.values())[1:],
        sorted({way.turns for way in (*stretch.ways, *ways)}), said,
        (Score("score") if is_plain else UNSPLIT) if is_draft else None, sheet.verdict, PASS if is_draft else None,
    )  # fmt: skip


def _result(sheet: Sheet) -> Result:
    last, notice = sheet.last_turn, sheet.pending.news.notice
    return Result(
        last,
        offers.two_turns(sheet, last) if last else [],
        offers.join(sheet, last, at_once=True) if last and notice == "either" else None,
        undoing.split_turns(sheet) if notice == "split" else [],
    )


def _whose(sheet: Sheet, other: sides.OtherHand) -> Whose:
    join = offers.join(sheet, None, at_once=True)
    return Whose(
        other.seat,
        sheet.verdict.points,
        [offers.in_two(sheet.match, other.own, without(sheet.draft.play, other.own))] if other.own else [],
        join if join and join.earlier.player == other.seat and not other.own else None,
    )


def _doubt(question: Question) -> Doubt:
    cell = question.cells[0]
    doubt = Doubt(question, [Place("place", cell, tile) for tile in question.options])
    if question.otherwise:
        return replace(doubt, same=Compare("compare", True), different=Compare("compare", False))
    if question.about == "presence":
        return replace(doubt, no_tile=Place("place", cell), spare=SetAside("spare", cell))
    return replace(doubt, accept=ACCEPT) if question.about in ("missing", "moved") else doubt


def _illegal(sheet: Sheet, draft: Draft) -> Illegal:
    match, corner = sheet.match, None
    if judge(match.board, draft.play, replace(match.rules, forks=True)).legal:
        corner = Corner(judge(match.board, straight_part(match.board, draft.play, match.rules), match.rules).points)
    apart = [part for part in groups({*match.board, *draft.play}) if part.isdisjoint(match.board)]
    strays = sorted(cell for part in apart[0 if match.board else 1 :] for cell in part) if draft.photo else []
    several = Plain("several_turns") if Stretch.of_draft(sheet).ways else None
    return Illegal(
        sheet.verdict, match.behind, corner, several, offers.join(sheet, None),
        spares={cell: (draft.play[cell], SetAside("spare", cell)) for cell in strays},
        accept=CatchUp("catch_up") if draft.photo else None,
    )  # fmt: skip
