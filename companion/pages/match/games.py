"""Stored matches, each changed through a Scorekeeper: load it, work with no lock held, then store all or nothing."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from companion.problems import N_, CannotStore, Outdated, Unread
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.scorekeeper.watching.camera import TableCamera
from companion.store import decks, matches, photos, receipts
from companion.store.database import Database
from companion.store.matches import KeptMatch
from companion.vision.deck import Deck, blank_deck
from companion.vision.faces.tuned import fingerprint, tuned_for, with_model

TRIES = 5  # each is lost only if another phone changes the match meanwhile


def overtaken() -> Outdated:
    return Outdated(N_("Another phone got there first. Look at the game as it is now, then try again."))


def _remarks_since(sheet: Sheet) -> int:
    """A phone that has missed only hints and challenges still knows whose turn it is."""
    is_remark = (event.is_remark for event in reversed(sheet.events))
    return 0 if sheet.pending.draft or sheet.pending.proposal else len(list(takewhile(bool, is_remark)))


class Games:
    def __init__(self, db: Database, model: Path | None) -> None:
        self._db, self._tuned = db, {tuned_for(model): model} if model else {}

    def deck(self, deck_id: str) -> Deck:
        deck = decks.load(self._db, deck_id).deck
        return with_model(deck, model) if self._tuned and (model := self._tuned.get(fingerprint(deck))) else deck

    def keep_score(
        self,
        match: str,
        task: Callable[[Scorekeeper], object],
        revision: int | None = None,
        request: str | None = None,
        guests: Collection[str] = (),
        camera: TableCamera | None = None,
    ) -> None:
        """Does nothing if the request was seen before, and refuses if the match has moved on from the revision."""
        # A camera's reading cannot be made twice.
        for _ in range(1 if camera else TRIES):
            kept = matches.load(self._db, match)
            if receipts.find(self._db, match, request):
                return
            if revision is not None and not 0 <= kept.revision - revision <= _remarks_since(kept.sheet):
                break
            sheet, known = kept.sheet, dict[Deck, str]()
            keeper = Scorekeeper(sheet, self._eyes(kept, known), camera)
            before = len(sheet.events), replace(sheet.pending), keeper.eyes and keeper.eyes.deck
            try:
                task(keeper)
            except Unread:
                with suppress(CannotStore):
                    matches.note_unread(self._db, kept)
                raise
            if camera and before == (len(sheet.events), sheet.pending, keeper.eyes and keeper.eyes.deck):
                return
            with self._db.writing():
                if not matches.is_current(self._db, kept):
                    continue
                if keeper.eyes:
                    self._store_seen(kept, keeper.eyes, known)
                receipts.keep(self._db, match, request)
                unused = matches.save(self._db, match, sheet, guests)
            matches.delete_files(unused)
            return
        raise overtaken()

    def onlooker(self, kept: KeptMatch) -> Scorekeeper:
        """Nothing that it sees or learns is stored."""
        return Scorekeeper(kept.sheet, self._eyes(kept, {}))

    def change_deck(self, match: str, deck_id: str | None, name: str, request: str | None) -> None:
        """With no id, it starts to learn a deck of that name."""
        deck = self.deck(deck_id) if deck_id else blank_deck()
        kept = matches.load(self._db, match)
        keeper = Scorekeeper(kept.sheet, Eyes(deck, stored=partial(photos.load, self._db, match)))
        keeper.change_deck(deck)
        with self._db.writing():
            if receipts.find(self._db, match, request):
                return
            if not matches.is_current(self._db, kept):
                raise overtaken()
            matches.change_deck(self._db, match, deck_id or decks.add_blank(self._db, name))
            if not deck_id and keeper.eyes:
                decks.save_learned(self._db, match, keeper.eyes.deck)
            receipts.keep(self._db, match, request)
            unused = matches.save(self._db, match, kept.sheet)
        matches.delete_files(unused)

    def _eyes(self, kept: KeptMatch, known: dict[Deck, str]) -> Eyes | None:
        """`known` gathers the stored decks that the eyes are shown, with their ids."""

        def others() -> list[Deck]:
            on_offer = {self.deck(other.id): other.id for other in decks.playable(self._db)}
            known.update(on_offer)
            return list(on_offer)

        if not kept.deck:
            return None
        known[own := self.deck(kept.deck)] = kept.deck
        return Eyes(own, others, partial(photos.load, self._db, kept.id))

    def _store_seen(self, kept: KeptMatch, eyes: Eyes, known: dict[Deck, str]) -> None:
        sheet, deck_id = kept.sheet, known.get(eyes.deck)
        is_done = sheet.is_over and not sheet.match.needs_confirming and bool(eyes.deck.legend.pictured)
        if not deck_id or (is_done and eyes.deck.legend.learning):
            decks.save_learned(self._db, kept.id, eyes.deck, listed=is_done)
        elif deck_id != kept.deck:
            matches.change_deck(self._db, kept.id, deck_id)
        for name in eyes.photos.keys() & sheet.photos:
            photos.keep(self._db, kept.id, name, eyes.photos[name])
