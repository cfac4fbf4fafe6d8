"""What a reading of the table does to the sheet, whether someone took the photo or a camera watched."""

from dataclasses import replace

from companion.game.referee import Rule
from companion.game.splits import quick_plays
from companion.game.tiles import by_cell
from companion.scorekeeper import drafts, hindsight, sharing, undoing
from companion.scorekeeper.sheet import Draft, Gap, Sheet, tiles_of
from companion.vision.known import Known
from companion.vision.reading import Reading

WITNESSES = 2  # earlier photos that must contradict an old tile, for the next one to raise a question
RETAKE = 20  # seconds within which a photo that follows an unread one is of the same turn


def known(sheet: Sheet) -> Known:
    match, pending = sheet.match, sheet.pending
    suspects = {cell for cell in match.board if sum(cell in cells for cells in pending.contradicted) >= WITNESSES}
    return Known(
        dict(match.board),
        match.rules,
        dict(match.spares),
        suspects - set(pending.vouched_for),
        pending.vouched_for,
        guessed=[cell for cell in pending.guessed if cell in match.board],
        # An opening's cells are numbered afresh in each photo.
        empty=[cell for cell in pending.empty if match.board and cell not in match.board],
    )


def take_photo(sheet: Sheet, reading: Reading, photo: str | None) -> None:
    _open(sheet, Draft(reading, photo, taken=sheet.time))
    sheet.pending.photographed = sheet.time
    hindsight.mend_last_turn(sheet)
    if (
        (turns := undoing.taken_back(sheet))
        and not sheet.draft.play
        and sheet.draft.reading.gone == set(tiles_of(*turns))
    ):
        # It shows only what is recorded already, so it is an older photo.
        sheet.pending.draft, sheet.pending.notice = None, "old_news"
    else:
        finalise(sheet)


def take_unread_photo(sheet: Sheet) -> None:
    sheet.pending.gap, sheet.pending.photographed = "unread", sheet.time


def is_news(sheet: Sheet, reading: Reading, final: bool) -> bool:
    """Most frames are not: a hand only pointed, or still hides the board, or the players are busy on the page."""
    draft = sheet.pending.draft
    if sheet.is_over or sheet.pending.proposal or (draft and draft.by_hand) or (reading.gone and not final):
        return False
    if not draft:
        return bool(reading.play or reading.gone)
    if (draft.play.keys(), draft.reading.gone) != (by_cell(reading.play).keys(), reading.gone):
        return True
    if draft.provisional:
        return final or reading.play != draft.reading.play
    # Answers that were given stand, unless the camera is now sure.
    return reading.sure and (not draft.reading.sure or reading.play != draft.reading.play)


def take_frame(sheet: Sheet, seen: Draft) -> None:
    """`seen` is what a watching camera found, and must be news."""
    _open(sheet, seen)
    if not (seen.play or seen.reading.gone):
        sheet.pending.draft = None
    elif not seen.provisional:
        finalise(sheet)


def finalise(sheet: Sheet) -> None:
    """No more tiles are to come: it is a photo, or the countdown has ended, or someone tapped."""
    pending = sheet.pending
    pending.contradicted = (*pending.contradicted, sheet.draft.reading.contradicted)[-WITNESSES - 1 :]
    pending.draft = replace(sheet.draft, provisional=False)
    if sheet.draft.reading.sure:
        shown = {outline.cell for outline in sheet.draft.reading.outlines}
        pending.guessed = tuple(cell for cell in pending.guessed if cell not in shown)
    hindsight.mend_returned_tiles(sheet)
    drafts.settle(sheet)
    draft, match = pending.draft, sheet.match
    if not draft or not draft.watched or not draft.reading.sure or match.behind or draft.gap not in (None, "unsure"):
        return
    # A line with a gap in it is more likely unfinished than two plays.
    if sheet.verdict.rules != [Rule.GAP] and (plays := quick_plays(match.board, draft.play, match.rules, draft.pauses)):
        sharing.share(sheet, plays)


def _open(sheet: Sheet, draft: Draft) -> None:
    """Makes it the draft, in place of any other."""
    pending, old, reading = sheet.pending, sheet.pending.draft, draft.reading
    undone = undoing.undone_tiles(sheet).keys()
    grown = bool(old and old.play and _holds(sheet, draft, old))
    pauses = list(draft.pauses)
    if old and grown:
        pauses += old.pauses if old.provisional else (*old.pauses, tuple(old.play))
    elif old:
        drafts.note_taking_back(sheet)
    gap = draft.gap or (old.gap if old and grown else None) or _gap_before(sheet, old)
    if undone and undone < draft.play.keys():
        gap, pauses = "undone", [tuple(undone), *pauses]
    drafts.drop_waiting(sheet, draft.play)
    asked = {cell for question in reading.questions for cell in question.cells}
    drafts.rename(sheet, [*reading.regrouped, *(fix for fix in reading.fixes if fix[:2] not in asked)])
    pending.draft, pending.notice, pending.gap = (
        replace(draft, gap=gap, pauses=tuple(dict.fromkeys(pauses))),
        None,
        None,
    )


def _holds(sheet: Sheet, draft: Draft, old: Draft) -> bool:
    """Whether every tile of the older draft is still there. Names and an opening's cells may have shifted."""
    if not sheet.match.board:
        return len(draft.play) > len(old.play) or sorted(draft.play.values()) == sorted(old.play.values())
    is_named_alike = old.reading.sure and draft.reading.sure and not draft.reading.regrouped
    return old.play.items() <= draft.play.items() if is_named_alike else old.play.keys() <= draft.play.keys()


def _gap_before(sheet: Sheet, old: Draft | None) -> Gap | None:
    pending = sheet.pending
    if pending.gap == "unread" and sheet.time and pending.photographed and sheet.time - pending.photographed < RETAKE:
        return "unsure"
    if pending.gap or not old or old.provisional or old.by_hand:
        return pending.gap
    return "unsure" if old.gap or old.guesses or not old.reading.sure else None
