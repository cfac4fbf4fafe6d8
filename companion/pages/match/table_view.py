"""A match as its pages show it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from flask import request, url_for

from companion.game import moves
from companion.game.match import Entry, Match
from companion.game.referee import Verdict, judge
from companion.game.results import results
from companion.game.sharings import Said
from companion.game.tiles import Cell, Tiles, by_cell, without
from companion.pages import words
from companion.pages.match.camera_feed import CameraFeed
from companion.pages.match.sharing_view import SharingView, said_so_far
from companion.pages.pictures import Art, BoardPicture, Link, PhotoPicture
from companion.pages.services import db, services
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.prompts import Prompt, ShareOut, prompt_for
from companion.scorekeeper.sheet import photo_of, tiles_of
from companion.store import decks, matches, photos
from companion.vision.reading import Question, Reading


class TableView:
    def __init__(self, match: str) -> None:
        self.kept = matches.load(db(), match)
        self.id, self.sheet = match, self.kept.sheet
        self.match, self.draft = self.sheet.match, self.sheet.pending.draft
        self.art = Art(decks.load(db(), self.kept.deck) if self.kept.deck else decks.sample(db()))
        self.legend, self.results = self.art.kept.deck.legend, results(self.match)
        self.hands_free = self.sheet.pending.hands_free

    def who(self, seat: str | None) -> str:
        return self.kept.names.get(seat or "", seat or "")

    def face(self, seat: str) -> int:
        return self.match.faces.get(seat, 0)

    def listed(self, seats: Iterable[str]) -> str:
        return words.listed(map(self.who, seats))

    def seated(self) -> list[tuple[str, str]]:
        return [(seat, self.who(seat)) for seat in self.match.seats]

    def hands_once_out(self, seat: str) -> dict[str, int]:
        return {other: 0 if other == seat else max(held, 1) for other, held in self.match.hands.items()}

    def url(self, page: str = "match.table", /, **query: Any) -> str:
        return url_for(page, match=self.id, **query)

    @cached_property
    def prompt(self) -> Prompt:
        return prompt_for(self.sheet, *self.said)

    @property
    def said(self) -> tuple[tuple[Said, ...], int | None]:
        """About a sharing, in the page's address. It holds only for the game as it then was."""
        is_current = request.args.get("at", type=int) == self.kept.revision
        return (said_so_far(), request.args.get("turns", type=int)) if is_current else ((), None)

    def sharing(self, prompt: ShareOut) -> SharingView:
        return SharingView(prompt, self.art, self.kept.names, self.match.faces, self.kept.revision)

    @property
    def screen(self) -> str:
        return str(self.prompt.screen)

    @cached_property
    def undo(self) -> offers.StepOffer | None:
        return offers.undo(self.sheet)

    @cached_property
    def redo(self) -> offers.StepOffer | None:
        return offers.redo(self.sheet)

    @property
    def question(self) -> Question | None:
        return next(iter(self.draft.reading.questions), None) if self.draft else None

    @property
    def feed(self) -> CameraFeed | None:
        return services().feed_if_any(self.id) if self.hands_free.camera else None

    @property
    def needs_rescue(self) -> bool:
        return services().trouble(self.id).needs_rescue and not self.match.ending

    def cell_link(self, entry: Entry | None = None) -> Link:
        return lambda cell: self.url("match.cell", row=cell[0], col=cell[1], entry=entry.id if entry else None)

    @cached_property
    def board(self) -> BoardPicture:
        link, over = self.cell_link(), self.match.ending
        return self.plain_board(lambda cell: link(cell) if cell in self.match.board or not over else None)

    def plain_board(self, link: Link | None = None) -> BoardPicture:
        if self.draft:
            table, verdict = self.match.board | self.draft.play, self.sheet.verdict
            if self.question or self.screen == "share" or (self.draft.provisional and not verdict.legal):
                verdict = Verdict()
            asked = self.question.cells if self.question else ()
            return BoardPicture(self.art, table, self.draft.play, verdict, asked, link)
        last = self.sheet.last_turn
        new = by_cell(last.move.tiles) if last and isinstance(last.move, moves.Play) else {}
        verdict = Verdict(lines=last.verdict.lines if last else ())
        return BoardPicture(self.art, self.match.board, new, verdict, link=link)

    def board_after(self, entry: Entry) -> BoardPicture:
        """With a disputed play where it lay, before it was taken back."""
        before, new = self.sheet.before(entry), by_cell(getattr(entry.move, "tiles", ()))
        if isinstance(entry.move, moves.Dispute):
            verdict = Verdict(entry.move.faults) if entry.move.faults else judge(before.board, new, before.rules)
            return BoardPicture(self.art, before.board | new, new, verdict)
        before.apply(entry.move)
        link = self.cell_link(entry) if isinstance(entry.move, moves.Play | moves.FixBoard) else None
        return BoardPicture(self.art, before.board, new, entry.verdict, link=link)

    def photo(self, name: str | None, board: BoardPicture, reading: Reading | None = None) -> PhotoPicture | None:
        if not (layout := photos.layout(db(), self.id, name)):
            return None
        layout = replace(layout, outlines=reading.outlines) if reading else layout
        return PhotoPicture(self.url("match.photo", photo=name), layout, board)

    def draft_photo(self, board: BoardPicture | None = None) -> PhotoPicture | None:
        return self.photo(self.draft.photo, board or self.board, self.draft.reading) if self.draft else None

    def entry_photo(self, entry: Entry | None) -> PhotoPicture | None:
        return self.photo(photo_of(entry.move), self.board_after(entry)) if entry else None

    def photo_before(self, entry: Entry) -> PhotoPicture | None:
        earlier = self.match.entries[: self.match.entries.index(entry)]
        shot = (photo_of(e.move) for e in reversed(earlier) if isinstance(e.move, moves.Play | moves.FixBoard))
        name = next((name for name in shot if name and name != photo_of(entry.move)), None)
        board = BoardPicture(self.art, self.sheet.before(entry).board)
        return self.photo(name, board)

    def missing_before(self, entry: Entry, chosen: set[Cell], link: Link) -> BoardPicture:
        """Any tile that no earlier turn earned may be the missing turn's."""
        then = self.sheet.before(entry)
        earned = tiles_of(*(turn for turn in then.entries if turn.is_turn))
        return self.choosing(then.board, without(self.match.board, earned), chosen, link)

    def rival_photos(self) -> list[PhotoPicture | None]:
        draft = self.sheet.draft
        plays = [(by_cell(reading.play), reading) for reading in (draft.reading, *draft.reading.rivals)]
        return [self.photo(draft.photo, BoardPicture(self.art, self.match.board | p, p), read) for p, read in plays]

    def choosing(self, board: Tiles, among: Tiles, chosen: set[Cell], link: Link) -> BoardPicture:
        """For tapping one play out of several tiles."""
        asked = among.keys() - chosen
        return BoardPicture(
            self.art, {**board, **among}, chosen, None, asked, lambda at: link(at) if at in among else None
        )

    def turn_number(self, entry: Entry, match: Match | None = None) -> int:
        entries = (match or self.match).entries
        return sum(isinstance(other.move, moves.TurnMove) for other in entries[: entries.index(entry) + 1])
