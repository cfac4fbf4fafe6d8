"""What a reading of the table does to the sheet, whether someone took the photo or a camera watched."""

from dataclasses import replace

from companion.game import moves
from companion.game.log import Change, Event
from companion.game.referee import judge
from companion.game.tiles import among, as_placed, by_cell
from companion.scorekeeper import drafts
from companion.scorekeeper.corrections import hindsight, undoing
from companion.scorekeeper.marks import marks_of
from companion.scorekeeper.sheet import Draft, Gap, Sheet, tiles_of
from companion.vision.reading import ABOUT_FACES, Reading

RETAKE = 20  # seconds within which a photo that follows an unread one is of the same turn


def as_newest(sheet: Sheet, taken: float | None) -> float | None:
    """The time for what did not come late, even if a clock has been put back."""
    return taken and max([taken, *list(sheet.times.values())[-1:]])


def take_photo(sheet: Sheet, seen: Draft) -> None:
    _open(sheet, replace(seen, taken=as_newest(sheet, seen.taken)))
    if not sheet.draft.later:
        hindsight.mend_last_turn(sheet)
    turns = undoing.taken_back(sheet)
    if turns and not sheet.draft.play and sheet.draft.reading.gone == set(tiles_of(*turns)):
        # It shows only what is recorded already, so it is an older photo.
        sheet.wait([])
        sheet.tell("old_news")
    else:
        finalise(sheet)


def take_unread_photo(sheet: Sheet) -> None:
    last = marks_of(sheet.played()).last
    look = replace(last, guessed=(), settled=(), contradicted=(), missed="unread", taken=sheet.time)
    sheet.append(Event((Change(look),)))


def is_busy(sheet: Sheet) -> bool:
    """Whether the players are at work on the page, which a camera must not disturb."""
    return bool(sheet.is_over or sheet.pending.proposal or any(draft.by_hand for draft in sheet.waiting[-1:]))


def is_news(sheet: Sheet, reading: Reading, final: bool) -> bool:
    """Most frames are not: a hand only pointed, or still hides the board."""
    draft = next(reversed(sheet.waiting), None)
    if reading.gone and not final:
        return False
    if not draft:
        return bool(reading.play or reading.gone)
    if (draft.play.keys(), draft.reading.gone) != (by_cell(reading.play).keys(), reading.gone):
        return True
    if draft.provisional:
        return final or reading.play != draft.reading.play
    # Answers that were given stand, unless the camera is now sure.
    return reading.sure and (not draft.reading.sure or reading.play != draft.reading.play)


def take_frame(sheet: Sheet, seen: Draft, missed: bool = False) -> None:
    """`seen` is what a watching camera found, and must be news. `missed`: the waiting tiles' countdown has run out."""
    if (waiting := sheet.waiting) and waiting[-1].provisional:
        *ahead, old = waiting
        if missed and old.play.keys() < seen.play.keys():
            sheet.wait([*ahead, replace(old, provisional=False)])
        elif (
            old.reading.sure
            and not seen.reading.sure
            and (old.play, old.reading.gone) == (seen.play, seen.reading.gone)
        ):
            # The light or the focus was better at the earlier look.
            seen = replace(seen, reading=old.reading, photo=old.photo)
    _open(sheet, seen)
    if not (seen.play or seen.reading.gone):
        sheet.wait([])
    elif seen.provisional:
        drafts.settle(sheet)
    else:
        finalise(sheet)


def stop_watching(sheet: Sheet) -> None:
    """Nothing will end a countdown now, and its tiles may be half a play. The next photo shows them again."""
    sheet.wait([draft for draft in sheet.waiting if not draft.provisional])


def finalise(sheet: Sheet) -> None:
    """No more tiles are to come: it is a photo, or the countdown has ended, or someone tapped."""
    sheet.wait([replace(draft, provisional=False) for draft in (sheet.draft, *sheet.draft.later)])
    if not sheet.draft.later:
        hindsight.mend_returned_tiles(sheet)
    drafts.settle(sheet)


