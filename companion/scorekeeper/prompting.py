"""Which prompt a sheet calls for."""

from dataclasses import replace

from companion.game.board import groups
from companion.game.log import differences
from companion.game.referee import judge
from companion.game.splits import could_be_turns, straight_part
from companion.game.tiles import by_cell
from companion.scorekeeper import drafts, offers, prompts, sharing, undoing
from companion.scorekeeper.actions import CatchUp, Compare, Pick, Place, Score, SetAside
from companion.scorekeeper.prompts import Prompt
from companion.scorekeeper.sheet import Draft, Sheet
from companion.vision.reading import Question


def prompt_for(sheet: Sheet) -> Prompt:
    match, draft = sheet.match, sheet.pending.draft
    if sheet.pending.proposal:
        after = sheet.after(*sheet.pending.proposal)
        return prompts.Proposal(list(differences(match, after)), after)
    if not draft:
        return prompts.ConfirmEnd() if match.needs_confirming else prompts.Winner() if match.ending else _result(sheet)
    if draft.provisional:
        return prompts.Provisional(sheet.verdict)
    if turns := undoing.taken_back(sheet):
        then, instead = sheet.before(turns[0]), undoing.played_instead(sheet)
        return prompts.TakenBack(turns, judge(then.board, instead, then.rules) if instead else None)
    if draft.reading.rivals:
        plays = (by_cell(reading.play) for reading in (draft.reading, *draft.reading.rivals))
        return prompts.Rivals([(judge(match.board, p, match.rules), Pick("choose", n)) for n, p in enumerate(plays)])
    if draft.reading.questions:
        return _doubt(draft.reading.questions[0])
    if drafts.is_catching_up(sheet):
        return prompts.CatchingUp()
    if draft.gap and drafts.may_be_several_turns(sheet):
        as_one = Score("score") if sheet.verdict.legal else None
        return prompts.ShareOut(draft.gap, sheet.verdict, as_one, *offers.ways_for_draft(sheet))
    if sheet.verdict.legal:
        return prompts.Ready(sheet.verdict, match.behind, offers.join(sheet, None))
    return _illegal(sheet, draft)


def _result(sheet: Sheet) -> prompts.Result:
    last, notice = sheet.last_turn, sheet.pending.notice
    return prompts.Result(
        last,
        offers.two_turns(sheet, last) if last else [],
        offers.join(sheet, last, at_once=True) if last and notice == "either" else None,
        sharing.split_turns(sheet) if notice == "split" else [],
    )


def _doubt(question: Question) -> prompts.Doubt:
    cell = question.cells[0]
    doubt = prompts.Doubt(question, [Place("place", cell, tile) for tile in question.options])
    if question.otherwise:
        return replace(doubt, same=Compare("compare", True), different=Compare("compare", False))
    if question.about == "presence":
        return replace(doubt, no_tile=Place("place", cell), spare=SetAside("spare", cell))
    return replace(doubt, accept=prompts.ACCEPT) if question.about in ("missing", "moved") else doubt


def _illegal(sheet: Sheet, draft: Draft) -> prompts.Illegal:
    match, corner = sheet.match, None
    if judge(match.board, draft.play, replace(match.rules, forks=True)).legal:
        part = straight_part(match.board, draft.play, match.rules)
        corner = prompts.Corner(judge(match.board, part, match.rules).points)
    ways, firsts = offers.ways_for_draft(sheet) if could_be_turns(match.board, draft.play, match.rules) else ([], [])
    apart = [part for part in groups({*match.board, *draft.play}) if part.isdisjoint(match.board)]
    strays = sorted(cell for part in apart[0 if match.board else 1 :] for cell in part) if draft.photo else []
    return prompts.Illegal(
        sheet.verdict, match.behind, corner, ways, firsts, offers.join(sheet, None),
        spares={cell: (draft.play[cell], SetAside("spare", cell)) for cell in strays},
        accept=CatchUp("catch_up") if draft.photo else None,
    )  # fmt: skip
