"""Starting a game: from the form, as a rematch, or as the sample."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated

from annotated_types import Interval

from companion.game import moves
from companion.game.tiles import FULL_BOX
from companion.pages.services import LEARN, db, new_deck_name
from companion.problems import N_, Problem
from companion.store import decks, history, keys, matches
from companion.store.history import YEARS
from companion.text import clean_name

SAMPLE_PLAYERS = "Ana", "Luis"


@dataclass(frozen=True)
class NewMatch(moves.Setup):
    deck: str | None = None
    guests: tuple[moves.Name, ...] = ()
    day: Annotated[date, Interval(ge=date(YEARS[0], 1, 1), le=date(YEARS[-1], 1, 1))] | None = None
    finished: bool = False  # the totals are final


def start(form: NewMatch) -> str:
    decks_box = decks.load(db(), form.deck).deck.legend.box if form.deck and form.deck != LEARN else FULL_BOX
    totals = {clean_name(name): total for name, total in form.totals.items()}
    head_start = {clean_name(name): points for name, points in form.head_start.items() if points}
    if max(head_start.values(), default=0) >= form.target:
        raise Problem(N_("A head start must be less than the points to win."))
    box = decks_box if form.box == FULL_BOX else form.box
    setup = moves.Setup(
        tuple(map(clean_name, form.players)), form.target, form.rules, box, totals, head_start, form.faces
    )
    started = history.next_on(db(), form.day) if form.day and form.day != date.today() else None
    with db().writing():
        match = _create(setup, form.deck or None, list(map(clean_name, form.guests)), started=started)
        if form.finished:
            matches.update(db(), match, lambda sheet: sheet.add(moves.End("agreed")))
    return match


def rematch(match: str) -> str:
    """The same table, with the next player starting. A game has one rematch, however many ask for it."""
    kept = matches.load(db(), match)
    sheet, seats = kept.sheet, kept.sheet.match.seats
    first = seats.index(sheet.match.opener) + 1
    order = seats[first:] + seats[:first]
    names, faces = tuple(kept.names[seat] for seat in order), tuple(sheet.match.faces[seat] for seat in order)
    head_start = {kept.names[seat]: points for seat, points in sheet.setup.head_start.items() if seat in seats}
    setup = replace(sheet.setup, players=names, rules=sheet.match.rules, totals={}, head_start=head_start, faces=faces)
    deck = LEARN if kept.deck and not decks.load(db(), kept.deck).playable else kept.deck
    with db().writing():
        following = keys.rematch_of(db(), match)
        if not following or history.summary(db(), following).ending:
            following = _create(setup, deck, [seat for seat in seats if seat not in kept.people], kept.sample)
            matches.update(db(), following, lambda new: new.watch_with(sheet.pending.hands_free))
            keys.set_rematch(db(), match, following)
    return following


def sample() -> str:
    return _create(moves.Setup(SAMPLE_PLAYERS), decks.sample(db()).id, SAMPLE_PLAYERS, sample=True)


def _create(
    setup: moves.Setup, deck: str | None, guests: Collection[str], sample: bool = False, started: str | None = None
) -> str:
    deck = decks.add_blank(db(), new_deck_name()) if deck == LEARN else deck
    return matches.create(db(), setup, deck, guests, sample, started)