def _open(sheet: Sheet, seen: Draft) -> None:
    """Puts it behind the waiting photos whose tiles it goes on from, and in place of any others."""
    reading, last, waiting = seen.reading, marks_of(sheet.played()).last, sheet.waiting
    held = [old for old in waiting if old.play and _holds(sheet, seen, old)]
    if waiting and not held and not waiting[0].provisional:
        sheet.tell(withdrawn=waiting[0].reading.play)
        if drafts.was_accused(sheet):
            sheet.append(Event((Change(drafts.dispute(sheet, waiting[0].play)),)))
    if seen.provisional and held and len(held[-1].play) == len(seen.play) and not held[-1].provisional:
        return sheet.wait(held)  # more tiles came, and went again
    ahead = [_as_shown_by(seen, old) for old in held if _is_earlier_turn(sheet, seen, old)]
    passed = held[len(ahead) :] if [old.taken for old in ahead] == [old.taken for old in held[: len(ahead)]] else held
    pauses = [*seen.pauses, *(p for old in passed for p in (*old.pauses, *[tuple(old.play)] * (not old.provisional)))]
    gap = seen.gap or next((old.gap for old in passed if old.gap), None)
    gap = gap or _gap(seen, last, None if ahead else next(reversed(waiting), None))
    if not ahead and (undone := undoing.undone_tiles(sheet).keys()) and undone < seen.play.keys():
        gap, pauses = "undone", [tuple(undone), *pauses]
    drafts.drop_waiting(sheet, seen.play)
    sheet.wait([*ahead, _hushed(replace(seen, gap=gap, pauses=tuple(dict.fromkeys(pauses))), last, sheet)])
    asked = {cell for question in reading.questions for cell in question.cells}
    return drafts.rename(sheet, [*reading.regrouped, *(fix for fix in reading.fixes if fix[:2] not in asked)])


def _holds(sheet: Sheet, seen: Draft, old: Draft) -> bool:
    """Whether every tile of the older draft is still there. Names and an opening's cells may have shifted."""
    if not sheet.match.board:
        return len(seen.play) > len(old.play) or sorted(seen.play.values()) == sorted(old.play.values())
    is_named_alike = old.reading.sure and seen.reading.sure and not seen.reading.regrouped and not old.by_hand
    return old.play.items() <= seen.play.items() if is_named_alike else old.play.keys() <= seen.play.keys()


def _is_earlier_turn(sheet: Sheet, seen: Draft, old: Draft) -> bool:
    """Otherwise the newer photo is a retake, or the play was half laid."""
    board, rules = sheet.match.board, sheet.match.rules
    is_whole = all(question.about in ABOUT_FACES for question in old.reading.questions) and not old.reading.rivals
    if not (board and is_whole and old.photo and len(old.play) < len(seen.play)) or old.provisional or old.staged:
        return False
    if sheet.unattended and not seen.watched:
        return False
    return judge(board, among(seen.play, old.play), rules).legal or not judge(board, seen.play, rules).legal


def _as_shown_by(seen: Draft, old: Draft) -> Draft:
    if not seen.reading.sure and not seen.reading.regrouped:
        return old
    return old.with_play(among(seen.play, old.play)).asking(() if seen.reading.sure else old.reading.questions)


def _gap(seen: Draft, last: moves.Look, old: Draft | None) -> Gap | None:
    is_unsure = bool(
        old and not old.provisional and not old.by_hand and (old.gap or old.guesses or not old.reading.sure)
    )
    since = last.taken if last.missed == "unread" else old.taken if old and is_unsure and not old.watched else None
    if since and seen.taken:
        return "unsure" if seen.taken - since < RETAKE else "unread"
    return last.missed or ("unsure" if is_unsure else None)


def _hushed(seen: Draft, last: moves.Look, sheet: Sheet) -> Draft:
    """ "No tile there" is not asked again while each photo has the same doubt. One that has none ends the answer."""
    said = by_cell(last.empty) if sheet.match.board else {}  # an opening's cells are numbered afresh in each photo
    doubts = (question.cells[0] for question in seen.reading.questions if question.about == "presence")
    same = {cell: said[cell] for cell in doubts if cell in said and seen.play.get(cell, said[cell]) == said[cell]}
    return replace(seen.less(same), look=moves.Look(empty=as_placed(same)))
